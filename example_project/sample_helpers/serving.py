"""What the proxy and the reader share: streamed responses and the command line."""

import argparse
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import ExitStack, suppress

from aiohttp import web

from example_project.sample_helpers.fetching import Fetcher
from example_project.sample_helpers.news_site import site_or_bundled
from example_project.sample_helpers.urls import web_address
from example_project.web import listening, wait_for_interrupt

#: The Content-Security-Policy for content from another site. A browser may display that content,
#: but may not run its scripts or load anything that it refers to.
INERT = "default-src 'none'; style-src 'unsafe-inline'; sandbox"


class Answer:
    """A streamed response to `request`.

    The headers are sent with the first write. Until then, an error can still change the status.
    """

    def __init__(self, request: web.BaseRequest) -> None:
        self.request = request
        self.response = web.StreamResponse()

    @property
    def has_started(self) -> bool:
        """Whether the headers have been sent."""
        return self.response.prepared

    def describe(self, content_type: str, *, status: int = 200, policy: str = INERT) -> None:
        """Sets the status and the headers."""
        self.response.set_status(status)
        self.response.headers["Content-Type"] = content_type
        self.response.headers["Content-Security-Policy"] = policy
        self.response.headers["X-Content-Type-Options"] = "nosniff"

    async def write(self, data: bytes | str) -> None:
        """Sends part of the body, and waits if the client is not keeping up."""
        if data:
            await self.response.prepare(self.request)
            if self.request.method != "HEAD":
                await self.response.write(data.encode() if isinstance(data, str) else data)

    def break_off(self) -> None:
        """Drops the connection, so that the client can tell that the body is incomplete."""
        if self.request.transport is not None:
            self.request.transport.abort()


class StreamingHandler(ABC):
    """An aiohttp request handler that answers with what `fetcher` downloads."""

    def __init__(self, fetcher: Fetcher) -> None:
        self.fetcher = fetcher

    @abstractmethod
    async def respond(self, answer: Answer) -> None:
        """Writes the answer to one request. It is cancelled if the client leaves."""

    async def __call__(self, request: web.BaseRequest) -> web.StreamResponse:
        answer = Answer(request)
        # A write can find the client gone just before the handler is cancelled.
        with suppress(ConnectionError):
            await self.respond(answer)
        return answer.response


def serve(
    description: str | None,
    handler_for: Callable[[Fetcher], StreamingHandler],
    *,
    port: int,
    public_web: bool,
    first_path: Callable[[str], str] = lambda site: "/",
) -> None:
    """Reads the command line, and runs a server until the user interrupts it."""
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("url", nargs="?", type=web_address, help="default: the bundled site")
    parser.add_argument("--port", type=int, default=port, help="default: %(default)s")
    parser.add_argument("--interface", default="127.0.0.1", help="default: %(default)s")
    for name, kind in (("seconds", float), ("max_bytes", int)):
        parser.add_argument(
            "--" + name.replace("_", "-"),
            type=kind,
            default=getattr(Fetcher, name),
            help="the limit for one download; default: %(default)s",
        )
    options = parser.parse_args()
    if not (options.seconds > 0 and options.max_bytes > 0 and 0 <= options.port < 2**16):
        parser.error("--seconds and --max-bytes must be above 0, and --port from 0 to 65535")
    with site_or_bundled(options.url) as site, ExitStack() as stack:
        fetcher = Fetcher(
            site=site, public_web=public_web, seconds=options.seconds, max_bytes=options.max_bytes
        )
        server = listening(handler_for(fetcher), interface=options.interface, port=options.port)
        try:
            address = stack.enter_context(server)
        except (OSError, UnicodeError) as error:
            parser.exit(1, f"Cannot listen: {error}. Choose another --port or --interface.\n")
        print(f"Showing {site} at {address}{first_path(site)}", flush=True)
        wait_for_interrupt()
