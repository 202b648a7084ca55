"""A hold on a running download, by which it can be ended whatever the server does next.

Scrapy's signals let a receiver stop a download only when a chunk arrives. If the server stalls or
drops the connection instead, the handler raises an error and the response's status is lost.
"""

from inspect import currentframe
from typing import Any

from scrapy_streamhtml._compat.parts import DRAINING

_HANDLER = "scrapy.core.downloader.handlers.http11"


class Drain:
    """Wraps the object with which Scrapy's default handler reads one response's body."""

    def __init__(self, reader: Any) -> None:
        self._reader = reader
        self._wake_call: Any = None

    @classmethod
    def of_chunk(cls, data: bytes) -> "Drain | None":
        """For a receiver of bytes_received. None if another handler sent the signal."""
        frame = currentframe() if DRAINING.works else None
        while frame:
            if frame.f_code.co_name == "dataReceived" and frame.f_globals["__name__"] == _HANDLER:
                is_sender = any(value is data for value in frame.f_locals.values())
                return cls(frame.f_locals["self"]) if is_sender else None
            frame = frame.f_back
        return None

    def forgive_data_loss(self) -> None:
        """A connection that breaks then gives a response with the flag "dataloss"."""
        self._reader._fail_on_dataloss = False

    def wake(self) -> None:
        """Has the handler send bytes_received with no bytes, so that a receiver can stop it."""
        self._reader.dataReceived(b"")

    def wake_in(self, seconds: float) -> None:
        # The handler's timeout is on this clock, so the two run in order even if both are late.
        from twisted.internet import reactor

        clock: Any = reactor
        self._wake_call = clock.callLater(seconds, self.wake)

    @property
    def is_overdue(self) -> bool:
        return not self._wake_call.active()

    def close(self) -> None:
        if not self.is_overdue:
            self._wake_call.cancel()
