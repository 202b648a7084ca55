"""A streamed body from its first byte to its last, over as many downloads as that takes."""

from collections.abc import AsyncGenerator, Awaitable, Callable
from contextlib import aclosing
from hashlib import sha1

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapy_streamhtml._compat.streaming import fetch, through_middlewares
from scrapy_streamhtml._compat.versions import data_loss_error
from scrapy_streamhtml._document.rows import chunks_of
from scrapy_streamhtml._streaming.stream import Stream

#: Enough for the 4,096 characters in which Scrapy looks for a `<base>` and a meta refresh.
OPENING_BYTES = 4 * 4096
_FLAGS_OF_ENDS = ("dataloss", "download_stopped", "partial")


class Reading:
    """Is shared by a response and the copies that replace() makes of it."""

    def __init__(self, stream: Stream, response: Response, crawler: Crawler) -> None:
        #: The request that the engine asked for. The stream's may be a retry or a mirror of it.
        self.request = stream.request
        self.stream = stream
        self.opening = b""
        #: Called once the opening has been read, with the page as far as that.
        self.on_opening: Callable[[Reading, Response], Awaitable[None]] | None = None
        #: May raise, to prevent the retry.
        self.before_retry: Callable[[Reading], None] = lambda reading: None
        self.is_for_callback = self.is_claimed = False
        self._is_kept_whole = False
        self._crawler = crawler
        self._kind = _kind_of(response)
        self._retry: Response | None = None
        self._given = 0
        self._digest = sha1(usedforsecurity=False)

    def note_kept_whole(self) -> None:
        """The reader keeps all that it is given, as a query that needs a tree does."""
        self._is_kept_whole = True

    @property
    def held(self) -> int:
        """About how many bytes are in memory for this body."""
        return self.stream.held + (self._given if self._is_kept_whole else 0)

    @property
    def flags(self) -> list[str]:
        """Scrapy's flags for the way in which the last download ended."""
        flags = [*self.stream.flags, *(self._retry.flags if self._retry else ())]
        return [flag for flag in _FLAGS_OF_ENDS if flag in flags]

    async def chunks(self) -> AsyncGenerator[bytes, None]:
        """The decompressed body. If it cannot be had whole, the error follows the last chunk."""
        source = self.stream.chunks()
        try:
            while True:
                try:
                    async with aclosing(source):
                        if unseen := await self._skip_given(source):
                            yield self._give(unseen)
                        async for chunk in source:
                            yield self._give(chunk)
                    return
                except Exception as error:
                    if error is not self.stream.breakage:
                        raise
                    source = await self._download_again(error)
        finally:
            self.stream.close()

    def _give(self, chunk: bytes) -> bytes:
        self.opening += chunk[: OPENING_BYTES - len(self.opening)]
        self._given += len(chunk)
        self._digest.update(chunk)
        return chunk

    async def _skip_given(self, source: AsyncGenerator[bytes, None]) -> bytes:
        """Reads past the bytes that were given already, and returns the rest of that chunk."""
        digest, left, chunk = sha1(usedforsecurity=False), self._given, b""
        while left and (chunk := await anext(source, b"")):
            seen, chunk = chunk[:left], chunk[left:]
            digest.update(seen)
            left -= len(seen)
        if digest.digest() != self._digest.digest():
            raise self._refusal("the page had changed")
        return chunk

    async def _download_again(self, error: Exception) -> AsyncGenerator[bytes, None]:
        """The downloader middlewares get the error as if the handler had raised it."""
        engine, broken = self._crawler.engine, self.stream
        broken.close()
        outcome = await through_middlewares(engine, broken.request, error)
        while isinstance(outcome, Request):
            self.before_retry(self)
            # A middleware may have returned the very request that Scrapy still counts.
            outcome = await fetch(engine, outcome.copy())
        # A stream that no response refers to would be closed.
        self._retry = outcome
        theirs = getattr(outcome, "reading", None)
        if isinstance(theirs, Reading):
            self.stream = theirs.stream
        if _kind_of(outcome) != self._kind:
            raise self._refusal(f"the answer was of another kind, with status {outcome.status}")
        self._crawler.stats.inc_value("streamhtml/streams_retried")
        return chunks_of(outcome.body) if self.stream is broken else self.stream.chunks()

    def _refusal(self, reason: str) -> Exception:
        return data_loss_error(
            f"The body of {self.request} broke off. A retry could not continue it, since {reason}."
        )


def _kind_of(response: Response) -> tuple[int, bytes | None]:
    return response.status, response.headers.get("Content-Type")
