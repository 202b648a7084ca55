"""Selector and SelectorList: the engine's, or Scrapy's own if parsel has changed too much."""

from typing import TYPE_CHECKING

from scrapy_streamhtml._compat.parts import SELECTOR
from scrapy_streamhtml._selector import fast, like_parsel

if TYPE_CHECKING or SELECTOR.works:
    from scrapy_streamhtml._selector.selector import Selector, SelectorList

    fast.install(Selector, like_parsel.Selector)
else:
    from scrapy_streamhtml._selector.on_lxml import Selector, SelectorList

__all__ = ["Selector", "SelectorList"]
