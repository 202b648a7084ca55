"""What may be done to a download, which only the class of its handler tells."""

from enum import Enum, auto

from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

# Handlers are known by module, since importing them takes optional packages.
_HANDLERS = "scrapy.core.downloader.handlers"
_SIGNALLING_MODULES = (f"{_HANDLERS}.http11", f"{_HANDLERS}._base_streaming")


class Transport(Enum):
    #: Scrapy's own code, which reports every byte.
    HTTP11 = auto()
    #: A stop leaves the connection's flow control window short, until all its requests stall.
    HTTP2 = auto()
    #: It may be stopped if it sends signals, but cannot be relied on to send them.
    OTHER = auto()


def transport_of(scheme: str, settings: BaseSettings) -> Transport:
    path = settings.getwithbase("DOWNLOAD_HANDLERS").get(scheme)
    handler = load_object(path) if path else None
    modules = {base.__module__ for base in getattr(handler, "__mro__", ())}
    if f"{_HANDLERS}.http2" in modules or (
        f"{_HANDLERS}._httpx" in modules and settings.getbool("HTTPX_HTTP2_ENABLED")
    ):
        return Transport.HTTP2
    download = getattr(handler, "download_request", None)
    if getattr(download, "__module__", None) in _SIGNALLING_MODULES:
        return Transport.HTTP11
    return Transport.OTHER
