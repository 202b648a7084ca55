"""What streaming a response needs from Scrapy's downloader and engine."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader import Downloader


def is_downloading(engine: Any, request: Request) -> bool:
    """Whether the request is in Scrapy's own downloader, or in one of its middlewares."""
    return isinstance(engine.downloader, Downloader) and request in engine.downloader.active


def is_being_scraped(engine: Any, request: Request) -> bool:
    return request in engine.scraper.slot.active


def is_closing(engine: Any) -> bool:
    """No signal tells. spider_closed is sent only once every callback has returned."""
    return engine._slot is None or engine._slot.closing is not None


def download_slot_of(engine: Any, request: Request) -> Any:
    """The slot of a request that is being downloaded. It enforces the per-domain limit."""
    return engine.downloader.slots.get(request.meta.get(Downloader.DOWNLOAD_SLOT))


def concurrency_of(slot: Any) -> int:
    return int(slot.concurrency)


def queued_in(slot: Any) -> list[Request]:
    return [request for request, _ in slot.queue]


class Reservation:
    """Counts as a download in progress, after Scrapy has stopped counting the request itself."""

    def __init__(self, engine: Any, slot: Any, request: Request) -> None:
        self._execution = engine
        self._download_slot = slot
        self._stand_in = request.copy()
        for requests in (engine.downloader.active, slot.active, slot.transferring):
            requests.add(self._stand_in)

    def leave_slot(self) -> None:
        """Stops counting against the per-domain limit."""
        self._download_slot.active.discard(self._stand_in)
        self._download_slot.transferring.discard(self._stand_in)
        if self._download_slot.queue:
            self._execution.downloader._process_queue(self._download_slot)

    def release(self) -> None:
        """Stops counting at all, and has the engine look for more to do."""
        self.leave_slot()
        self._execution.downloader.active.discard(self._stand_in)
        if not is_closing(self._execution):
            self._execution._slot.nextcall.schedule()
