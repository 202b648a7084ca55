"""What a response's headers tell of whether it is HTML."""

from urllib.parse import urldefrag

from scrapy.http import Headers, HtmlResponse
from scrapy.responsetypes import responsetypes


def is_html(headers: Headers, url: str) -> bool:
    """Whether Scrapy will make an HtmlResponse of it, whatever the body turns out to be."""
    decompressed = headers.copy()
    decompressed.pop("Content-Encoding", None)
    return responsetypes.from_args(headers=decompressed, url=urldefrag(url).url) is HtmlResponse


def is_another_type(headers: Headers, url: str) -> bool:
    """False without a Content-Type, since then only the body can tell."""
    return bool(headers.get("Content-Type")) and not is_html(headers, url)
