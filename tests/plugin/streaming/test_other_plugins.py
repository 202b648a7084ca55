"""Streams and stops beside middlewares that measure, wrap or collect a response."""

import json
from unittest.mock import patch

import pytest
import scrapy
from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import HtmlResponse
from w3lib.url import canonicalize_url

from corpus.server import Reply
from tests.support.crawl import crawling, fetch
from tests.support.faults import faulty
from tests.support.proxy import proxy_for
from tests.support.stopping import stop_after
from tests.support.streaming import STREAM, fallbacks, in_turn, offers, stream, table

# Both plugins still take the `spider` argument.
pytestmark = pytest.mark.filterwarnings("ignore::scrapy.exceptions.ScrapyDeprecationWarning")


@crawling
async def test_rotating_proxies_takes_a_stream_for_no_ban_and_a_break_for_one(serve):
    pytest.importorskip("rotating_proxies")
    page = table(5)
    site = serve({"/": in_turn(faulty(page, 99, "drop", chunked=True), Reply([page]))}, tls=True)
    proxies = [proxy_for(site, serve) for _ in range(2)]
    settings = {
        "ROTATING_PROXY_LIST": [each.url("") for each in proxies],
        "DOWNLOADER_MIDDLEWARES": {
            "rotating_proxies.middlewares.RotatingProxyMiddleware": 610,
            "rotating_proxies.middlewares.BanDetectionMiddleware": 620,
        },
    }
    result = await stream(site.url(), settings=settings)
    assert (result.items, result.errors) == (offers(5), [])
    assert [each.visits for each in proxies] == [[b"CONNECT"]] * 2
    assert "bans/empty" not in result.stats


@crawling
async def test_a_middleware_may_measure_the_body_but_not_read_it(serve, tmp_path):
    lengths = []

    class Archive:
        def process_response(self, request, response):
            lengths.append(len(response.body))
            (tmp_path / "page").write_bytes(response.body)

    site = serve({"/": table(2)})
    result = await stream(site.url(), settings={"DOWNLOADER_MIDDLEWARES": {Archive: 600}})
    assert lengths == [len(table(2))]
    assert isinstance(result.items[0]["failure"], NotSupported | TypeError)


def through_splash(serve, endpoint, reply, meta):
    """The settings and the request. Its page is never asked for, since Splash would fetch that."""
    # scrapy-splash 0.11 imports a name that Scrapy no longer passes on from w3lib.
    with patch.object(scrapy.utils.url, "canonicalize_url", canonicalize_url, create=True):
        pytest.importorskip("scrapy_splash")
    splash = serve({f"/{endpoint}": reply})
    middlewares = {
        "scrapy_splash.SplashCookiesMiddleware": 723,
        "scrapy_splash.SplashMiddleware": 725,
        "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware": 810,
    }
    options = {"endpoint": endpoint, "slot_policy": "scrapy_default"}
    request = Request(splash.url("/page"), meta={**meta, "splash": options})
    return {"SPLASH_URL": splash.url(), "DOWNLOADER_MIDDLEWARES": middlewares}, request


WRAPPED = Reply(json.dumps({"html": table(3).decode()}).encode(), content_type="application/json")


@pytest.mark.parametrize(
    ("endpoint", "reply"), [("render.html", Reply(table(3))), ("execute", WRAPPED)]
)
@crawling
async def test_splash_gets_the_buffered_fallback(serve, endpoint, reply):
    settings, request = through_splash(serve, endpoint, reply, STREAM)
    result = await stream(request, settings=settings)
    assert (result.items, fallbacks(result)) == (offers(3), {"class": 1})


@crawling
async def test_metadata_leaves_splashs_answer_whole(serve):
    settings, request = through_splash(serve, "execute", WRAPPED, stop_after(":metadata"))
    assert (await fetch(request, settings=settings)).response.css("title::text").get() == "Offers"


@pytest.mark.parametrize("content_type", ["application/json", "application/vnd.api+json; v=1"])
@crawling
async def test_metadata_leaves_any_json_whole(serve, content_type):
    site = serve({"/": Reply(WRAPPED.body, content_type=content_type)})
    assert (await fetch(site.url(), meta=stop_after(":metadata"))).response.body == WRAPPED.body


@pytest.mark.parametrize("priority", [100, 800])
@crawling
async def test_a_middleware_that_changes_the_class_gets_a_buffered_body(serve, priority):
    class Labelled(HtmlResponse):
        def __init__(self, *arguments, label=None, **options):
            super().__init__(*arguments, **options)
            self.label = label

    class Middleware:
        def process_response(self, request, response):
            return response.replace(cls=Labelled, label="tea").replace(status=201)

    settings = {"DOWNLOADER_MIDDLEWARES": {Middleware: priority}}
    result = await stream(serve({"/": table(3)}).url(), settings=settings)
    assert (result.items, fallbacks(result)) == (offers(3), {"class": 1})
    assert isinstance(result.response, Labelled)
    assert (result.response.label, result.response.status) == ("tea", 201)
    assert "streamhtml/streamed" not in result.stats


@pytest.mark.skipif(scrapy.version_info >= (2, 16), reason="Scrapy refuses such a middleware")
@crawling
async def test_a_spider_middleware_that_collects_the_output_counts_as_buffering(serve):
    class Middleware:
        def process_spider_output(self, response, result):
            yield from result

    settings = {"SPIDER_MIDDLEWARES": {Middleware: 100}}
    result = await stream(serve({"/": table(3)}).url(), settings=settings)
    assert (result.items, fallbacks(result)) == (offers(3), {"spider_middleware": 1})
