"""The decompressors that Scrapy installs from 2.18 on. Each is None if it is missing."""

import sys
from importlib import import_module
from typing import Any


def _optional(name: str) -> Any:
    try:
        return import_module(name)
    except ImportError:
        return None


zstd = _optional("compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd")

brotli = _optional("brotli")
# Before 1.2 it cannot limit its output, and Scrapy does not use it either.
if brotli and not hasattr(brotli.Decompressor, "can_accept_more_data"):
    brotli = None
