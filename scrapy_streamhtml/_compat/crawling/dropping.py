"""Counts the requests that Scrapy would drop, in place of offering them to its engine.

Offering one takes two signals, an exception or a fingerprint, and some stats.
"""

from collections import Counter, deque
from collections.abc import Callable
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler

from scrapy_streamhtml._compat.crawling.stats import has_stock_stats
from scrapy_streamhtml._compat.crawling.verdicts import Court, Judge, Obstacle

_DROPPED, BLOCKED = "streamhtml/short_cuts/requests", "streamhtml/short_cuts/blocked/"

#: May say that a request is not to be dropped, after calling for whether Scrapy's code agrees.
Confirm = Callable[[Request, Callable[[], bool]], bool]


class Unbuilt:
    """Links for which no request was built, since it would be dropped.

    In a queue of outputs it stands once for each link, so that the queue fills as Scrapy's does.
    """

    def __init__(
        self, links: deque[tuple[Any, str]], judge: Judge, build: Callable[[Any], Request]
    ) -> None:
        #: Each with its verdict.
        self.links = links
        self.judge = judge
        self.evidence = judge.take_evidence()
        #: Makes a link's request as the spider middlewares would have left it.
        self.build = build


class Dropper:
    """There is one for each crawl."""

    def __init__(self, crawler: Crawler, court: Court, confirm: Confirm | None) -> None:
        self.dropped = 0
        #: The number of requests that were offered while each stood in the way.
        self.obstacles: Counter[Obstacle] = Counter()
        self._crawler = crawler
        self._court = court
        self._confirm = confirm

    def sift(self, queue: deque[Any]) -> None:
        """Takes what would be dropped off the front of the queue. It leaves no Unbuilt there."""
        judge, counts = self._court.new_judge(), Counter[str]()
        while queue:
            output = queue[0]
            if type(output) is Unbuilt:
                self._take_unbuilt(queue, judge, counts)
            elif not isinstance(output, Request):
                break
            elif verdict := self._verdict_on(output, judge):
                counts[verdict] += 1
                queue.popleft()
            else:
                if judge.obstacle:
                    self.obstacles[judge.obstacle] += 1
                    self._crawler.stats.inc_value(BLOCKED + judge.obstacle.reason)
                break
        if counts:
            self._count(counts)

    def _take_unbuilt(self, queue: deque[Any], judge: Judge, counts: Counter[str]) -> None:
        unbuilt = queue[0]
        # The callback has gone on since, and may have allowed another domain, for one.
        if self._confirm or not judge.upholds(unbuilt.judge, unbuilt.evidence):
            queue[0] = unbuilt.build(unbuilt.links.popleft()[0])
            return
        while queue and queue[0] is unbuilt:
            queue.popleft()
            counts[unbuilt.links.popleft()[1]] += 1

    def _verdict_on(self, request: Request, judge: Judge) -> str | None:
        verdict = judge.for_requests_like(request)(request.url)
        if verdict and self._confirm:
            spider = self._crawler.spider
            if not self._confirm(
                request, lambda: judge.verdict_of_scrapy(request, spider) is verdict
            ):
                return None
        return verdict

    def _count(self, counts: Counter[str]) -> None:
        stats, engine = self._crawler.stats, self._crawler.engine
        for stat, count in counts.items():
            for amount in [count] if has_stock_stats(stats) else [1] * count:
                stats.inc_value(stat, amount)
        self.dropped += counts.total()
        stats.inc_value(_DROPPED, counts.total())
        engine._slot.nextcall.schedule()  # type: ignore[union-attr]
