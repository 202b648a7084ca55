"""An HTTP proxy on loopback, which counts the bytes that it passes to its clients."""

import select
import socket
from contextlib import suppress
from socketserver import StreamRequestHandler
from urllib.parse import urlsplit


class _Relay(StreamRequestHandler):
    """Passes one connection on to the test's site, whatever host it names."""

    rbufsize = 0

    def handle(self):
        proxy = self.server
        head = b"".join(iter(self._read_line, b"\r\n")) + b"\r\n"
        proxy.visits.append(head.split()[0])
        proxy.open.add(self)
        with socket.create_connection(proxy.target) as upstream, suppress(OSError):
            if head.startswith(b"CONNECT"):
                self.wfile.write(b"HTTP/1.1 200 OK\r\n\r\n")
            else:
                upstream.sendall(_with_path(head))
            while True:
                [source, *_], _, _ = select.select([upstream, self.connection], [], [])
                if not (data := source.recv(65536)):
                    break
                if source is upstream:
                    self.connection.sendall(data)
                    proxy.transmit(len(data))
                else:
                    upstream.sendall(data if head.startswith(b"CONNECT") else _with_path(data))
        proxy.open.remove(self)

    def _read_line(self):
        return self.rfile.readline() or b"\r\n"


def _with_path(request):
    """A client names the whole URL to a proxy."""
    if not request.startswith((b"GET http", b"POST http")):
        return request
    url = request.split()[1]
    return request.replace(url, urlsplit(url)._replace(scheme=b"", netloc=b"").geturl(), 1)


def proxy_for(site, serve):
    """`visits` has the method that began each connection, and `open` those that are still open."""
    proxy = serve({})
    proxy.RequestHandlerClass, proxy.target, proxy.open = _Relay, site.server_address, set()
    return proxy
