"""Scrapy's stats collector, without the cost that it adds to each look-up of an attribute."""

from typing import Any

from scrapy import statscollectors
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

_STOCK = statscollectors.MemoryStatsCollector


class MemoryStatsCollector(_STOCK):
    """The add-on puts this in the place of Scrapy's.

    Scrapy's intercepts every look-up, to hand out methods that warn of a `spider` argument. This
    one fetches those methods once.
    """

    __getattribute__: Any = object.__getattribute__

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        for name, value in vars(statscollectors.StatsCollector).items():
            if callable(value) and not name.startswith("_"):
                setattr(self, name, _STOCK.__getattribute__(self, name))

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """The setting keeps its priority, so that a later add-on can still put in its own."""
        if settings["STATS_CLASS"] in (_STOCK, global_object_name(_STOCK)):
            priority = settings.getpriority("STATS_CLASS") or 0
            settings.set("STATS_CLASS", global_object_name(cls), priority)


def has_stock_stats(stats: object) -> bool:
    """Another collector may send each call somewhere."""
    others = statscollectors.StatsCollector, statscollectors.DummyStatsCollector
    return type(stats) in (MemoryStatsCollector, _STOCK, *others)
