"""What streaming a response needs from Scrapy's HTTP/1.1 handler, downloader and engine."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from copy import copy
from typing import Any

import scrapy.exceptions
from scrapy import Request
from scrapy.core.downloader import Downloader
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.http import Headers, Response
from twisted.internet import error
from twisted.internet.protocol import Protocol
from twisted.python.failure import Failure
from twisted.web.client import ResponseDone, ResponseFailed

#: What Scrapy raises for a download that takes too long.
DownloadTimeoutError: type[Exception] = getattr(
    scrapy.exceptions, "DownloadTimeoutError", error.TimeoutError
)

SCRAPER = "scrapy.core.scraper"
#: These modules read the body of every response, but only for its length.
MEASURE_BODIES = {SCRAPER, "scrapy.downloadermiddlewares.stats", "scrapy.extensions.throttle"}

#: Takes a response's status, headers and transport. It returns the protocol that is to receive the
#: body, or None to leave the body to Scrapy.
Diversion = Callable[[int, Headers, Any], Protocol | None]


def data_loss_error(message: str) -> Exception:
    """What Scrapy raises for a body that did not arrive whole."""
    if cls := getattr(scrapy.exceptions, "ResponseDataLossError", None):
        return cls(message)  # type: ignore[no-any-return]
    return ResponseFailed([Failure(error.ConnectionLost(message))])


def calling_module() -> str:
    """The name of the module that called the function that calls this one."""
    frame: Any = inspect.currentframe()
    return str(frame.f_back.f_back.f_globals.get("__name__"))


async def download_diverted(
    handler: HTTP11DownloadHandler, request: Request, divert: Diversion
) -> Response:
    """Has Scrapy's own code make the request. If the body is diverted, the response has none.

    Scrapy asks its connection pool for a connection, the connection for a response, and the
    response for the body. For this one request, a copy of the handler gets a wrapper of each.
    """
    borrower = copy(handler)
    borrower._pool = diverting(handler._pool, divert)
    return await HTTP11DownloadHandler.download_request(borrower, request)


def diverting(pool: Any, divert: Diversion) -> Any:
    return _Pool(pool, divert)


class _Wrapper:
    def __init__(self, wrapped: Any, divert: Diversion) -> None:
        self._wrapped = wrapped
        self._divert = divert

    def __getattr__(self, name: str) -> Any:
        return getattr(self._wrapped, name)


class _Pool(_Wrapper):
    def getConnection(self, key: Any, endpoint: Any) -> Any:
        return self._wrapped.getConnection(key, endpoint).addCallback(_Client, self._divert)


class _Client(_Wrapper):
    def request(self, request: Any) -> Any:
        sent = _Request(request, self._divert)
        return self._wrapped.request(sent).addCallback(_Response, sent)


class _Request(_Wrapper):
    """Notes the transport that it is written to, since a body's protocol gets only a proxy.

    The proxy cannot abort, and closing TLS politely would wait for the server to stop sending.
    """

    def writeTo(self, transport: Any) -> Any:
        self.connection = transport
        return self._wrapped.writeTo(transport)


class _Response(_Wrapper):
    def __init__(self, wrapped: Any, request: _Request) -> None:
        super().__init__(wrapped, request._divert)
        self._connection = request.connection

    def deliverBody(self, scrapys_reader: Protocol) -> None:
        response = self._wrapped
        headers = Headers(response.headers.getAllRawHeaders())
        reader = self._divert(response.code, headers, self._connection)
        response.deliverBody(reader or scrapys_reader)
        if reader:
            # Scrapy's reader notes the certificate and the address, and then sees an empty body.
            scrapys_reader.makeConnection(reader.transport)
            scrapys_reader.connectionLost(Failure(ResponseDone()))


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
