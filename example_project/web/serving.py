"""A Twisted resource whose answers are coroutines that wait for a slow client."""

import argparse
from collections.abc import Callable
from typing import Any

from twisted.internet.defer import CancelledError, Deferred, ensureDeferred
from twisted.internet.error import CannotListenError
from twisted.logger import Logger
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from example_project.news_site import site_or_bundled
from example_project.urls import web_address
from example_project.web.fetching import Fetcher

#: For what another site made, or had a say in: a browser may show it, and nothing more.
INERT = "default-src 'none'; style-src 'unsafe-inline'; sandbox"

_log = Logger()


class Answer:
    """The response to `request`, and the push producer of its body."""

    def __init__(self, request: Any) -> None:
        self.request = request
        self.is_gone = False
        self._resumed: Deferred[None] | None = None

    @property
    def has_started(self) -> bool:
        return bool(self.request.startedWriting)

    def describe(self, content_type: str, *, status: int = 200, policy: str = INERT) -> None:
        self.request.setResponseCode(status)
        self.request.setHeader("Content-Type", content_type)
        self.request.setHeader("Content-Security-Policy", policy)
        self.request.setHeader("X-Content-Type-Options", "nosniff")

    async def write(self, data: bytes | str) -> None:
        """Returns when the client can take more."""
        if self.is_gone:
            raise CancelledError
        if data:
            self.request.write(data.encode() if isinstance(data, str) else data)
        if self._resumed is not None:
            await self._resumed

    def break_off(self) -> None:
        """Lets the client tell that the body is incomplete."""
        if not self.is_gone:
            self.is_gone = True
            self.request.transport.abortConnection()

    def pauseProducing(self) -> None:
        self._resumed = self._resumed or Deferred()

    def resumeProducing(self) -> None:
        resumed, self._resumed = self._resumed, None
        if resumed is not None and not resumed.called:
            resumed.callback(None)

    def stopProducing(self) -> None:
        self.is_gone = True


class StreamingResource(Resource):
    isLeaf = True

    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self.fetcher = fetcher

    async def respond(self, answer: Answer) -> None:
        """Is cancelled if the client leaves."""
        raise NotImplementedError

    def render_GET(self, request: Any) -> int:
        answer = Answer(request)

        def client_left(_: object) -> None:
            answer.is_gone = True
            responding.cancel()

        request.registerProducer(answer, True)
        request.notifyFinish().addErrback(client_left)
        responding = ensureDeferred(self._respond_and_finish(answer))
        return NOT_DONE_YET

    async def _respond_and_finish(self, answer: Answer) -> None:
        try:
            await self.respond(answer)
        except Exception:
            if not answer.is_gone:
                _log.failure("Failed to answer {uri}", uri=answer.request.uri)
            answer.break_off()
        if not answer.is_gone:
            answer.request.unregisterProducer()
            answer.request.finish()


def serve(
    description: str | None,
    resource_for: Callable[[Fetcher], Resource],
    *,
    port: int,
    public_web: bool,
    first_path: Callable[[str], str] = lambda site: "/",
) -> None:
    """Runs a server as the command line says, until it is interrupted."""
    from twisted.internet import reactor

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
    with site_or_bundled(options.url) as site:
        fetcher = Fetcher(
            reactor=reactor,
            site=site,
            public_web=public_web,
            seconds=options.seconds,
            max_bytes=options.max_bytes,
        )
        factory = Site(resource_for(fetcher))
        try:
            listening = fetcher.reactor.listenTCP(
                options.port, factory, interface=options.interface
            ).getHost()
        except CannotListenError as error:
            parser.exit(1, f"{error} Choose another --port or --interface.\n")
        host = f"[{listening.host}]" if ":" in listening.host else listening.host
        print(f"Showing {site} at http://{host}:{listening.port}{first_path(site)}", flush=True)
        fetcher.reactor.run()
