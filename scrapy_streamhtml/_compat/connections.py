"""Gives the plugin the connection of a request that Scrapy's HTTP/1.1 handler makes.

Scrapy asks its connection pool for a connection, the connection for a response, and the response
for the body. For this one request, it gets a wrapper of each.
"""

import sys
from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.http import Headers, Response
from twisted.internet.protocol import Protocol

#: Each is a layer that a connection may have: TLS, an endpoint's wrapper, HTTP and Scrapy's reader.
_FROM_SOCKET_TO_REQUEST = (
    *("wrappedProtocol", "_wrappedProtocol"),
    *("_parser", "response", "_bodyProtocol", "_request"),
)


class Tap(Protocol):
    """May receive the body of one response in the place of Scrapy's reader."""

    #: The transport, until the body has ended. After that it may be serving another request.
    connection: Any = None

    def take_body(self, status: int, headers: Headers, scrapys_reader: Protocol) -> bool:
        """Returns whether it wants the body. If so, it must tell Scrapy's reader of an end."""
        raise NotImplementedError

    def abort(self) -> None:
        """Closing TLS politely, as Scrapy does, would wait for the server to stop sending."""
        connection, self.connection = self.connection, None
        if connection:
            connection.abortConnection()


def abort_untapped(request: Request) -> None:
    """For another handler that uses Scrapy's code. It finds only a body that is being read."""
    reactor: Any = sys.modules.get("twisted.internet.reactor")
    for transport in reactor.getReaders() if hasattr(reactor, "getReaders") else ():
        part = getattr(transport, "protocol", None)
        for name in _FROM_SOCKET_TO_REQUEST:
            part = getattr(part, name, part)
        if part is request:
            transport.abortConnection()


async def download_tapped(handler: HTTP11DownloadHandler, request: Request, tap: Tap) -> Response:
    borrower = object.__new__(_Borrower)
    borrower.__dict__ = vars(handler)
    borrower._pool = tapped(handler._pool, tap)
    return await borrower.download_request(request)


def tapped(pool: Any, tap: Tap) -> Any:
    return _Pool(pool, tap)


class _Borrower(HTTP11DownloadHandler):
    """Shares all of a handler's attributes but the pool, since a slot comes before `__dict__`."""

    __slots__ = ("_pool",)


class _Wrapper:
    def __init__(self, wrapped: Any, tap: Tap) -> None:
        self._wrapped = wrapped
        self._tap = tap

    def __getattr__(self, name: str) -> Any:
        return getattr(self._wrapped, name)


class _Pool(_Wrapper):
    def getConnection(self, key: Any, endpoint: Any) -> Any:
        return self._wrapped.getConnection(key, endpoint).addCallback(_Client, self._tap)


class _Client(_Wrapper):
    def request(self, request: Any) -> Any:
        sent = _Request(request, self._tap)
        return self._wrapped.request(sent).addCallback(_Response, sent)


class _Request(_Wrapper):
    """Notes the transport that it is written to. A body's protocol gets only a proxy of that."""

    def writeTo(self, transport: Any) -> Any:
        self.connection = transport
        return self._wrapped.writeTo(transport)


class _Response(_Wrapper):
    def __init__(self, wrapped: Any, request: _Request) -> None:
        super().__init__(wrapped, request._tap)
        if wrapped.length != 0:
            self._tap.connection = request.connection

    def deliverBody(self, scrapys_reader: Protocol) -> None:
        response, tap = self._wrapped, self._tap
        headers = Headers(response.headers.getAllRawHeaders())
        if tap.take_body(response.code, headers, scrapys_reader):
            response.deliverBody(tap)
        else:
            tap.connection = None
            response.deliverBody(scrapys_reader)
