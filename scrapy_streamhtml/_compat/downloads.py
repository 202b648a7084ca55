"""What stopping a download needs from Scrapy's handlers, responses and HTTP cache."""

from enum import Enum, auto

from scrapy import Request
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_streamhtml._compat.parts import STOPPING

# Handlers are known by name, since importing them takes optional packages.
_HANDLERS = "scrapy.core.downloader.handlers."
#: It leaves every request that stops early to Scrapy's HTTP/1.1 code.
_OUR_HANDLER = "scrapy_streamhtml._components.handler"


class Transport(Enum):
    """What may be done to a download, which only the class of its handler tells."""

    #: Scrapy's own HTTP/1.1 code, which reports every byte.
    HTTP11 = auto()
    #: A stop leaves the connection's flow control window short, until all its requests stall.
    HTTP2 = auto()
    #: It may be stopped if it sends signals, but cannot be relied on to send them.
    OTHER = auto()


def transport_of(scheme: str, settings: BaseSettings) -> Transport:
    path = settings.getwithbase("DOWNLOAD_HANDLERS").get(scheme)
    handler = load_object(path) if path else None
    bases = getattr(handler, "__mro__", ())
    names = {base.__name__ for base in bases if base.__module__.startswith(_HANDLERS)}
    if "H2DownloadHandler" in names or (
        "HttpxDownloadHandler" in names and settings.getbool("HTTPX_HTTP2_ENABLED")
    ):
        return Transport.HTTP2
    module = getattr(getattr(handler, "download_request", None), "__module__", "")
    is_scrapys = scheme in ("http", "https") and module.startswith((_HANDLERS, _OUR_HANDLER))
    return Transport.HTTP11 if is_scrapys else Transport.OTHER


def set_body(response: Response, body: bytes) -> None:
    """For a signal's receiver, which cannot substitute another response."""
    response._set_body(body)


def keep_from_cache(request: Request) -> None:
    """Makes the HTTP cache let this request's response pass without storing it."""
    # The cache removes its private mark, whereas redirects and retries inherit dont_cache.
    request.meta["_dont_cache" if STOPPING.works else "dont_cache"] = True
    request.meta.pop("cached_response", None)
