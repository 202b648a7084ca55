"""One body on its way from the socket to the spider.

Bytes wait here as they were sent, and are decompressed a piece at a time as the spider asks. So a
stream holds at most _HIGH_WATER bytes, one more read from the socket and one decompressed piece.
"""

from __future__ import annotations

from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import suppress
from itertools import islice
from time import monotonic
from typing import Any
from weakref import WeakSet

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.exceptions import StopDownload
from scrapy.http import Headers, Response
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.client import PotentialDataLoss, ResponseDone  # type: ignore[attr-defined]

from scrapy_streamhtml._compat.connections import Tap
from scrapy_streamhtml._compat.versions import (
    DownloadCancelledError,
    DownloadTimeoutError,
    data_loss_error,
)
from scrapy_streamhtml._crawl.meta import Meta
from scrapy_streamhtml._crawl.settings import max_size_of
from scrapy_streamhtml._http.codings import CODING_ERRORS, Decoder, TooLarge, real_codings
from scrapy_streamhtml._streaming.fallback import obstacle_in_response

#: The socket is not read while this many bytes wait for the spider, until half have been taken.
_HIGH_WATER = 256 * 1024
#: Other downloads get a turn after this many decompressed bytes.
_TURN = 256 * 1024
#: What a decompressor remembers, at the least.
_WINDOW = 32 * 1024
#: Scrapy's handler waits this many seconds if DOWNLOAD_TIMEOUT is 0.
_FALLBACK_TIMEOUT = 10


class Stream(Tap):
    """Twisted pushes the body in, and one reader pulls it out with chunks()."""

    def __init__(self, request: Request, wishes: Meta, crawler: Crawler) -> None:
        self.request = request
        self._wishes = wishes
        #: The responses that can read this stream, since replace() makes more of them.
        self.responses: WeakSet[Response] = WeakSet()
        #: Scrapy's response flags for the way in which the body ended.
        self.flags: list[str] = []
        #: The error with which the download broke or stalled, which a retry might get past.
        self.breakage: Exception | None = None
        self.was_opened = self.has_left_downloader = False
        #: Called once no more bytes will arrive. Some may still wait to be read.
        self.on_end: Callable[[], None] = lambda: None

        self._owner = crawler
        settings, meta = crawler.settings, request.meta
        self.max_size = max_size_of(request, crawler)
        timeout = meta.get("download_timeout") or settings.getfloat("DOWNLOAD_TIMEOUT")
        self.timeout = timeout or _FALLBACK_TIMEOUT
        self._fails_on_loss = meta.get(
            "download_fail_on_dataloss", settings.getbool("DOWNLOAD_FAIL_ON_DATALOSS")
        )
        self._counts_bytes = settings.getbool("DOWNLOADER_STATS")
        self.decompresses = settings.getbool("COMPRESSION_ENABLED")

        self._codings: list[bytes] = []
        self._scrapys_reader = Protocol()
        self._unread: deque[bytes] = deque()
        self._unread_size = self._piece_size = 0
        self._is_paused = self._has_ended = self._is_closed = False
        self._error: BaseException | None = None
        self._waiter: Deferred[None] | None = None
        self._alarm: Any = None
        self._last_read = monotonic()

    def take_body(self, status: int, headers: Headers, scrapys_reader: Protocol) -> bool:
        if obstacle_in_response(self._wishes, self.request.url, status, headers):
            return False
        self._scrapys_reader = scrapys_reader
        self.was_opened = True
        self._last_read = monotonic()
        if self.decompresses:
            self._codings = real_codings(headers)
        if self._codings:
            self._count("httpcompression/response_count", 1)
        return True

    def close(self, error: BaseException | None = None) -> None:
        """Drops the connection and all that is unread. Any further read raises `error`."""
        if not self._is_closed:
            self._is_closed = True
            self._unread.clear()
            self._unread_size = 0
            self._error = error or DownloadCancelledError(
                f"The stream of {self.request} was closed before it had been read. Read it in its "
                "own callback."
            )
            self._abort()

    @property
    def is_compressed(self) -> bool:
        return bool(self._codings)

    @property
    def held(self) -> int:
        """The bytes that wait, that the reader is working on, and that decompression needs."""
        if self._is_closed:
            return 0
        return self._unread_size + self._piece_size + _WINDOW * len(self._codings)

    def count_bytes(self, amount: int) -> None:
        if self._counts_bytes:
            self._count("downloader/response_bytes", amount)

    def note_progress(self) -> None:
        self._last_read = monotonic()

    @property
    def seconds_unread(self) -> float:
        """How long the reader has been busy with something other than this stream."""
        return 0.0 if self._waiter else monotonic() - self._last_read

    # Twisted's side

    def connectionMade(self) -> None:
        """Scrapy's reader notes the certificate and the address, and then sees an empty body."""
        self._scrapys_reader.makeConnection(self.transport)
        self._scrapys_reader.connectionLost(Failure(ResponseDone()))

    def dataReceived(self, data: bytes) -> None:
        if self._has_ended or not data:
            return
        self._unread.append(data)
        self._unread_size += len(data)
        self.count_bytes(len(data))
        if self._unread_size >= _HIGH_WATER and self.connection:
            self._is_paused = True
            self.connection.pauseProducing()
        self._wake_reader()
        self._announce(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._has_ended:
            return
        # A connection that stayed paused would never see the end of its TLS session.
        self._resume()
        if reason.check(PotentialDataLoss):
            self.flags.append("partial")
        elif not reason.check(ResponseDone):
            self._note_loss()
        self._end()

    def _announce(self, data: bytes) -> None:
        crawler = self._owner
        for _, result in crawler.signals.send_catch_log(
            signals.bytes_received, data=data, request=self.request, spider=crawler.spider
        ):
            if isinstance(result, Failure) and isinstance(result.value, StopDownload):
                self.flags.append("download_stopped")
                self._error = result.value if result.value.fail else None
                self._abort()
                return

    def _note_loss(self) -> None:
        if self._fails_on_loss:
            self._error = self.breakage = data_loss_error(
                f"The body of {self.request} was cut off. To accept what came of such bodies, set "
                "DOWNLOAD_FAIL_ON_DATALOSS = False."
            )
        else:
            self.flags.append("dataloss")

    def _abort(self) -> None:
        self.abort()
        self._end()

    def _end(self) -> None:
        self.connection = None
        self._wake_reader()
        if not self._has_ended:
            self._has_ended = True
            self.on_end()

    def _resume(self) -> None:
        if self._is_paused and self.connection:
            self._is_paused = False
            self.connection.resumeProducing()

    # The spider's side

    async def chunks(self) -> AsyncGenerator[bytes, None]:
        """The decompressed body. If it is not whole, the error follows the last good chunk."""
        decoder = Decoder(self._codings, self.max_size)
        since_turn = 0
        try:
            while data := await self._take():
                for piece in filter(None, decoder.decode(data)):
                    if self._codings:
                        self._count("httpcompression/response_bytes", len(piece))
                    self.note_progress()
                    self._piece_size = len(piece)
                    yield piece
                    self._piece_size = 0
                    since_turn += len(piece)
                    if since_turn >= _TURN:
                        since_turn = 0
                        await self._wait(0)
                    if self._is_closed:
                        break
        except TooLarge:
            raise DownloadCancelledError(
                f"The body of {self.request} is larger than DOWNLOAD_MAXSIZE ({self.max_size} "
                "bytes). Set meta download_maxsize to 0 to lift the limit for this request."
            ) from None
        except CODING_ERRORS as error:
            raise data_loss_error(f"The body of {self.request} is damaged: {error}") from error
        if decoder.is_midway and self._error is None:
            if not self.flags:
                raise data_loss_error(f"The compressed body of {self.request} has no end.")
            if self.flags == ["partial"]:
                self._note_loss()
        if self._error:
            raise self._error

    async def preview(self, size: int) -> AsyncGenerator[bytes, None]:
        """Yields the decompressed start of the body as it grows to `size`, and leaves it unread."""
        decoder, start, seen = Decoder(self._codings, self.max_size), b"", 0
        # Whatever is wrong with the body is raised when it is read.
        with suppress(TooLarge, *CODING_ERRORS):
            while len(start) < size and await self._has_more_than(seen):
                arrived = b"".join(islice(self._unread, seen, None))
                seen = len(self._unread)
                for piece in decoder.decode(arrived):
                    start += piece[: size - len(start)]
                    if len(start) == size:
                        break
                yield start

    async def _has_more_than(self, count: int) -> bool:
        """Waits for more than `count` unread chunks, unless none can come."""
        while len(self._unread) <= count and not (self._has_ended or (count and self._is_paused)):
            await self._wait(self.timeout)
            if len(self._unread) <= count and not self._has_ended:
                message = f"No byte of {self.request} came for {self.timeout} seconds."
                self._error = self.breakage = DownloadTimeoutError(message)
                self._abort()
        return len(self._unread) > count

    async def _take(self) -> bytes:
        """The next bytes as they were sent, or none at the end."""
        await self._has_more_than(0)
        data = self._unread.popleft() if self._unread else b""
        self._unread_size -= len(data)
        if self._unread_size <= _HIGH_WATER // 2:
            self._resume()
        return data

    async def _wait(self, seconds: float) -> None:
        """Returns after `seconds`, or soon after bytes or the end have come."""
        from twisted.internet import reactor  # Importing it any earlier would install one.

        clock: Any = reactor
        self._waiter = Deferred()
        self._alarm = clock.callLater(seconds, self._waiter.callback, None)
        try:
            await maybe_deferred_to_future(self._waiter)
        finally:
            if self._alarm.active():
                self._alarm.cancel()
            self._waiter = self._alarm = None
            self.note_progress()

    def _wake_reader(self) -> None:
        """Through the reactor, so that the spider's code never runs inside Twisted's parser."""
        if self._alarm and self._alarm.active():
            self._alarm.reset(0)

    def _count(self, stat: str, amount: int) -> None:
        self._owner.stats.inc_value(stat, amount)
