"""The start of a page, where Scrapy looks for a base URL and a meta refresh.

Scrapy decodes the whole body to get it. Here only the start is decoded.
"""

from functools import lru_cache

from scrapy.http import TextResponse
from w3lib.encoding import html_to_unicode, http_content_type_encoding
from w3lib.html import get_base_url

from scrapy_streamhtml._hints import has_stock_text

#: How many characters Scrapy searches.
OPENING_LENGTH = 4096
#: A cut within a character spoils no more characters than this.
_SPOILED = 8


def opening_of(response: TextResponse) -> str:
    """The same as ``response.text[:4096]``."""
    charset = f"charset={response.encoding}"
    # For a name that it does not know, w3lib detects the encoding from the whole body.
    if response._cached_ubody is None and has_stock_text(response) and _is_known(charset):
        size = OPENING_LENGTH + OPENING_LENGTH // 8
        while size < len(response.body):
            text = html_to_unicode(charset, response.body[:size])[1]
            if len(text) >= OPENING_LENGTH + _SPOILED:
                return text[:OPENING_LENGTH]
            size *= 4
    return response.text[:OPENING_LENGTH]


@lru_cache(maxsize=64)
def _is_known(charset: str) -> bool:
    return http_content_type_encoding(charset) is not None


def base_url_of(response: TextResponse) -> str:
    """The same as Scrapy's ``get_base_url(response)``. Our responses remember it."""
    base_url: str | None = getattr(response, "_streamhtml_base_url", None)
    if base_url is None:
        base_url = get_base_url(opening_of(response), response.url, response.encoding)
        if hasattr(response, "_streamhtml_base_url"):
            response._streamhtml_base_url = base_url
    return base_url
