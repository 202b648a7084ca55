"""Downloads within limits of time, size and address."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

from twisted.internet.defer import Deferred, ensureDeferred
from twisted.internet.error import ConnectError
from twisted.web.client import RequestTransmissionFailed, ResponseFailed
from w3lib.encoding import http_content_type_encoding

from example_project.urls import absolute, origin_of
from example_project.web import addresses
from example_project.web.connection import Body, Connection

_T = TypeVar("_T")
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5


class FetchError(Exception):
    """The message is for people, and `status` is the one to answer them with."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, kw_only=True)
class Fetcher:
    """Fetches from the origin of `site`, and with `public_web` from any public address too.

    `seconds` and `max_bytes` bound each download, with its look-ups, redirects and headers.
    """

    reactor: Any
    site: str
    public_web: bool = False
    seconds: float = 30
    max_bytes: int = 10_000_000
    resolve: addresses.Resolver = addresses.resolve

    @asynccontextmanager
    async def open(self, url: str) -> AsyncIterator["Download"]:
        """Leaving the block abandons what has not been read."""
        download = Download(self, url)
        error = FetchError(f"The download took more than {self.seconds:g} seconds.", 504)
        deadline = self.reactor.callLater(self.seconds, download.fail, error)
        try:
            await download.start()
            yield download
        finally:
            if deadline.active():
                deadline.cancel()
            download.abort()


class Download:
    """An async iterator over the chunks of a successful response."""

    def __init__(self, fetcher: Fetcher, url: str) -> None:
        #: After redirects.
        self.url = url
        self.content_type = ""
        self._fetcher = fetcher
        self._size = 0
        self._body = Body()
        self._connection: Connection | None = None
        self._step: Deferred[Any] | None = None
        self._error: FetchError | None = None

    @property
    def media_type(self) -> str:
        return self.content_type.partition(";")[0].strip().lower()

    @property
    def encoding(self) -> str | None:
        return http_content_type_encoding(self.content_type)

    @property
    def is_html(self) -> bool:
        return self.media_type in ("text/html", "application/xhtml+xml", "")

    def __aiter__(self) -> "Download":
        return self

    async def __anext__(self) -> bytes:
        if chunk := await self._wait_for(ensureDeferred(self._body.read())):
            return chunk
        raise StopAsyncIteration

    async def start(self) -> None:
        response = await self._wait_for(ensureDeferred(self._follow_redirects()))
        if response.code != 200:
            status = response.code if 400 <= response.code < 500 else 502
            raise FetchError(f"{self._host} answered with status {response.code}.", status)
        if _header(response, "Content-Encoding").lower() not in ("", "identity"):
            raise FetchError(f"{self._host} compressed its answer, although asked not to.")
        self.content_type = _header(response, "Content-Type")
        response.deliverBody(self._body)

    def fail(self, error: FetchError) -> None:
        self._error = self._error or error
        self.abort()
        if self._step is not None:
            self._step.cancel()

    def abort(self) -> None:
        if self._connection is not None:
            self._connection.abort()

    @property
    def _host(self) -> str:
        return origin_of(self.url)[1]

    async def _wait_for(self, step: Deferred[_T]) -> _T:
        self._step = step
        if self._error:
            step.cancel()
        try:
            return await step
        except Exception as error:
            if self._error:
                raise self._error from None
            if isinstance(error, ResponseFailed | RequestTransmissionFailed):
                raise FetchError(_describe(self._host, error)) from error
            raise
        finally:
            self._step = None

    async def _follow_redirects(self) -> Any:
        for _ in range(_MAX_REDIRECTS + 1):
            response = await self._request(await self._allowed_addresses())
            location = _header(response, "Location")
            if response.code not in _REDIRECTS or not location:
                return response
            self.abort()
            target = absolute(self.url, location)
            if not target:
                raise FetchError(f"{self._host} redirects to something that is no web address.")
            self.url = target
        raise FetchError(f"{self._host} redirects more than {_MAX_REDIRECTS} times.")

    async def _allowed_addresses(self) -> list[str]:
        """Looked up once, since a name that is checked and then used could change in between."""
        is_own = origin_of(self.url) == origin_of(self._fetcher.site)
        if not is_own and not self._fetcher.public_web:
            raise FetchError(f"The page is at {self.url}, outside the configured site.")
        try:
            found = await self._fetcher.resolve(self._host)
        except (OSError, UnicodeError):
            raise FetchError(f"The host {self._host} was not found.") from None
        if allowed := [ip for ip in found if is_own or addresses.is_public(ip)]:
            return allowed
        raise FetchError(f"Refused: {self._host} is not a public address.", 403)

    async def _request(self, ips: list[str]) -> Any:
        for ip in ips:
            self._connection = Connection(self._fetcher.reactor, ip, self._count)
            try:
                return await self._connection.get(self.url)
            except ConnectError:
                continue
            except ValueError:
                raise FetchError(f"{self.url} is not a valid address.", 400) from None
        raise FetchError(f"Could not connect to {self._host}.")

    def _count(self, size: int) -> None:
        self._size += size
        if self._size > self._fetcher.max_bytes:
            self.fail(FetchError(f"The download is over {self._fetcher.max_bytes:,} bytes."))


def _header(response: Any, name: str) -> str:
    value: bytes = response.headers.getRawHeaders(name.encode(), [b""])[0]
    return value.decode("utf-8", "replace")


def _describe(host: str, error: Any) -> str:
    kinds = {reason.type.__module__.partition(".")[0] for reason in error.reasons}
    if kinds & {"OpenSSL", "service_identity"}:
        return f"The secure connection to {host} failed; its certificate may not be valid."
    return f"{host} broke off, or did not answer in HTTP."
