"""An HTTP/1.1 server on loopback, for real crawls in tests and benchmarks."""

import ssl
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HTML = "text/html; charset=utf-8"


@dataclass(frozen=True)
class Reply:
    #: Bytes are sent with a Content-Length. An iterable is sent with chunked encoding, unless
    #: `headers` has a Content-Length.
    body: bytes | Iterable[bytes]
    status: int = 200
    content_type: str | None = HTML
    headers: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Visit:
    path: str
    headers: Message
    #: The client's port. Visits with the same port came over the same connection.
    port: int
    body: bytes = b""


#: A page, a reply, or a function that makes the reply to each visit.
Route = bytes | Reply | Callable[[Visit], Reply]


class Site(ThreadingHTTPServer):
    """Serves `routes` by path. `bytes_per_second` limits all its connections together."""

    request_queue_size = 128

    def __init__(
        self,
        routes: Mapping[str, Route],
        *,
        port: int = 0,
        tls: ssl.SSLContext | None = None,
        bytes_per_second: float | None = None,
    ) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        if tls:
            self.socket = tls.wrap_socket(
                self.socket, server_side=True, do_handshake_on_connect=False
            )
        self.routes = routes
        self.visits: list[Visit] = []
        self.body_bytes_sent = 0
        self._origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"
        self._bytes_per_second = bytes_per_second
        self._link = threading.Lock()
        self._link_free_at = 0.0

    def url(self, path: str = "/") -> str:
        return self._origin + path

    @contextmanager
    def running(self) -> Iterator["Site"]:
        thread = threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True)
        thread.start()
        try:
            yield self
        finally:
            self.shutdown()
            self.server_close()

    def reply_to(self, visit: Visit) -> Reply:
        self.visits.append(visit)
        route = self.routes.get(visit.path.partition("?")[0], Reply(b"Not found", status=404))
        if isinstance(route, bytes):
            return Reply(route)
        return route if isinstance(route, Reply) else route(visit)

    def transmit(self, size: int) -> None:
        """Counts `size` bytes of a body as sent, and waits as long as the speed limit requires."""
        with self._link:
            self.body_bytes_sent += size
            if not self._bytes_per_second:
                return
            now = time.monotonic()
            self._link_free_at = max(self._link_free_at, now) + size / self._bytes_per_second
            delay = self._link_free_at - now
        time.sleep(delay)


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True
    server: Site
    _SEGMENT = 16_384

    def handle(self) -> None:
        # A crawl that stops a download early closes the connection, which is not an error.
        with suppress(OSError):
            super().handle()

    def do_GET(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.reply_to(Visit(self.path, self.headers, self.client_address[1], body))
        self.send_response(reply.status)
        if reply.content_type:
            self.send_header("Content-Type", reply.content_type)
        for name, value in reply.headers.items():
            self.send_header(name, value)
        if isinstance(reply.body, bytes):
            self._send_whole(reply.body)
        elif "Content-Length" in reply.headers:
            self._send_segments(reply.body)
        else:
            self._send_chunks(reply.body)

    do_POST = do_GET

    def _send_whole(self, body: bytes) -> None:
        self.send_header("Content-Length", str(len(body)))
        starts = range(0, len(body), self._SEGMENT)
        self._send_segments(body[start : start + self._SEGMENT] for start in starts)

    def _send_segments(self, segments: Iterable[bytes]) -> None:
        self.end_headers()
        for segment in segments:
            self.server.transmit(len(segment))
            self.wfile.write(segment)

    def _send_chunks(self, chunks: Iterable[bytes]) -> None:
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()
        for chunk in filter(None, chunks):
            self.server.transmit(len(chunk))
            self.wfile.write(b"%x\r\n%b\r\n" % (len(chunk), chunk))
        self.wfile.write(b"0\r\n\r\n")

    def log_message(self, format: str, *args: object) -> None:
        pass
