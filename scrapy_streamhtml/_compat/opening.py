"""The start of a page, where Scrapy looks for a base URL and a meta refresh.

Scrapy decodes the whole body to get it. Here only the start is decoded.
"""

import re
from collections.abc import Sequence

from scrapy.http import TextResponse
from scrapy.utils.response import get_base_url
from w3lib import html
from w3lib.encoding import to_unicode

from scrapy_streamhtml._compat.parts import BASE_URL, META_REFRESH
from scrapy_streamhtml._compat.text import decoding_of

#: How many characters Scrapy searches.
_OPENING_LENGTH = 4096
#: Bytes that end inside a character decode wrongly, but only in this many last characters.
_SPOILED = 8
#: An http-equiv value that is not a plain word, and so could spell "refresh" with references.
_OBSCURE_PRAGMA = re.compile(rb"""http-equiv(?!=["']?[\w-]+["'\s>])""")
#: Before 2.5, w3lib first removes comments and decodes references in the whole text. Any part of
#: the tag may then be disguised, so only w3lib can tell whether there is one.
_DISGUISED = '<meta http-<!---->equiv=refresh content="0;url=a">'
_REWRITES_TEXT = bool(html.get_meta_refresh(_DISGUISED, "https://shop.example/")[1])


def opening_of(response: TextResponse) -> str:
    """The same as `response.text[:4096]`."""
    if decoding := decoding_of(response):
        return _opening_in(response.body, decoding.start, decoding.encoding)
    return response.text[:_OPENING_LENGTH]


def _opening_in(body: bytes, start: int, encoding: str) -> str:
    end = _OPENING_LENGTH + _OPENING_LENGTH // 8
    while True:
        text = to_unicode(body[start:end], encoding)
        if end >= len(body) or len(text) >= _OPENING_LENGTH + _SPOILED:
            return text[:_OPENING_LENGTH]
        end *= 2


def find_base_url(response: TextResponse) -> str:
    """The same as Scrapy's `get_base_url(response)`."""
    if not BASE_URL.works:
        return get_base_url(response)
    return html.get_base_url(opening_of(response), response.url, response.encoding)


def base_url_in(utf8: bytes, start: int, url: str, encoding: str) -> str:
    """The same, for a response of which only the text is left, as `utf8[start:]`."""
    if not BASE_URL.works:
        body = utf8[start:].decode("utf-8", "replace").encode(encoding, "xmlcharrefreplace")
        return get_base_url(TextResponse(url, body=body, encoding=encoding))
    return html.get_base_url(_opening_in(utf8, start, "utf-8"), url, encoding)


def may_refresh(response: TextResponse, ignored_tags: Sequence[str]) -> bool:
    """False only if Scrapy's MetaRefreshMiddleware would find no URL to go to."""
    if not META_REFRESH.works:
        return True
    opening = opening_of(response)
    # str.lower() is slow on anything but ASCII.
    lowered = opening.encode(errors="replace").lower()
    if not (_REWRITES_TEXT or b"refresh" in lowered or _OBSCURE_PRAGMA.search(lowered)):
        return False
    try:
        base_url = find_base_url(response)
        _, url = html.get_meta_refresh(opening, base_url, response.encoding, ignored_tags)
    except ValueError:
        return True  # Scrapy raises this too, unless the request ignores redirects.
    return bool(url)
