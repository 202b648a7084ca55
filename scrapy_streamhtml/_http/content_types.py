"""Whether a response is HTML or XML. The plugin decides that only here, and as Scrapy does."""

from urllib.parse import urldefrag, urlsplit

from scrapy.http import Headers, HtmlResponse, JsonResponse, Response, TextResponse, XmlResponse
from scrapy.responsetypes import responsetypes

from scrapy_streamhtml import _engine as engine
from scrapy_streamhtml._http.codings import GZIP_MAGIC, real_codings
from scrapy_streamhtml._http.gzip_files import opening_of


def class_for(headers: Headers, url: str, body: bytes | None = None) -> type[Response]:
    """The class that Scrapy gives a response once it is decompressed.

    Without the body, a plain Response may also mean that only the body can tell.
    """
    decompressed = headers.copy()
    decompressed.pop("Content-Encoding", None)
    return responsetypes.from_args(headers=decompressed, url=urldefrag(url).url, body=body)


def may_be_html(headers: Headers, url: str) -> bool:
    """For a response whose body has not come."""
    return class_for(headers, url) in (HtmlResponse, Response)


def is_html(response: Response) -> bool:
    """Some plugins give every page the same TextResponse subclass, so the headers count too."""
    if isinstance(response, HtmlResponse):
        return True
    if not isinstance(response, TextResponse) or isinstance(response, XmlResponse | JsonResponse):
        return False
    return class_for(response.headers, response.url, response.body) is HtmlResponse


def is_xml(response: Response) -> bool:
    """Under a type that is neither HTML nor XML, such as text/plain or gzip, the body decides."""
    if isinstance(response, XmlResponse):
        return True
    if isinstance(response, HtmlResponse) or real_codings(response.headers):
        return False
    named = names_xml(response.headers, response.url)
    return engine.is_xml(opening_of(response.body), None) if named is None else named


def names_xml(headers: Headers, url: str) -> bool | None:
    """True for XML and False for HTML. None leaves it to the body."""
    cls = class_for(headers, url)
    if cls in (XmlResponse, HtmlResponse):
        return cls is XmlResponse
    return urlsplit(url).path.endswith(".xml.gz") or None


def is_packed_xml(body: bytes) -> bool:
    """Such a gzip file is XML even if it is served as text/html, which is PHP's default."""
    return body.startswith(GZIP_MAGIC) and engine.is_xml(opening_of(body), None)


def is_json(headers: Headers) -> bool:
    """Scrapy knows few JSON types by name, and takes the others for HTML if they wrap a page."""
    return b"json" in (headers.get("Content-Type") or b"").partition(b";")[0].lower()


def is_another_type(headers: Headers, url: str) -> bool:
    """Whether the headers name a type that is neither HTML nor JSON, in which APIs wrap pages."""
    if not headers.get("Content-Type") or is_json(headers):
        return False
    return class_for(headers, url) is not HtmlResponse
