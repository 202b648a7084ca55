"""Counts each open stream as a download, and closes the streams that nobody will read.

Scrapy counts a download only until its handler returns. It also sends no signal when a middleware
drops a response, a callback returns or the spider starts to close. So the open streams are checked
on a timer, which runs only while there are any.
"""

from __future__ import annotations

import logging
from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from weakref import WeakKeyDictionary, WeakSet, proxy

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall

from scrapy_streamhtml._compat import streaming as scrapy_state
from scrapy_streamhtml._crawl.scheduling import may_copy_requests
from scrapy_streamhtml._streaming.stream import Stream

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 0.05
#: A reader that has taken nothing for this long may be waiting for a download behind its stream.
_BLOCKED_SECONDS = 1.0
#: A request has this meta key while it is in a scheduler that may store it and return a copy.
_SCHEDULED = "_streamhtml_scheduled"

_supervisors: WeakKeyDictionary[Crawler, Supervisor] = WeakKeyDictionary()


@dataclass
class _Domain:
    """The streams of one download slot.

    With the asyncio reactor, Scrapy starts a slot's whole queue once one place is free. That is
    brief for pages but would last for streams, so they are admitted here one place at a time.
    """

    admitted: set[Stream] = field(default_factory=set)
    waiting: dict[Stream, Deferred[None]] = field(default_factory=dict)


@dataclass
class _Entry:
    """A stream whose request has reached the handler, and whose body has not ended."""

    slot: Any
    #: None until the headers have come.
    reservation: scrapy_state.Reservation | None = None
    has_passed_middlewares: bool = False


class Supervisor:
    def __init__(self, crawler: Crawler) -> None:
        self._weak_crawler: Crawler = proxy(crawler)
        self._entries: dict[Stream, _Entry] = {}
        self._domains: defaultdict[Any, _Domain] = defaultdict(_Domain)
        #: Requests that are known to come from the scheduler, so that no code is awaiting them.
        self._scheduled: WeakSet[Request] = WeakSet()
        self._marks_requests = may_copy_requests(crawler.settings)
        self._timer = LoopingCall(self._check)
        self._has_warned = False
        connect = crawler.signals.connect
        connect(self._note_scheduled, signals.request_scheduled)
        connect(self._note_download_begun, signals.request_reached_downloader)
        connect(self._note_download_over, signals.request_left_downloader)
        connect(self._note_response, signals.response_received)
        connect(self._close_all, signals.spider_closed)

    @classmethod
    def of(cls, crawler: Crawler) -> Supervisor:
        """The handlers for HTTP and HTTPS share one, since they share download slots."""
        if crawler not in _supervisors:
            _supervisors[crawler] = cls(crawler)
        return _supervisors[crawler]

    @property
    def _execution(self) -> Any:
        return self._weak_crawler.engine

    def can_supervise(self, request: Request) -> bool:
        """Not if another handler or downloader has passed on a request of its own."""
        return scrapy_state.is_downloading(self._execution, request) and bool(
            scrapy_state.download_slot_of(self._execution, request)
        )

    async def admit(self, stream: Stream) -> None:
        """Waits until the per-domain limit has room for the stream."""
        slot = scrapy_state.download_slot_of(self._execution, stream.request)
        self._entries[stream] = _Entry(slot)
        stream.on_end = lambda: self._forget(stream)
        turn = self._domains[slot].waiting[stream] = Deferred()
        self._admit_next(slot)
        if not turn.called:
            await maybe_deferred_to_future(turn)

    def watch(self, stream: Stream) -> None:
        """For a stream whose response is leaving the handler. A short body has already ended."""
        if entry := self._entries.get(stream):
            entry.reservation = scrapy_state.Reservation(
                self._execution, entry.slot, stream.request
            )
            if not self._timer.running:
                self._timer.start(_CHECK_SECONDS, now=False)

    def _admit_next(self, slot: Any) -> None:
        domain = self._domains[slot]
        while domain.waiting and len(domain.admitted) < scrapy_state.concurrency_of(slot):
            stream = next(iter(domain.waiting))
            domain.admitted.add(stream)
            domain.waiting.pop(stream).callback(None)
        if not domain.admitted:
            self._domains.pop(slot, None)

    def _leave_domain(self, stream: Stream, slot: Any) -> None:
        self._domains[slot].admitted.discard(stream)
        self._domains[slot].waiting.pop(stream, None)
        self._admit_next(slot)

    def _forget(self, stream: Stream) -> None:
        entry = self._entries.pop(stream)
        self._leave_domain(stream, entry.slot)
        if entry.reservation:
            entry.reservation.release()
        if not self._entries and self._timer.running:
            self._timer.stop()

    def _open_streams(self) -> list[tuple[Stream, _Entry]]:
        return [(stream, entry) for stream, entry in self._entries.items() if entry.reservation]

    def _check(self) -> None:
        for stream, entry in self._open_streams():
            if stream not in self._entries:
                continue
            if self._is_abandoned(stream, entry):
                stream.close()
            elif scrapy_state.is_closing(self._execution):
                self._interrupt(stream, entry)
            elif stream.seconds_unread > _BLOCKED_SECONDS and self._blocks_others(stream, entry):
                self._step_aside(stream, entry)

    def _is_abandoned(self, stream: Stream, entry: _Entry) -> bool:
        if stream.has_reached_scraper:
            return not scrapy_state.is_being_scraped(self._execution, stream.request)
        if not entry.has_passed_middlewares:
            return not scrapy_state.is_downloading(self._execution, stream.request)
        # It was fetched with engine.download_async(), so no callback's end applies to it.
        return not stream.responses or stream.seconds_unread > stream.timeout

    def _interrupt(self, stream: Stream, entry: _Entry) -> None:
        """The duplicate filter has seen the request, so a resumed job would not make it again."""
        if stream.has_reached_scraper or not entry.has_passed_middlewares:
            self._execution.crawl(stream.request.replace(dont_filter=True))
        self._weak_crawler.stats.inc_value("streamhtml/streams_interrupted")
        stream.close(CloseSpider("shutdown"))

    def _blocks_others(self, stream: Stream, entry: _Entry) -> bool:
        """Whether a download that some code may be awaiting is queued behind the stream."""
        domain = self._domains.get(entry.slot)
        if domain is None or stream not in domain.admitted:
            return False
        # The queue also moves on through any place that no stream holds.
        if len(domain.admitted) < scrapy_state.concurrency_of(entry.slot):
            return False
        queued = [*scrapy_state.queued_in(entry.slot), *(each.request for each in domain.waiting)]
        return any(request not in self._scheduled for request in queued)

    def _step_aside(self, stream: Stream, entry: _Entry) -> None:
        """If its callback or a pipeline awaits that download, neither could ever finish."""
        assert entry.reservation
        self._weak_crawler.stats.inc_value("streamhtml/streams_stepped_aside")
        if not self._has_warned:
            self._has_warned = True
            logger.warning(
                "The stream of %s no longer counts against its domain's concurrency limit, because "
                "the spider seems to be waiting for a download that is queued behind it. Raise "
                "CONCURRENT_REQUESTS_PER_DOMAIN, or give the request its own meta download_slot.",
                stream.request,
            )
        self._leave_domain(stream, entry.slot)
        entry.reservation.leave_slot()

    def _note_scheduled(self, request: Request) -> None:
        if self._marks_requests:
            request.meta[_SCHEDULED] = True
        else:
            self._scheduled.add(request)

    def _note_download_begun(self, request: Request) -> None:
        if request.meta.pop(_SCHEDULED, False):
            self._scheduled.add(request)
        # A middleware may retry by returning the very request whose response it drops.
        for stream, entry in self._open_streams():
            if stream.request is request and not entry.has_passed_middlewares:
                stream.close()

    def _note_download_over(self, request: Request) -> None:
        self._scheduled.discard(request)

    def _note_response(self, response: Response, request: Request) -> None:
        # The request of a cached response never reached the downloader.
        request.meta.pop(_SCHEDULED, None)
        for stream, entry in self._entries.items():
            entry.has_passed_middlewares |= response in stream.responses

    def _close_all(self) -> None:
        for stream, _ in self._open_streams():
            stream.close()
