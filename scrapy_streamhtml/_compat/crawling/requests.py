"""Request(), with the quick escaping of ordinary URLs."""

from types import ModuleType
from typing import Any

import scrapy.http.request
from w3lib.url import safe_url_string

from scrapy_streamhtml._compat.links.urls import escape_ordinary


def faster_escaping() -> tuple[ModuleType, str, Any]:
    """What to replace, and with what. Another's replacement stays as it is."""
    current = vars(scrapy.http.request)["safe_url_string"]
    return scrapy.http.request, "safe_url_string", escape if current is safe_url_string else current


def escape(url: str, encoding: str) -> str:
    return escape_ordinary(url, encoding) or safe_url_string(url, encoding)
