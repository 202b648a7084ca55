"""The faster gunzip, against Scrapy's middleware."""

import gzip
import random
import zlib

import pytest
from scrapy import Request
from scrapy.downloadermiddlewares import httpcompression
from scrapy.http import Response
from scrapy.utils.test import get_crawler

from corpus import written_pages
from corpus.server import Reply
from scrapy_streamhtml._compat import compression
from tests.support.crawl import STOCK, crawling, fetch
from tests.support.sanitizer import trials

pytestmark = pytest.mark.skipif(not compression.can_gunzip(), reason="isal is not installed")

PAGE = written_pages()["product"]
STOCK_PATH = "scrapy.downloadermiddlewares.httpcompression.HttpCompressionMiddleware"


def spoiled(rng):
    text = PAGE[: rng.choice([0, 1, 300, len(PAGE)])] * rng.choice([1, 1, 20])
    body = gzip.compress(text, rng.choice([0, 1, 9]))
    at = rng.choice([rng.randrange(len(body)), rng.randrange(10), len(body) - rng.randrange(1, 9)])
    return rng.choice(
        [
            body,
            body + body,
            body + b"\0" * rng.randrange(9),
            body + rng.randbytes(rng.randrange(9)) + body[-8:],
            body[:at],
            body[:at] + bytes([body[at] ^ 1 << rng.randrange(8)]) + body[at + 1 :],
            zlib.compress(text),
            text,
        ]
    )


def test_any_body_gives_scrapys_response_or_error():
    crawler = get_crawler()
    classes = (compression.HttpCompressionMiddleware, httpcompression.HttpCompressionMiddleware)
    ours, stock = (cls.from_crawler(crawler) for cls in classes)

    def outcome(middleware, body, max_size):
        request = Request("http://shop.example/", meta={"download_maxsize": max_size})
        response = Response(request.url, body=body, headers={"Content-Encoding": "gzip"})
        try:
            response = middleware.process_response(request, response)
        except Exception as error:
            return type(error), str(error)
        return type(response), response.body, dict(response.headers)

    rng = random.Random(0)
    for _ in trials(4000):
        case = spoiled(rng), rng.choice([0, None, 299, 300, len(PAGE)])
        assert outcome(ours, *case) == outcome(stock, *case), case


def test_an_ordinary_body_takes_the_fast_way():
    body = gzip.compress(PAGE)
    sizes = (0, len(PAGE), len(PAGE) - 1)
    assert [compression.gunzip_intact(body, size) for size in sizes] == [PAGE, PAGE, None]


class ProjectsOwn(httpcompression.HttpCompressionMiddleware):
    pass


@pytest.mark.parametrize(
    ("middlewares", "expected"),
    [
        ({}, compression.HttpCompressionMiddleware),
        ({STOCK_PATH: 810}, compression.HttpCompressionMiddleware),
        ({STOCK_PATH: None, ProjectsOwn: 590}, ProjectsOwn),
    ],
)
@crawling
async def test_it_takes_the_place_of_scrapys_and_no_other(serve, middlewares, expected):
    url = serve({"/": Reply(gzip.compress(PAGE), headers={"Content-Encoding": "gzip"})}).url()
    settings = {"DOWNLOADER_MIDDLEWARES": middlewares}
    ours, stock = await fetch(url, settings=settings), await fetch(url, settings=settings | STOCK)
    assert ours.response.body == PAGE
    for stat in ("httpcompression/response_bytes", "httpcompression/response_count"):
        assert ours.stats[stat] == stock.stats[stat]
    installed = ours.crawler.engine.downloader.middleware.middlewares
    base = httpcompression.HttpCompressionMiddleware
    assert [type(each) for each in installed if isinstance(each, base)] == [expected]
