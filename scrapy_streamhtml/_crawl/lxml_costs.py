"""The CPU time that lxml's parses have cost, by the line that caused them."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from time import thread_time

from lxml import etree

from scrapy_streamhtml._crawl.call_sites import CallSite

_SHOWN = 5


@dataclass
class _Cost:
    parses: int = 0
    seconds: float = 0.0
    #: The bytes of the parses that could not be timed, and the bytes and seconds of a sample.
    untimed_bytes: int = 0
    sample_bytes: int = 0
    sample_seconds: float = 0.0

    @property
    def total(self) -> float:
        return self.seconds + self.untimed_bytes * self.sample_seconds / (self.sample_bytes or 1)


class LxmlCosts:
    def __init__(self) -> None:
        self._costs: defaultdict[CallSite, _Cost] = defaultdict(_Cost)

    def add(self, site: CallSite, seconds_or_page: float | bytes) -> None:
        """A parse in Scrapy's own code cannot be timed, so a few of those are repeated here."""
        cost = self._costs[site]
        cost.parses += 1
        if not isinstance(seconds_or_page, bytes):
            cost.seconds += seconds_or_page
            return
        cost.untimed_bytes += len(seconds_or_page)
        if cost.parses in (1, 10) or cost.parses % 200 == 0:
            started = thread_time()
            with suppress(etree.LxmlError):
                etree.fromstring(seconds_or_page, etree.HTMLParser(encoding="utf-8"))
            cost.sample_seconds += thread_time() - started
            cost.sample_bytes += len(seconds_or_page)

    def report(self, *, is_patched: bool) -> Iterator[str]:
        costs = sorted(self._costs.items(), key=lambda pair: -pair[1].total)
        for site, cost in costs[:_SHOWN]:
            time = f"{'about ' * bool(cost.untimed_bytes)}{cost.total:.3f} s of CPU"
            remedy = site.remedy_under_patch() if is_patched else site.remedy
            yield f"{cost.parses} lxml parses at {site.place}: {remedy} They cost {time}."
        if rest := [cost.total for _, cost in costs[_SHOWN:]]:
            yield f"Other lines that made lxml parse: {len(rest)}, for {sum(rest):.3f} s of CPU."
