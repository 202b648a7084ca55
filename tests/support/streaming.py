"""Servers and spiders for the tests of streamed responses."""

import asyncio
import threading
import time
from itertools import count
from socketserver import StreamRequestHandler

from scrapy import Request, Spider
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.task import deferLater

from corpus.server import Reply
from streamhtml import Query, first, rows
from tests.support.crawl import crawl

STREAM = {"streamhtml_stream": True}
STREAMING = {"STREAMHTML_STREAMING": True}

_FIELDS = {
    "offers": rows("tr", {"id": first("::attr(id)", convert=int), "name": first("td::text")})
}
OFFERS = Query(_FIELDS)
#: This one cannot be streamed.
OFFERS_FROM_TREE = Query(_FIELDS, tree="html5")

OPENING = b"<!DOCTYPE html><title>Offers</title><table>"


def row(number, name="tea"):
    return f"<tr id={number}><td>{name}</td></tr>".encode()


def table(size):
    return OPENING + b"".join(map(row, range(size))) + b"</table>"


def offers(size):
    return [{"id": number, "name": "tea"} for number in range(size)]


class Endless:
    """A route whose table has no end. It notes each time that a client hangs up."""

    def __init__(self, *, pause=0.002, name="tea"):
        self.opened = self.closed = 0
        self._pause, self._name = pause, name

    def __call__(self, visit):
        return Reply(self._chunks())

    def _chunks(self):
        self.opened += 1
        try:
            yield OPENING
            for number in count():
                yield row(number, self._name)
                time.sleep(self._pause)
        finally:
            self.closed += 1


class Gated:
    """A reply that stops after its first part until `gate` is set."""

    def __init__(self, start, rest=b"", **options):
        self.gate = threading.Event()
        self.has_finished = False
        self.reply = Reply(self._chunks(start, rest), **options)

    def _chunks(self, start, rest):
        yield start
        self.gate.wait(10)
        self.has_finished = True
        yield rest


def in_turn(*replies):
    """A route that gives each reply once."""
    left = iter(replies)
    return lambda visit: next(left)


def answer_with(site, answer):
    """Has the site send these exact bytes to each request, and then close the connection."""

    class Handler(StreamRequestHandler):
        def handle(self):
            while self.rfile.readline().strip():
                pass
            self.wfile.write(answer)

    site.RequestHandlerClass = Handler
    return site


def raw_reply(body, *headers, status="200 OK"):
    lines = [f"HTTP/1.1 {status}", "Content-Type: text/html", "Connection: close", *headers]
    return "\r\n".join([*lines, "", ""]).encode() + body


async def until(condition):
    """A test runs as a Deferred, and a callback as an asyncio task. This works in both."""
    from twisted.internet import reactor

    deadline = time.monotonic() + 10
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        pause = deferLater(reactor, 0.005)
        is_task = asyncio.current_task(asyncio.get_event_loop())
        await (maybe_deferred_to_future(pause) if is_task else pause)


async def each_row(response, query=OFFERS):
    async for offer in response.aiter_rows(query, "offers"):
        yield offer


async def whole_body(response):
    yield {"body": b"".join([chunk async for chunk in response.aiter_chunks()])}


class _Streamer(Spider):
    name = "streamer"

    async def start(self):
        for request in self.requests:
            yield request.replace(errback=self.fail)

    def parse(self, response):
        response.meta["crawler"] = self.crawler
        return self.read(response)

    def fail(self, failure):
        yield {"failure": failure.value}


async def stream(*targets, read=each_row, settings=None, meta=None):
    """Crawls URLs as streams, or Requests, with `read` as the callback.

    A failed download gives the item {"failure": error}.
    """
    requests = [
        Request(each, meta={**STREAM, **(meta or {})}, dont_filter=True)
        if isinstance(each, str)
        else each
        for each in targets
    ]
    # Items then stay in order.
    settings = {**STREAMING, "CONCURRENT_ITEMS": 1, **(settings or {})}
    result = await crawl(_Streamer, settings, requests=requests, read=read)
    assert not result.crawler.engine.downloader.active
    return result


def fallbacks(result):
    prefix = "streamhtml/buffered/"
    return {key[len(prefix) :]: n for key, n in result.stats.items() if key.startswith(prefix)}
