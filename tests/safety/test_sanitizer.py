import sys
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path

import scrapy_streamhtml
import streamhtml
from tests.support.sanitizer import SANITIZED


def test_the_modules_are_sanitized_under_make_sanitize_and_only_then():
    packages = (streamhtml.__name__, scrapy_streamhtml.__name__)
    files = [module.__file__ for name, module in sys.modules.items() if name.startswith(packages)]
    compiled = [Path(file) for file in files if file.endswith(tuple(EXTENSION_SUFFIXES))]
    assert {b"__asan_init" in path.read_bytes() for path in compiled} == {SANITIZED}
