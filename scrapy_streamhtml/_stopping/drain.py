"""A hold on a running download, by which it can be ended whatever the server does next.

Scrapy's signals let a receiver stop a download only when a chunk arrives. If the server stalls or
drops the connection instead, the handler raises an error and the response's status is lost.
"""

from typing import Any
from weakref import WeakKeyDictionary

from scrapy import Request
from scrapy.http import Headers
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from twisted.web.client import ResponseDone

from scrapy_streamhtml._compat.connections import Tap

#: Our download handler adds one for each request that may stop early.
DRAINS: WeakKeyDictionary[Request, "Drain"] = WeakKeyDictionary()


class Drain(Tap):
    """Passes a body on to Scrapy's reader."""

    def __init__(self) -> None:
        #: Whether the download was ended because the rest did not come in time.
        self.has_timed_out = False
        self._reader: Any = None
        self._alarm: Any = None

    def take_body(self, status: int, headers: Headers, scrapys_reader: Protocol) -> bool:
        self._reader = scrapys_reader
        return True

    def end_within(self, seconds: float) -> None:
        """From now on, Scrapy gets a response however the download ends."""
        # The handler's timeout is on this clock, so the two run in order even if both are late.
        from twisted.internet import reactor

        clock: Any = reactor
        self._alarm = self._alarm or clock.callLater(seconds, self._time_out)

    def close(self) -> None:
        """Drops the connection, unless the body has ended."""
        if self._alarm and self._alarm.active():
            self._alarm.cancel()
        self.abort()

    def connectionMade(self) -> None:
        self._reader.makeConnection(self.transport)

    def dataReceived(self, data: bytes) -> None:
        self._reader.dataReceived(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.connection = None
        self._reader.connectionLost(Failure(ResponseDone()) if self._alarm else reason)

    def _time_out(self) -> None:
        if self.connection:
            self.has_timed_out = True
            self.abort()
            self.connectionLost()
