"""Counts streams against Scrapy's limits, and closes those that nobody will read.

Scrapy counts a download only until its handler returns. It also sends no signal when a middleware
drops a response, a callback returns or the spider starts to close. So streams are checked on a
timer, which runs only while there are any.
"""

from __future__ import annotations

import logging
from dataclasses import dataclass
from typing import Any
from weakref import WeakKeyDictionary, proxy

from scrapy import Request, signals
from scrapy.crawler import Crawler
from twisted.internet.task import LoopingCall

from scrapy_streamhtml._compat import streaming as scrapy_state
from scrapy_streamhtml._crawl.scheduling import Scheduled
from scrapy_streamhtml._streaming.closing import Closing
from scrapy_streamhtml._streaming.places import Places
from scrapy_streamhtml._streaming.reading import Reading
from scrapy_streamhtml._streaming.stream import Stream

logger = logging.getLogger(__name__)

_CHECK_SECONDS = 0.05
#: A reader that has taken nothing for this long may be waiting for a download behind its stream.
_BLOCKED_SECONDS = 1.0

_supervisors: WeakKeyDictionary[Crawler, Supervisor] = WeakKeyDictionary()


@dataclass
class _Entry:
    """A stream whose request has reached the handler, and whose body has not ended."""

    slot: Any
    is_scheduled: bool
    #: None until the headers have come.
    reservation: scrapy_state.Reservation | None = None


class Supervisor:
    def __init__(self, crawler: Crawler) -> None:
        self._weak_crawler: Crawler = proxy(crawler)
        self.scheduled = Scheduled(crawler)
        self._entries: dict[Stream, _Entry] = {}
        self._places = Places()
        #: The bodies whose callbacks are running, each with its request as it was before that.
        self._in_callbacks: dict[Reading, Request] = {}
        #: The bytes that Scrapy counts for those.
        self._counted = 0
        self._closing = Closing(self._weak_crawler, self.scheduled)
        self._timer = LoopingCall(self._check)
        self._has_warned = False
        connect = crawler.signals.connect
        connect(self._note_download_begun, signals.request_reached_downloader)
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
        return request in scrapy_state.downloading(self._execution) and bool(
            scrapy_state.download_slot_of(self._execution, request)
        )

    async def admit(self, stream: Stream) -> None:
        """Waits until the per-domain limit has room for the stream."""
        slot = scrapy_state.download_slot_of(self._execution, stream.request)
        self._entries[stream] = _Entry(slot, is_scheduled=stream.request in self.scheduled)
        stream.on_end = lambda: self._forget(stream)
        await self._places.take(stream, slot)

    def watch(self, stream: Stream) -> None:
        """For a stream whose response is leaving the handler. A short body has already ended."""
        if entry := self._entries.get(stream):
            entry.reservation = scrapy_state.Reservation(
                self._execution, entry.slot, stream.request
            )
            self._start_timer()

    def note_callback(self, reading: Reading) -> None:
        reading.is_for_callback = True
        reading.before_retry = self._interrupt_if_closing
        self._in_callbacks[reading] = reading.request.copy()
        self._count_memory()
        self._start_timer()

    def _start_timer(self) -> None:
        if not self._timer.running:
            self._timer.start(_CHECK_SECONDS, now=False)

    def _forget(self, stream: Stream) -> None:
        entry = self._entries.pop(stream)
        self._places.leave(stream, entry.slot)
        if entry.reservation:
            entry.reservation.release()

    def _open_streams(self) -> list[tuple[Stream, _Entry]]:
        return [(stream, entry) for stream, entry in self._entries.items() if entry.reservation]

    def _check(self) -> None:
        self._note_ended_callbacks()
        self._count_memory()
        readings = {reading.stream: reading for reading in self._in_callbacks}
        for stream, entry in self._open_streams():
            if stream not in self._entries:
                continue
            if stream not in readings and self._is_abandoned(stream):
                stream.close()
                continue
            if stream.seconds_unread > _BLOCKED_SECONDS and self._blocks_others(stream, entry):
                self._step_aside(stream, entry)
            if scrapy_state.is_closing(self._execution):
                self._interrupt(stream, entry, readings.get(stream))
        if not (self._entries or self._in_callbacks) and self._timer.running:
            self._timer.stop()

    def _interrupt(self, stream: Stream, entry: _Entry, reading: Reading | None) -> None:
        if reading:
            self._closing.interrupt(stream, reading.request, self._in_callbacks[reading])
        elif entry.is_scheduled:
            self._closing.interrupt(stream, stream.request, stream.request)
        else:
            self._closing.interrupt_later(stream)

    def _interrupt_if_closing(self, reading: Reading) -> None:
        """An ordinary request's retry would wait in the scheduler for the job to be resumed."""
        if reading in self._in_callbacks and scrapy_state.is_closing(self._execution):
            as_it_was = self._in_callbacks[reading]
            raise self._closing.interrupt(reading.stream, reading.request, as_it_was)

    def _note_ended_callbacks(self) -> None:
        running = scrapy_state.being_scraped(self._execution)
        for reading in [each for each in self._in_callbacks if each.request not in running]:
            del self._in_callbacks[reading]
            if reading.stream in self._entries:
                reading.stream.close()

    def _count_memory(self) -> None:
        """What the streams hold counts against SCRAPER_SLOT_MAX_ACTIVE_SIZE, as a body does."""
        held = sum(reading.held for reading in self._in_callbacks)
        scrapy_state.add_to_active_size(self._execution, held - self._counted)
        self._counted = held

    def _is_abandoned(self, stream: Stream) -> bool:
        if not stream.has_left_downloader:
            return stream.request not in scrapy_state.downloading(self._execution)
        # It was fetched with engine.download_async(), so no callback's end applies to it.
        return not stream.responses or stream.seconds_unread > stream.timeout

    def _blocks_others(self, stream: Stream, entry: _Entry) -> bool:
        """Whether a download that some code may be awaiting is queued behind the stream."""
        queued = self._places.queued_behind(stream, entry.slot)
        return any(request not in self.scheduled for request in queued)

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
        self._places.leave(stream, entry.slot)
        entry.reservation.leave_slot()

    def _note_download_begun(self, request: Request) -> None:
        # A middleware may retry by returning the very request whose response it drops.
        for stream, _ in self._open_streams():
            if stream.request is request and not stream.has_left_downloader:
                stream.close()

    def _close_all(self) -> None:
        for stream, _ in self._open_streams():
            stream.close()
        self._in_callbacks.clear()
        self._count_memory()
        if self._timer.running:
            self._timer.stop()
