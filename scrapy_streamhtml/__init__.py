"""A faster, leaner HTML engine for Scrapy that returns the same items."""

from scrapy_streamhtml.addon import Addon
from scrapy_streamhtml.links.extractor import LinkExtractor
from scrapy_streamhtml.loader import ItemLoader, StreamLoader
from scrapy_streamhtml.middleware import StreamHtmlMiddleware
from scrapy_streamhtml.response import StreamHtmlResponse
from scrapy_streamhtml.selector import HandoverError, Selector, SelectorList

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
