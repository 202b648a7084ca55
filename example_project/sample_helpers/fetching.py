"""Downloads with limits on time and size, and on the addresses that may be contacted."""

import asyncio
from collections.abc import AsyncIterator, Awaitable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from ssl import SSLContext
from typing import TypeVar
from urllib.parse import urlsplit

import aiohttp
from aiohttp.http import HttpProcessingError
from w3lib.encoding import http_content_type_encoding
from yarl import URL

from example_project.sample_helpers import addresses
from example_project.sample_helpers.urls import origin_of, redirect_target
from example_project.web import LONGEST_HEADER, host_and_port

_T = TypeVar("_T")
_REDIRECTS = (301, 302, 303, 307, 308)
_MAX_REDIRECTS = 5
# HTTP allows these statuses only with a header, such as WWW-Authenticate, that tells the client
# how to try again. Our clients' headers never reach the site, so we answer with another status.
_REPLACED_STATUSES = {401: 403, 405: 502, 407: 502, 426: 502}


class FetchError(Exception):
    """A failed download, with a message for the user and the HTTP `status` to send with it."""

    def __init__(self, message: str, status: int = 502) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, kw_only=True)
class Fetcher:
    """Fetches from the origin of `site` and, if `public_web` is set, from any public address.

    `seconds` and `max_bytes` limit each download, including DNS look-ups, redirects and headers.
    """

    site: str
    public_web: bool = False
    seconds: float = 30
    max_bytes: int = 10_000_000
    resolve: addresses.Resolver = addresses.resolve
    #: Verifies certificates. By default, the system's certificate authorities are trusted.
    tls: SSLContext | None = None

    @asynccontextmanager
    async def open(self, url: str) -> AsyncIterator["Download"]:
        """Starts a download. Leaving the block closes the connection, even if more is to come."""
        async with aiohttp.ClientSession(
            # Requests name an IP address, so a reused connection could belong to another host.
            connector=aiohttp.TCPConnector(force_close=True, ssl=self.tls or True),
            cookie_jar=aiohttp.DummyCookieJar(),
            headers={"User-Agent": "streamhtml-sample", "Accept-Encoding": "identity"},
            auto_decompress=False,
            max_field_size=LONGEST_HEADER,
            # Download keeps one deadline for all its requests.
            timeout=aiohttp.ClientTimeout(),
        ) as session:
            download = Download(self, session, url)
            # This frees the connection on time even if the caller is waiting for a slow client.
            timer = asyncio.get_running_loop().call_later(self.seconds, download.expire)
            try:
                await download.start()
                yield download
            finally:
                timer.cancel()
                download.close()


class Download:
    """An async iterator over the chunks of a successful response's body."""

    def __init__(self, fetcher: Fetcher, session: aiohttp.ClientSession, url: str) -> None:
        #: The final URL, after any redirects.
        self.url = url
        self.content_type = ""
        self._fetcher = fetcher
        self._session = session
        self._response: aiohttp.ClientResponse | None = None
        self._size = 0
        self._deadline = asyncio.get_running_loop().time() + fetcher.seconds
        self._has_expired = False

    @property
    def media_type(self) -> str:
        """The content type in lower case, without parameters."""
        return self.content_type.partition(";")[0].strip().lower()

    @property
    def encoding(self) -> str | None:
        """The encoding that the Content-Type header names, if any."""
        return http_content_type_encoding(self.content_type)

    @property
    def is_html(self) -> bool:
        """A response without a content type counts as HTML."""
        return self.media_type in ("text/html", "application/xhtml+xml", "")

    def __aiter__(self) -> "Download":
        return self

    async def __anext__(self) -> bytes:
        assert self._response is not None
        self._check_size()
        chunk = await self._wait_for(self._response.content.readany())
        if not chunk:
            raise StopAsyncIteration
        # The part that fits within the limit is returned, and the next call reports the error.
        room = self._fetcher.max_bytes - self._size
        self._size += len(chunk)
        return chunk[:room]

    async def start(self) -> None:
        """Follows redirects, and returns when the headers of the final response have arrived."""
        response = await self._wait_for(self._follow_redirects())
        status = response.status
        if not 200 <= status < 300:
            ours = _REPLACED_STATUSES.get(status, status) if 400 <= status < 500 else 502
            raise FetchError(f"{self._host} answered with status {status}.", ours)
        codings = response.headers.getall("Content-Encoding", ())
        if any(coding.lower() not in ("", "identity") for coding in codings):
            raise FetchError(f"{self._host} compressed its answer, although asked not to.")
        # If this header is repeated, browsers use the last one.
        content_type = response.headers.getall("Content-Type", [""])[-1]
        self.content_type = content_type.encode("ascii", "replace").decode()

    def expire(self) -> None:
        """Closes the connection, and makes the next read report a timeout."""
        self._has_expired = True
        self.close()

    def close(self) -> None:
        """Closes the connection without reading the rest of the response."""
        if self._response is not None:
            self._response.close()

    @property
    def _host(self) -> str:
        return origin_of(self.url)[1]

    async def _wait_for(self, step: Awaitable[_T]) -> _T:
        """Waits until the deadline at most, and turns aiohttp's errors into FetchError."""
        try:
            return await asyncio.wait_for(step, self._deadline - asyncio.get_running_loop().time())
        except (asyncio.TimeoutError, aiohttp.ClientError, HttpProcessingError) as error:
            if self._has_expired or isinstance(error, asyncio.TimeoutError):
                message = f"The download took more than {self._fetcher.seconds:g} seconds."
                raise FetchError(message, 504) from None
            raise FetchError(f"{self._host} broke off, or did not answer in HTTP.") from error

    async def _follow_redirects(self) -> aiohttp.ClientResponse:
        """aiohttp could follow them, but then only the first address would be checked."""
        for _ in range(_MAX_REDIRECTS + 1):
            response = self._response = await self._request(await self._allowed_addresses())
            self._size += sum(len(name) + len(value) for name, value in response.raw_headers)
            self._check_size()
            location = response.headers.get("Location")
            if response.status not in _REDIRECTS or not location:
                return response
            self.close()
            target = redirect_target(self.url, location.encode("utf-8", "surrogateescape"))
            if not target:
                raise FetchError(f"{self._host} redirects to something that is not a web address.")
            self.url = target
        raise FetchError(f"{self._host} redirects more than {_MAX_REDIRECTS} times.")

    async def _allowed_addresses(self) -> list[str]:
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

    async def _request(self, ips: list[str]) -> aiohttp.ClientResponse:
        """Sends the request to the first of `ips` that accepts a connection.

        aiohttp is given the IP address in place of the host name. Otherwise it would look the
        name up again, and the second answer could be an address that was never checked.
        """
        parts = urlsplit(self.url)
        _, host, port = origin_of(self.url)
        for ip in ips:
            pinned = parts._replace(netloc=host_and_port(ip, port))
            try:
                return await self._session.get(
                    URL(pinned.geturl(), encoded=True),
                    headers={"Host": parts.netloc.rpartition("@")[2]},
                    server_hostname=host,
                    allow_redirects=False,
                )
            except aiohttp.ClientSSLError as error:
                raise FetchError(
                    f"The secure connection to {host} failed; its certificate may not be valid."
                ) from error
            except aiohttp.ClientConnectorError:
                continue
            except ValueError:
                raise FetchError(f"{self.url} is not a valid address.", 400) from None
        raise FetchError(f"Could not connect to {host}.")

    def _check_size(self) -> None:
        if self._size > self._fetcher.max_bytes:
            raise FetchError(f"The download is over {self._fetcher.max_bytes:,} bytes.")
