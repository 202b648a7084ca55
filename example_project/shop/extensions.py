from time import monotonic

from scrapy import signals
from scrapy.crawler import Crawler
from scrapy.exceptions import DontCloseSpider


class WaitForWork:
    """Keeps a worker open while others may still add to the shared queue."""

    def __init__(self, crawler: Crawler) -> None:
        self._patience = crawler.settings.getfloat("SHOP_IDLE_SECONDS")
        self._last_busy = monotonic()
        crawler.signals.connect(self._note_work, signals.spider_opened)
        crawler.signals.connect(self._note_work, signals.response_received)
        crawler.signals.connect(self._wait, signals.spider_idle)

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "WaitForWork":
        return cls(crawler)

    def _note_work(self) -> None:
        self._last_busy = monotonic()

    def _wait(self) -> None:
        if monotonic() - self._last_busy < self._patience:
            raise DontCloseSpider
