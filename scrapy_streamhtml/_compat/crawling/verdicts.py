"""Tells whether Scrapy would drop a request, as off-site or as a duplicate, with nobody looking.

Scrapy logs the first duplicate and the first request to each other site, so those get no verdict.
"""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from pydispatch.dispatcher import getAllReceivers, liveReceivers
from scrapy import Request, signals
from scrapy.core.engine import ExecutionEngine
from scrapy.core.scheduler import Scheduler
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.dupefilters import RFPDupeFilter
from scrapy.utils.python import global_object_name
from scrapy.utils.request import fingerprint

from scrapy_streamhtml._compat.crawling.fingerprints import fingerprint_of_url, is_plain
from scrapy_streamhtml._compat.crawling.stock import has_stock_methods
from scrapy_streamhtml._compat.crawling.unheard import has_stock_signals
from scrapy_streamhtml._compat.links.urls import host_of

#: A verdict is the name of the stat that counts such requests.
OFFSITE, DUPLICATE = "offsite/filtered", "dupefilter/filtered"
_OFFSITE_METHODS = ("request_scheduled", "process_request", "should_follow")
_FILTER_METHODS = ("request_seen", "request_fingerprint", "_fingerprint", "log")
_LONGEST_REMEMBERED = 512


class Obstacle(NamedTuple):
    #: The last part of the name of its stat.
    reason: str
    cause: str


class Judge:
    """Holds for as long as no code of the project's runs. Either of its filters may be None."""

    def __init__(
        self, offsite: Any, duplicates: Any, other_key: str, obstacle: Obstacle | None
    ) -> None:
        self.obstacle = obstacle
        self._offsite = offsite
        self._allowed_hosts = offsite and offsite.host_regex
        self._other_key = other_key
        self._keeps_hex = duplicates is not None and "fingerprints" in vars(duplicates)
        is_quiet = duplicates is not None and not duplicates.logdupes
        self._seen: set[Any] = _seen_by(duplicates) if is_quiet else set()
        self._evidence: list[Any] = []

    def take_evidence(self) -> list[Any]:
        """The fingerprints behind the verdicts since the last call."""
        evidence, self._evidence = self._evidence, []
        return evidence

    def upholds(self, earlier: "Judge", evidence: list[Any]) -> bool:
        """Whether the earlier judge's verdicts would be this one's."""
        return self._allowed_hosts is earlier._allowed_hosts and self._seen.issuperset(evidence)

    def for_requests_like(self, request: Request) -> Callable[[str], str | None]:
        """A function from such a request's URL to its verdict, which is None if it may be made."""
        if request.dont_filter:
            return _no_verdict
        meta = request.meta
        has_stock_fingerprint = self._other_key not in meta and is_plain(request)
        if meta.get("allow_offsite") or not self._offsite:
            return self._as_duplicate if has_stock_fingerprint else _no_verdict
        return self._as_either if has_stock_fingerprint else self._as_offsite

    def _as_either(self, url: str) -> str | None:
        if (host := host_of(url)) is None:
            return None
        if self._allowed_hosts.search(host):
            return self._as_duplicate(url)
        return OFFSITE if host in self._offsite.domains_seen else None

    def _as_offsite(self, url: str) -> str | None:
        return OFFSITE if self._as_either(url) is OFFSITE else None

    def _as_duplicate(self, url: str) -> str | None:
        if not self._seen:
            return None
        find = _remembered_fingerprint if len(url) <= _LONGEST_REMEMBERED else fingerprint_of_url
        try:
            found = find(url)
        except ValueError:
            return None
        if (key := found.hex() if self._keeps_hex else found) not in self._seen:
            return None
        self._evidence.append(key)
        return DUPLICATE

    def verdict_of_scrapy(self, request: Request, spider: object) -> str | None:
        """By Scrapy's own code, for STREAMHTML_VERIFY."""
        is_checked = self._offsite and not request.meta.get("allow_offsite")
        if is_checked and not self._offsite.should_follow(request, spider):
            return OFFSITE
        found = fingerprint(request)
        return DUPLICATE if (found.hex() if self._keeps_hex else found) in self._seen else None


_remembered_fingerprint = lru_cache(maxsize=8192)(fingerprint_of_url)


def _seen_by(duplicates: Any) -> Any:
    attributes = vars(duplicates)
    return attributes.get("fingerprints", attributes.get("_fingerprints"))


def _no_verdict(url: str) -> None:
    return None


class Court:
    """Makes the judges of one crawl, from its components and its listeners as they then are.

    `harmless` is a class whose receivers need not hear of a request that is dropped.
    `is_stock_fingerprinter` says whether one gives Scrapy's fingerprints to the requests that lack
    the meta key `other_key`.
    """

    def __init__(
        self,
        crawler: Crawler,
        *,
        harmless: type,
        is_stock_fingerprinter: Callable[[object], bool],
        other_key: str,
    ) -> None:
        self._crawler = crawler
        self._harmless = harmless
        self._is_stock_fingerprinter = is_stock_fingerprinter
        self._other_key = other_key
        self._any_request = Request("http://any.invalid/")

    def new_judge(self) -> Judge:
        engine: Any = self._crawler.engine
        offsite, obstacle = self._offsite_or_obstacle(engine)
        if obstacle:
            return Judge(None, None, self._other_key, obstacle)
        scheduler = engine._slot.scheduler
        obstacle = self._obstacle_to_duplicates(scheduler)
        return Judge(offsite, None if obstacle else scheduler.df, self._other_key, obstacle)

    def _offsite_or_obstacle(self, engine: object) -> tuple[Any, Obstacle | None]:
        if not (
            has_stock_methods(engine, ExecutionEngine, "crawl", "_schedule_request")
            and has_stock_signals(self._crawler.signals)
        ):
            return None, Obstacle(
                "method", "a method of the engine or of its signals is overridden"
            )
        offsite = None
        for receiver in self._receivers(signals.request_scheduled):
            is_stock = getattr(receiver, "__func__", None) is OffsiteMiddleware.request_scheduled
            if offsite or not is_stock:
                return None, _listener(receiver, "request_scheduled")
            offsite = receiver.__self__
            if not has_stock_methods(offsite, OffsiteMiddleware, *_OFFSITE_METHODS):
                return None, Obstacle("method", f"{_class_of(offsite)} overrides a method")
        if offsite and not self._has_pattern(offsite):
            return None, Obstacle("method", f"{_class_of(offsite)} has no pattern for hosts")
        return offsite, None

    def _has_pattern(self, offsite: Any) -> bool:
        try:
            # From Scrapy 2.18 on, this notices a change of allowed_domains.
            offsite.should_follow(self._any_request, self._crawler.spider)
        except Exception:  # Scrapy will meet the same error, and log it.
            return False
        return isinstance(offsite.host_regex, re.Pattern)

    def _obstacle_to_duplicates(self, scheduler: Any) -> Obstacle | None:
        for receiver in self._receivers(signals.request_dropped):
            return _listener(receiver, "request_dropped")
        if not has_stock_methods(scheduler, Scheduler, "enqueue_request"):
            return Obstacle("scheduler", f"the scheduler is {_class_of(scheduler)}")
        is_stock = has_stock_methods(duplicates := scheduler.df, RFPDupeFilter, *_FILTER_METHODS)
        if not is_stock or type(_seen_by(duplicates)) is not set:
            return Obstacle("dupefilter", f"the duplicate filter is {_class_of(duplicates)}")
        if not self._is_stock_fingerprinter(duplicates.fingerprinter):
            return Obstacle("fingerprinter", "the project has its own fingerprinter")
        return Obstacle("debug", "DUPEFILTER_DEBUG is set") if duplicates.debug else None

    def _receivers(self, signal: object) -> Iterator[Any]:
        for receiver in liveReceivers(getAllReceivers(self._crawler.signals.sender, signal)):
            if not isinstance(getattr(receiver, "__self__", None), self._harmless):
                yield receiver


def _listener(receiver: Any, signal: str) -> Obstacle:
    name = getattr(receiver, "__qualname__", type(receiver).__qualname__)
    return Obstacle("listener", f"{name} listens to {signal}")


def _class_of(component: object) -> str:
    return global_object_name(type(component))
