"""One HTTP request to one IP address, whose body is read only as fast as it is taken."""

from collections import deque
from collections.abc import Callable
from typing import Any
from urllib.parse import urlsplit

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import TCP4ClientEndpoint, TCP6ClientEndpoint, wrapClientTLS
from twisted.internet.protocol import Protocol, connectionDone
from twisted.internet.ssl import optionsForClientTLS
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.python.failure import Failure
from twisted.web.client import Agent, ResponseDone
from twisted.web.http import PotentialDataLoss
from twisted.web.http_headers import Headers

from example_project.urls import origin_of


class Connection:
    """An endpoint for an Agent. It never looks a name up, so it goes where it was told to."""

    def __init__(self, reactor: Any, ip: str, count_bytes: Callable[[int], None]) -> None:
        self._reactor = reactor
        self._ip = ip
        self._count_bytes = count_bytes
        self._wire: Any = None

    def get(self, url: str) -> Deferred[Any]:
        parts = urlsplit(url)
        headers = Headers(
            {
                "Host": [parts.netloc.rpartition("@")[2]],
                "User-Agent": ["streamhtml-sample"],
                "Accept-Encoding": ["identity"],
            }
        )
        self._origin = origin_of(url)
        agent = Agent.usingEndpointFactory(self._reactor, self)
        response: Deferred[Any] = agent.request(b"GET", url.encode(), headers)
        return response

    def abort(self) -> None:
        if self._wire is not None:
            self._wire.transport.abortConnection()

    def endpointForURI(self, uri: object) -> Any:
        scheme, host, _ = self._origin
        tcp: Any = self
        return wrapClientTLS(optionsForClientTLS(host), tcp) if scheme == "https" else tcp

    def connect(self, factory: Any) -> Deferred[Any]:
        counting: Any = WrappingFactory(factory)
        counting.protocol = lambda *arguments: _Counting(self._count_bytes, *arguments)
        endpoint = TCP6ClientEndpoint if ":" in self._ip else TCP4ClientEndpoint
        connecting = endpoint(self._reactor, self._ip, self._origin[2]).connect(counting)
        return connecting.addCallback(self._connected)

    def _connected(self, wire: Any) -> Any:
        self._wire = wire
        return wire.wrappedProtocol


class _Counting(ProtocolWrapper):
    """Counts on the wire, because Twisted's client takes any number of headers."""

    def __init__(self, count_bytes: Callable[[int], None], factory: Any, protocol: Any) -> None:
        super().__init__(factory, protocol)
        self._count_bytes = count_bytes

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)  # type: ignore[no-untyped-call]
        self._count_bytes(len(data))


class Body(Protocol):
    """Stops reading from the socket while a chunk waits to be taken."""

    transport: Any

    def __init__(self) -> None:
        self._chunks: deque[bytes] = deque()
        self._end: Failure | None = None
        self._waiting: Deferred[None] | None = None

    async def read(self) -> bytes:
        """The next chunk, or nothing at the end."""
        while not self._chunks and self._end is None:
            waiting: Deferred[None] = Deferred()
            self._waiting = waiting
            self.transport.resumeProducing()
            await waiting
        if self._chunks:
            return self._chunks.popleft()
        if self._end and not self._end.check(ResponseDone, PotentialDataLoss):
            self._end.raiseException()
        return b""

    def dataReceived(self, data: bytes) -> None:
        if data:
            self._chunks.append(data)
            self._wake()
        if self._chunks:
            self.transport.pauseProducing()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._end = reason
        self._wake()

    def _wake(self) -> None:
        waiting, self._waiting = self._waiting, None
        if waiting is not None:
            waiting.callback(None)
