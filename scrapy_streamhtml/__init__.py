"""A faster, leaner HTML engine for Scrapy that returns the same items."""

from scrapy_streamhtml._engine import publish
from scrapy_streamhtml._links.extractor import LinkExtractor
from scrapy_streamhtml._selector import Selector, SelectorList
from scrapy_streamhtml.addon import Addon
from scrapy_streamhtml.errors import HandoverError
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

publish(__name__)
del publish
