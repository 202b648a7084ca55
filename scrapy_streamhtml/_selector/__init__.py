"""parsel's selectors on the engine."""

from scrapy_streamhtml._selector.handover import HandoverError
from scrapy_streamhtml._selector.selector import Selector, SelectorList

__all__ = ["HandoverError", "Selector", "SelectorList"]
