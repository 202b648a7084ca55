"""Runs a crawl with the project's settings, and returns its items and stats."""

import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from multiprocessing import get_context
from operator import itemgetter
from pathlib import Path
from typing import Any

from scrapy import Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.settings import Settings


@dataclass(frozen=True)
class Run:
    """The items of a finished crawl, sorted by URL, and its stats."""

    items: list[dict[str, Any]]
    stats: dict[str, Any]

    @property
    def seconds(self) -> float:
        """How long the crawl took."""
        return float(self.stats["elapsed_time_seconds"])


def crawl(spider: str | type[Spider], **overrides: Any) -> Run:
    """Runs `spider` in a new process, with `overrides` on top of the project's settings.

    A new process keeps timings fair: it has no warm caches, and shares no GIL with the server.
    """
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_crawl_here, spider, overrides).result()


def _crawl_here(spider: str | type[Spider], overrides: dict[str, Any]) -> Run:
    sys.path.append(str(Path(__file__).parents[1]))
    settings = Settings()
    settings.setmodule("shop.settings")
    settings.update({"LOG_LEVEL": "ERROR", **overrides})
    process = CrawlerProcess(settings)
    crawler = process.create_crawler(spider)
    items: list[dict[str, Any]] = []

    def keep(item: dict[str, Any]) -> None:
        items.append(item)

    crawler.signals.connect(keep, signals.item_scraped)
    process.crawl(crawler)
    process.start()
    return Run(sorted(items, key=itemgetter("url")), crawler.stats.get_stats())
