"""Whether a response is HTML. The plugin decides that only here, and as Scrapy does."""

from urllib.parse import urldefrag

from scrapy.http import Headers, HtmlResponse, JsonResponse, Response, TextResponse, XmlResponse
from scrapy.responsetypes import responsetypes


def class_for(headers: Headers, url: str, body: bytes | None = None) -> type[Response]:
    """The class that Scrapy gives a response once it is decompressed.

    Without the body, a plain Response may also mean that only the body can tell.
    """
    decompressed = headers.copy()
    decompressed.pop("Content-Encoding", None)
    return responsetypes.from_args(headers=decompressed, url=urldefrag(url).url, body=body)


def is_html(response: Response) -> bool:
    """Some plugins give every page the same TextResponse subclass, so the headers count too."""
    if isinstance(response, HtmlResponse):
        return True
    if not isinstance(response, TextResponse) or isinstance(response, XmlResponse | JsonResponse):
        return False
    return class_for(response.headers, response.url, response.body) is HtmlResponse


def is_another_type(headers: Headers, url: str) -> bool:
    """Whether the headers name a type that is not HTML."""
    return bool(headers.get("Content-Type")) and class_for(headers, url) is not HtmlResponse
