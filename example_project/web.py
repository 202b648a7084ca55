"""Runs an aiohttp server in a background thread, for the shop's site and for the samples."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from time import sleep

from aiohttp import web

#: In bytes. aiohttp's default of 8 KB is too small for some cookies and security policies.
LONGEST_HEADER = 65_536

Handler = Callable[[web.BaseRequest], Awaitable[web.StreamResponse]]


@contextmanager
def listening(handler: Handler, *, interface: str = "127.0.0.1", port: int = 0) -> Iterator[str]:
    """Serves GET and HEAD requests until the block ends, and yields the server's URL.

    The URL has no path. Port 0 picks a free port. A handler is cancelled if its client leaves.
    The server has its own thread, so the caller is free to block or to run a Scrapy crawl.
    """
    address: Future[str] = Future()
    stop: Future[None] = Future()

    async def handle(request: web.BaseRequest) -> web.StreamResponse:
        if request.method not in ("GET", "HEAD"):
            raise web.HTTPMethodNotAllowed(request.method, ("GET", "HEAD"))
        return await handler(request)

    async def run() -> None:
        server = web.Server(
            handle,
            handler_cancellation=True,
            max_line_size=LONGEST_HEADER,
            max_field_size=LONGEST_HEADER,
        )
        runner = web.ServerRunner(server, shutdown_timeout=0.1)
        await runner.setup()
        try:
            await web.TCPSite(runner, interface, port).start()
            address.set_result(f"http://{host_and_port(*runner.addresses[0][:2])}")
            await asyncio.wrap_future(stop)
        except Exception as error:
            address.set_exception(error)
        finally:
            await runner.cleanup()

    with ThreadPoolExecutor(1) as thread:
        serving = thread.submit(asyncio.run, run())
        try:
            yield address.result()
        finally:
            stop.set_result(None)
            serving.result()


def wait_for_interrupt() -> None:
    """Returns when the user presses Ctrl+C."""
    with suppress(KeyboardInterrupt):
        while True:
            sleep(3600)


def host_and_port(ip: str, port: int) -> str:
    """Joins the two as a URL does, with an IPv6 address in brackets."""
    return f"[{ip}]:{port}" if ":" in ip else f"{ip}:{port}"
