"""When a stream is closed, and how it counts against the limits until then."""

import asyncio

import pytest
from scrapy import Request, Spider
from scrapy.exceptions import CloseSpider, IgnoreRequest
from scrapy.http import HtmlResponse

from scrapy_streamhtml._streaming import supervisor
from tests.support.crawl import crawl, crawling
from tests.support.streaming import (
    OFFERS,
    OPENING,
    STREAM,
    STREAMING,
    Endless,
    Gated,
    each_row,
    offers,
    row,
    stream,
    table,
    until,
)

ONE_AT_A_TIME = {"CONCURRENT_REQUESTS": 1, "CONCURRENT_REQUESTS_PER_DOMAIN": 1}


@crawling
async def test_leaving_the_loop_closes_the_download_before_the_callback_ends(host):
    page = Endless()

    async def read(response):
        async for _ in response.aiter_rows(OFFERS, "offers"):
            break
        await until(lambda: page.closed and not response.meta["crawler"].engine.downloader.active)

    assert (await stream(host({"/": page}).url(), read=read)).errors == []


def _returns(response):
    return None


def _raises_at_once(response):
    raise KeyError


async def _raises_in_the_loop(response):
    async for _ in each_row(response):
        raise KeyError


async def _keeps_the_iterator(response):
    response.meta["rows"] = response.aiter_rows(OFFERS, "offers")
    await anext(response.meta["rows"])


@pytest.mark.parametrize(
    "read", [_returns, _raises_at_once, _raises_in_the_loop, _keeps_the_iterator]
)
@crawling
async def test_the_end_of_the_callback_closes_the_download_and_frees_its_slot(host, read):
    page = Endless()
    url = host({"/": page}).url()
    result = await stream(url, url, read=read, settings=ONE_AT_A_TIME)
    assert len(result.responses) == 2
    assert all(isinstance(error, KeyError) for error in result.errors)
    await until(lambda: page.closed == 2)


@crawling
async def test_a_paused_download_is_closed_too(host):
    page = Endless(pause=0, name="x" * 60_000)

    async def read(response):
        stats = response.meta["crawler"].stats
        await until(lambda: stats.get_value("downloader/response_bytes") > 256 * 1024)
        await asyncio.sleep(0.1)
        yield {"received": stats.get_value("downloader/response_bytes")}

    [item] = (await stream(host({"/": page}).url(), read=read)).items
    assert item["received"] < 400 * 1024
    await until(lambda: page.closed)


@crawling
async def test_closing_the_spider_interrupts_the_loop_without_an_error(host):
    stalled, endless, endings = Gated(OPENING + row(0)), Endless(), []
    site = host({"/stalled": stalled.reply, "/endless": endless})

    async def read(response):
        try:
            async for offer in each_row(response):
                yield offer
        except CloseSpider:
            endings.append(response.url)
            raise

    urls = sorted(map(site.url, site.routes))
    result = await stream(*urls, read=read, settings={"CLOSESPIDER_ITEMCOUNT": 20})
    assert not stalled.has_finished
    stalled.gate.set()
    assert (sorted(endings), result.errors) == (urls, [])
    assert result.stats["finish_reason"] == "closespider_itemcount"
    assert result.stats["streamhtml/streams_interrupted"] == 2
    await until(lambda: endless.closed)


def _ignore(request, response):
    raise IgnoreRequest


def _ask_again(request, response):
    request.meta["asked"] = request.meta.get("asked", 0) + 1
    return request if request.meta["asked"] == 1 else response.replace(body=table(2))


MIDDLEWARES = {
    "ignores": _ignore,
    "reads the body": lambda request, response: response.body,
    "redirects": lambda request, response: Request("data:text/html,", meta={"done": 1}),
    "retries the same request": _ask_again,
    "replaces the body": lambda request, response: response.replace(body=table(2)),
    "replaces the response": lambda request, response: HtmlResponse(request.url, body=table(2)),
}


@pytest.mark.parametrize("action", MIDDLEWARES)
@crawling
async def test_nothing_hangs_when_a_middleware_drops_the_response(host, action):
    class Middleware:
        def process_response(self, request, response):
            return response if "done" in request.meta else MIDDLEWARES[action](request, response)

    page = Endless()
    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 1, "DOWNLOADER_MIDDLEWARES": {Middleware: 800}}
    result = await stream(host({"/": page}).url(), settings=settings)
    await until(lambda: page.closed == page.opened)
    assert result.errors == []
    if action.startswith(("replaces", "retries")):
        assert result.items == offers(2)


@crawling
async def test_nothing_hangs_when_a_spider_middleware_refuses_the_response(host):
    class Middleware:
        def process_spider_input(self, response):
            raise KeyError

    page = Endless()
    result = await stream(host({"/": page}).url(), settings={"SPIDER_MIDDLEWARES": {Middleware: 1}})
    assert [type(item["failure"]) for item in result.items] == [KeyError]
    await until(lambda: page.closed)


@pytest.mark.parametrize("limit", ["CONCURRENT_REQUESTS", "CONCURRENT_REQUESTS_PER_DOMAIN"])
@crawling
async def test_an_open_stream_counts_against_the_limit(host, limit, monkeypatch):
    monkeypatch.setattr(supervisor, "_BLOCKED_SECONDS", 0.01)
    page = Gated(OPENING + row(0))
    site = host({"/": page.reply, "/next": b"<p>"})

    async def read(response):
        if "streamhtml_stream" in response.meta:
            async for _ in each_row(response):
                yield Request(site.url("/next"))
                await asyncio.sleep(0.2)
                yield {"visits": len(site.visits)}
                page.gate.set()

    result = await stream(site.url(), read=read, settings={limit: 1})
    assert (result.items, len(site.visits)) == ([{"visits": 1}], 2)


class Slow(Spider):
    name = "slow"

    async def start(self):
        yield Request(self.site.url(), meta=STREAM)

    async def parse(self, response):
        yield Request(self.site.url("/next"), self.note)
        await asyncio.sleep(0.3)
        yield {"visits": len(self.site.visits)}

    def note(self, response):
        yield {"keys": [key for key in response.meta if "streamhtml" in key]}


@crawling
async def test_a_slow_callback_keeps_its_place_with_jobdir(serve, tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "_BLOCKED_SECONDS", 0.01)
    settings = {**STREAMING, "CONCURRENT_REQUESTS_PER_DOMAIN": 1, "JOBDIR": str(tmp_path)}
    result = await crawl(Slow, settings, site=serve({"/": Endless(), "/next": b"<p>"}))
    assert result.items == [{"visits": 1}, {"keys": []}]
    assert result.stats["scheduler/dequeued/disk"] == 2


@crawling
async def test_a_stream_keeps_its_place_while_the_domain_has_another(serve, monkeypatch):
    monkeypatch.setattr(supervisor, "_BLOCKED_SECONDS", 0.01)
    site = serve({"/": Endless(), "/detail": b"<p>"})

    async def read(response):
        await response.meta["crawler"].engine.download_async(Request(site.url("/detail")))

    settings = {"CONCURRENT_REQUESTS_PER_DOMAIN": 2, "DOWNLOAD_DELAY": 0.4}
    result = await stream(site.url(), read=read, settings=settings)
    assert len(result.responses) == 2
    assert "streamhtml/streams_stepped_aside" not in result.stats


@crawling
async def test_no_more_streams_are_open_than_the_domains_limit(host):
    page, reading, counts = Endless(), set(), []

    async def read(response):
        reading.add(response)
        await until(lambda: len(reading) > 1 or counts)
        await asyncio.sleep(0.1)
        counts.append(len(reading))
        reading.remove(response)

    urls = [host({"/": page}).url()] * 6
    await stream(*urls, read=read, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 2})
    assert (len(counts), max(counts)) == (6, 2)


@pytest.mark.parametrize("meta", [{}, STREAM], ids=["buffered", "streamed"])
@crawling
async def test_the_holder_of_the_only_slot_can_await_another_download(host, meta, monkeypatch):
    monkeypatch.setattr(supervisor, "_BLOCKED_SECONDS", 0.01)
    site = host({"/": Endless(), "/detail": table(1)})

    async def read(response):
        engine = response.meta["crawler"].engine
        async for offer in each_row(response):
            detail = await engine.download_async(Request(site.url("/detail"), meta=meta))
            yield {"detail": [each async for each in each_row(detail)]}
            if offer["id"] == 1:
                break

    result = await stream(site.url(), read=read, settings=ONE_AT_A_TIME)
    assert result.items == [{"detail": offers(1)}] * 2
    assert result.stats["streamhtml/streams_stepped_aside"] == 1


@crawling
async def test_a_stream_that_was_fetched_directly_and_never_read_is_closed(host):
    page = Endless()
    site = host({"/": table(1), "/endless": page})

    async def read(response):
        request = Request(site.url("/endless"), meta={**STREAM, "download_timeout": 0.5})
        await response.meta["crawler"].engine.download_async(request)

    assert len((await stream(site.url(), read=read)).responses) == 2
    await until(lambda: page.closed)
