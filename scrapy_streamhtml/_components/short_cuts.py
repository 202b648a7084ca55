"""STREAMHTML_PATCH: puts the short cuts from a callback to the scheduler into one crawl."""

from collections.abc import Iterator

from scrapy.crawler import Crawler
from scrapy.utils.asyncio import is_asyncio_available

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.crawling import unheard
from scrapy_streamhtml._compat.crawling.dropping import BLOCKED, Dropper
from scrapy_streamhtml._compat.crawling.following import Follower
from scrapy_streamhtml._compat.crawling.outputs import take_over_outputs
from scrapy_streamhtml._compat.crawling.spider_chain import can_join_middlewares, join_middlewares
from scrapy_streamhtml._compat.crawling.verdicts import Court
from scrapy_streamhtml._crawl.conditions import STOP_AFTER
from scrapy_streamhtml._crawl.scheduling import Scheduled
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._stopping.fingerprinter import gives_stock_fingerprints

#: What stood in the way for the whole crawl, by the last part of the name of its stat.
_OBSTACLES = {
    "spider_middleware": "Every link became a request, because the project's spider middleware "
    "may look at it.",
    "scraper": "Scrapy handled all output of callbacks itself, because other code has changed the "
    "scraper or the event loop's tasks.",
}


class ShortCuts:
    def __init__(self, crawler: Crawler, verifier: Verifier | None) -> None:
        self._stats = crawler.stats
        self._obstacles: list[str] = []
        self._follower: Follower | None = None
        court = Court(
            crawler,
            harmless=Scheduled,
            is_stock_fingerprinter=gives_stock_fingerprints,
            other_key=STOP_AFTER,
        )
        self._dropper = Dropper(crawler, court, verifier.confirm_drop if verifier else None)
        if parts.UNHEARD.works:
            unheard.skip_unheard_signals(crawler.signals)
            unheard.skip_unheard_lines(crawler.engine)
        scraper, chain = crawler.engine.scraper, None
        if parts.SPIDER_CHAIN.works:
            chain = join_middlewares(scraper) if can_join_middlewares(scraper) else None
            if not chain:
                self._note("spider_middleware")
        if not parts.OUTPUTS.works:
            return
        can_drop = parts.DROPPING.works and parts.URL_ESCAPING.works
        if not take_over_outputs(scraper, self._dropper.sift if can_drop else lambda queue: None):
            self._note("scraper")
        elif chain and can_drop and parts.FOLLOWING.works and is_asyncio_available():
            self._follower = Follower(chain, court, crawler.stats)
            self._follower.take_over(scraper)

    def _note(self, obstacle: str) -> None:
        self._obstacles.append(_OBSTACLES[obstacle])
        self._stats.inc_value(BLOCKED + obstacle)

    def report(self) -> Iterator[str]:
        if dropped := self._dropper.dropped:
            yield f"{dropped} duplicate or off-site requests were dropped by a short cut."
        for obstacle, count in self._dropper.obstacles.most_common():
            yield f"{count} requests could not take the short cut, because {obstacle.cause}."
        for obstacle, count in self._follower.obstacles.most_common() if self._follower else ():
            yield f"On {count} pages every link became a request, because {obstacle.cause}."
        yield from self._obstacles
