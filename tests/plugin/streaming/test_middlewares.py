"""Streams beside the rest of Scrapy: middlewares, connections, proxies, the cache and JOBDIR."""

import asyncio
import json
import time
from urllib.parse import urlsplit

import pytest
import scrapy
from scrapy import Request, Spider

from corpus.server import Reply
from scrapy_streamhtml._streaming import closing
from tests.support.crawl import crawl, crawling, finish, start_scrapy
from tests.support.faults import faulty
from tests.support.proxy import proxy_for
from tests.support.stopping import chunks_of, coded
from tests.support.streaming import (
    STREAM,
    STREAMING,
    Endless,
    Gated,
    each_row,
    fallbacks,
    offers,
    stream,
    table,
    until,
)


@crawling
async def test_redirects_retries_cookies_robots_and_stats_work(host, caplog):
    final = coded(table(500), "gzip")
    final.headers["Set-Cookie"] = "last=2"
    replies = [Reply(b"Busy", status=503), final]
    site = host(
        {
            "/robots.txt": Reply(b"User-agent: *\nDisallow: /private", content_type="text/plain"),
            "/": Reply(b"Moved", 302, headers={"Location": "/offers", "Set-Cookie": "first=1"}),
            "/offers": lambda visit: replies.pop(0),
            "/after": b"<p>",
        }
    )

    async def read(response):
        if "streamhtml_stream" in response.meta:
            yield {"offers": [offer async for offer in each_row(response)]}
            yield response.follow("/after")
            yield response.follow("/private", meta=STREAM)

    settings = {
        "ROBOTSTXT_OBEY": True,
        "AUTOTHROTTLE_ENABLED": True,
        "AUTOTHROTTLE_DEBUG": True,
        "AUTOTHROTTLE_START_DELAY": 0,
    }
    result = await stream(site.url(), read=read, settings=settings)
    assert result.items == [{"offers": offers(500)}]
    assert "ERROR" not in {record.levelname for record in caplog.records}
    paths = [visit.path for visit in site.visits]
    assert paths == ["/robots.txt", "/", "/offers", "/offers", "/after"]
    assert site.visits[-1].headers["Cookie"] == "first=1; last=2"
    assert len({visit.port for visit in site.visits}) == 1

    stats, response = result.stats, result.responses[1]
    assert stats["retry/count"] == stats["robotstxt/forbidden"] == 1
    assert stats["downloader/response_status_count/200"] == 3
    assert stats["httpcompression/response_bytes"] == len(table(500))
    assert 0 < stats["downloader/response_bytes"] - site.body_bytes_sent < 1200
    assert (str(response.ip_address), response.protocol) == ("127.0.0.1", "HTTP/1.1")
    assert (response.certificate is not None) == site.url().startswith("https")


@crawling
async def test_download_delay_holds(host):
    times = []

    def page(visit):
        times.append(time.monotonic())
        return Reply([table(1)])

    url, started = host({"/": page}).url(), time.monotonic()
    await stream(url, url, url, settings={"DOWNLOAD_DELAY": 0.2})
    assert times[2] - started >= 0.2


@crawling
async def test_a_stream_goes_through_a_proxy(host, serve):
    site = host({"/": Endless()})
    proxy = proxy_for(site, serve)

    async def read(response):
        async for offer in each_row(response):
            yield offer
            if offer["id"] == 2:
                break

    result = await stream(site.url(), read=read, meta={"proxy": proxy.url("")})
    await until(lambda: not proxy.open)
    assert result.items == offers(3)
    assert proxy.visits == [{"http": b"GET", "https": b"CONNECT"}[urlsplit(site.url()).scheme]]


@pytest.mark.parametrize("priority", [900, 100])
@crawling
async def test_the_cache_stores_no_stream_and_serves_whole_pages(host, tmp_path, priority):
    site = host({"/": coded(table(3), "gzip")})
    cache = {"scrapy.downloadermiddlewares.httpcache.HttpCacheMiddleware": priority}
    settings = {
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(tmp_path / "cache"),
        "DOWNLOADER_MIDDLEWARES": cache,
    }
    streamed = await stream(site.url(), settings=settings)
    assert "httpcache/store" not in streamed.stats
    ordinary = await stream(Request(site.url()), settings=settings)
    assert ordinary.response.body == table(3)
    cached = await stream(site.url(), settings=settings)
    assert streamed.items == ordinary.items == cached.items == offers(3)
    assert (len(site.visits), fallbacks(cached)) == (2, {"cache": 1})


class Resumable(Spider):
    name = "resumable"

    async def start(self):
        for path in self.paths:
            yield Request(self.site.url(path), meta=STREAM)

    async def parse(self, response):
        async for offer in each_row(response):
            yield {"path": urlsplit(response.url).path, **offer}


@crawling
async def test_queued_and_interrupted_streams_survive_jobdir(host, tmp_path):
    paths = ["/a", "/b"]
    site = host(dict.fromkeys(paths, Endless()))
    settings = {**STREAMING, "JOBDIR": str(tmp_path / "job"), "CONCURRENT_REQUESTS": 1}
    first = await crawl(Resumable, {**settings, "CLOSESPIDER_ITEMCOUNT": 9}, site=site, paths=paths)
    assert "scheduler/unserializable" not in first.stats
    site.routes = dict.fromkeys(paths, table(2))
    second = await crawl(Resumable, settings, site=site, paths=[])
    assert second.stats["streamhtml/streamed"] == 2
    found = sorted((item["path"], item["id"]) for item in second.items)
    assert found == [("/a", 0), ("/a", 1), ("/b", 0), ("/b", 1)]


class Fetching(Spider):
    """Gets its rows from a stream that it downloads itself."""

    name = "fetching"

    async def start(self):
        yield Request(self.site.url("/index"))

    async def parse(self, response):
        request = Request(self.site.url("/offers"), meta=STREAM)
        async for offer in each_row(await self.crawler.engine.download_async(request)):
            yield offer


@pytest.mark.parametrize("is_endless", [False, True])
@crawling
async def test_a_pause_loses_nothing_of_a_direct_download(serve, tmp_path, monkeypatch, is_endless):
    monkeypatch.setattr(closing, "_GRACE_SECONDS", 0 if is_endless else 20)
    finite = Reply(chunks_of(table(200), 99))
    routes = {"/index": b"<p>", "/offers": Endless() if is_endless else finite}
    site = serve(routes, bytes_per_second=20_000)
    settings = {**STREAMING, "JOBDIR": str(tmp_path / "job")}
    first = await crawl(Fetching, {**settings, "CLOSESPIDER_ITEMCOUNT": 20}, site=site)
    routes["/offers"] = table(200)
    second = await crawl(Fetching, settings, site=site)
    assert first.stats["finish_reason"] == "closespider_itemcount"
    assert len((second if is_endless else first).items) == 200
    assert len(second.responses) == 2 * is_endless


class Pausing(Resumable):
    """Asks for a pause after its first row, and leaves in meta what cannot be stored."""

    async def parse(self, response):
        response.meta["function"] = lambda: None
        async for offer in each_row(response):
            yield offer
            if self.paths and offer["id"] == 0:
                self.closing = asyncio.ensure_future(self.crawler.engine.close_spider_async())
                await asyncio.sleep(0.01)


@pytest.mark.parametrize("fault", ["drop", "stall"])
@crawling
async def test_a_pause_puts_a_broken_stream_back_and_spends_no_retry(serve, tmp_path, fault):
    site = serve({"/": lambda visit: faulty(table(5), len(table(2)), fault, chunked=True)})
    settings = {**STREAMING, "JOBDIR": str(tmp_path / "job"), "CONCURRENT_ITEMS": 1}
    first = await crawl(Pausing, settings, site=site, paths=["/"])
    assert (first.errors, len(site.visits)) == ([], 1)
    site.routes["/"] = table(5)
    assert (await crawl(Pausing, settings, site=site, paths=[])).items == offers(5)


@crawling
async def test_a_pause_puts_back_only_the_stream_that_is_still_held(serve, tmp_path, monkeypatch):
    class Slow(Resumable):
        async def parse(self, response):
            if response.url.endswith("/slow"):
                await until(lambda: len(site.visits) == 2)
                self.closing = asyncio.ensure_future(self.crawler.engine.close_spider_async())
                await asyncio.sleep(0.3)
            async for item in super().parse(response):
                yield item

    monkeypatch.setattr(closing, "_GRACE_SECONDS", 0)
    held = Gated(b"<title>")
    site = serve({"/slow": table(1), "/held": held.reply})
    settings = {**STREAMING, "JOBDIR": str(tmp_path / "job"), "CONCURRENT_REQUESTS_PER_DOMAIN": 2}
    first = await crawl(Slow, settings, site=site, paths=["/slow", "/held"])
    held.gate.set()
    site.routes["/held"] = table(1)
    second = await crawl(Resumable, settings, site=site, paths=[])
    assert [item["path"] for item in first.items + second.items] == ["/slow", "/held"]


@crawling
async def test_a_stream_that_a_middleware_fetched_belongs_to_the_callback(serve):
    class Mirror:
        @classmethod
        def from_crawler(cls, crawler):
            cls.crawler = crawler
            return cls()

        async def process_request(self, request):
            if request.url == site.url():
                mirrored = request.replace(url=site.url("/mirror"))
                return await self.crawler.engine.download_async(mirrored)
            return None

    site = serve({"/mirror": Reply(chunks_of(table(200), 99))}, bytes_per_second=20_000)
    result = await stream(site.url(), settings={"DOWNLOADER_MIDDLEWARES": {Mirror: 500}})
    assert (result.items, result.errors) == (offers(200), [])


SPIDER = """
import scrapy
from tests.support.streaming import STREAM, each_row

class Offers(scrapy.Spider):
    name = "offers"

    async def start(self):
        for url in self.urls.split():
            yield scrapy.Request(url, meta=STREAM, dont_filter=True)

    async def parse(self, response):
        async for offer in each_row(response):
            yield {"class": type(response).__name__}
            if offer["id"] == 2:
                break
"""


@pytest.mark.parametrize("reactor", ["twisted.internet.selectreactor.SelectReactor", None])
def test_with_another_reactor_it_streams_and_with_none_it_buffers(serve, tmp_path, reactor):
    if not reactor and scrapy.version_info < (2, 19):
        pytest.skip("needs the aiohttp handler of Scrapy 2.19")
    (tmp_path / "offers.py").write_text(SPIDER)
    page = Endless() if reactor else table(9)
    urls = " ".join(serve({"/": page}, tls=tls).url() for tls in (False, True))
    settings = {
        **STREAMING,
        "ADDONS": json.dumps({"scrapy_streamhtml.Addon": 500}),
        "CONCURRENT_REQUESTS_PER_DOMAIN": 1,
        **({"TWISTED_REACTOR": reactor} if reactor else {"TWISTED_REACTOR_ENABLED": False}),
    }
    arguments = ("runspider", "offers.py", "-a", f"urls={urls}", "--output=-:jsonl")
    output = finish(start_scrapy(*arguments, cwd=tmp_path, settings=settings))
    expected = {"class": "StreamedResponse" if reactor else "StreamHtmlResponse"}
    assert list(map(json.loads, output.splitlines())) == [expected] * 6
