"""What streaming a response needs from Scrapy's downloader and engine."""

from collections import defaultdict
from collections.abc import Collection
from copy import copy
from inspect import isasyncgenfunction
from typing import Any

from scrapy import Request
from scrapy.core.downloader import Downloader
from scrapy.http import Response
from scrapy.utils.defer import maybe_deferred_to_future


def downloading(engine: Any) -> Collection[Request]:
    """The requests in Scrapy's own downloader, or in one of its middlewares."""
    return engine.downloader.active if isinstance(engine.downloader, Downloader) else ()


def in_middlewares(engine: Any) -> Collection[Request]:
    slots = engine.downloader.slots.values()
    return set(downloading(engine)).difference(*(slot.active for slot in slots))


async def fetch(engine: Any, request: Request) -> Request | Response:
    """Unlike engine.download_async(), it counts no further response as received."""
    try:
        result: Request | Response = await maybe_deferred_to_future(
            engine.downloader.fetch(request)
        )
        return result
    finally:
        _look_for_work(engine)


def being_scraped(engine: Any) -> Collection[Request]:
    requests: set[Request] = engine.scraper.slot.active
    return requests


def add_to_active_size(engine: Any, size: int) -> None:
    """The engine starts no download while that is above SCRAPER_SLOT_MAX_ACTIVE_SIZE."""
    engine.scraper.slot.active_size += size
    if size < 0:
        _look_for_work(engine)


def collects_output(engine: Any) -> bool:
    """Before Scrapy 2.16, a spider middleware that is not async gets all output at once."""
    methods = engine.scraper.spidermw.methods["process_spider_output"]
    return any(callable(method) and not isasyncgenfunction(method) for method in methods)


def has_middleware(engine: Any, cls: type) -> bool:
    return any(isinstance(each, cls) for each in engine.downloader.middleware.middlewares)


async def through_middlewares(
    engine: Any, request: Request, outcome: Response | Exception, only: type = object
) -> Request | Response:
    """What the downloader middlewares of a class make of a download that has had this outcome."""

    async def download(request: Request) -> Response:
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    original = engine.downloader.middleware
    manager = copy(original)
    manager.methods = defaultdict(list)
    for hook in ("process_exception", "process_response"):
        for method in original.methods[hook]:
            if isinstance(getattr(method, "__self__", None), only):
                manager.methods[hook].append(method)
    result: Request | Response = await manager.download_async(download, request)
    return result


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
        _look_for_work(self._execution)


def _look_for_work(engine: Any) -> None:
    if not is_closing(engine):
        engine._slot.nextcall.schedule()
