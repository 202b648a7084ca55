"""parsel's selectors on the engine."""

from scrapy_streamhtml.selector.handover import HandoverError
from scrapy_streamhtml.selector.selector import Selector, SelectorList

__all__ = ["HandoverError", "Selector", "SelectorList"]
