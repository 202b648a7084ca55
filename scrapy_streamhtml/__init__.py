"""A faster, leaner HTML engine for Scrapy that returns the same items."""

from scrapy_streamhtml._engine import keep_old_names
from scrapy_streamhtml._links.extractor import LinkExtractor
from scrapy_streamhtml._selector import HandoverError, Selector, SelectorList
from scrapy_streamhtml.addon import Addon
from scrapy_streamhtml.loader import ItemLoader, StreamLoader
from scrapy_streamhtml.middleware import StreamHtmlMiddleware
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import __version__ as __version__

__all__ = [
    "Addon",
    "HandoverError",
    "ItemLoader",
    "LinkExtractor",
    "Selector",
    "SelectorList",
    "StreamHtmlMiddleware",
    "StreamHtmlResponse",
    "StreamLoader",
]

keep_old_names(
    __name__,
    {
        "links": "_links",
        "links.extractor": "_links.extractor",
        "selector": "_selector",
        "selector.handover": "_selector.handover",
        "selector.selector": "_selector.selector",
        "stopping": "_stopping",
        "stopping.fingerprinter": "_stopping.fingerprinter",
    },
)
del keep_old_names
