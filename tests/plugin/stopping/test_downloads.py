import gc
import gzip
import threading
import weakref
from itertools import chain, repeat

import pytest
from scrapy import Request, Spider
from scrapy.exceptions import IgnoreRequest
from scrapy.http import HtmlResponse

from corpus import generate_feed, generate_page
from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse
from scrapy_streamhtml._compat.decompressors import zstd
from scrapy_streamhtml._compat.versions import DownloadCancelledError
from scrapy_streamhtml._stopping.download import Download
from streamhtml import BudgetExceeded, InputTooLarge, TokenTooLarge
from tests.support.crawl import crawl, crawling, fetch
from tests.support.stopping import HEAD, PAGE, PARTIAL, STOP_AT_HEAD, chunks_of, coded, is_installed

SMALL_PAGE = HEAD + b"<body>" + b"<p>text" * 3000
NO_DRAIN = {"STREAMHTML_DRAIN_BYTES": 0}


async def fetch_head(*targets, **settings):
    return await fetch(*targets, settings=settings, meta=STOP_AT_HEAD)


@pytest.mark.parametrize("codings", [None, "gzip", "deflate", "br", "zstd", "GZIP, zstd, br"])
@crawling
async def test_a_download_stops_and_the_callback_gets_exactly_the_head(serve, codings):
    reply = coded(PAGE, codings)
    result = await fetch_head(serve({"/": reply}).url(), **NO_DRAIN)
    response = result.response
    assert (type(response), response.body) == (StreamHtmlResponse, HEAD)
    assert {PARTIAL, "download_stopped"} == set(response.flags)
    assert b"Content-Encoding" not in response.headers
    assert result.stats["streamhtml/stopped"] == result.stats["streamhtml/partial_responses"] == 1
    assert 0 < result.stats["streamhtml/bytes_saved"] < len(reply.body)
    assert "downloader/exception_count" not in result.stats


@pytest.mark.skipif(not is_installed("zstd"), reason="the package for zstd is not installed")
@crawling
async def test_the_stop_waits_for_no_byte_after_a_flushed_head(serve):
    answered = threading.Event()

    def head_and_silence():
        yield zstd.ZstdCompressor().compress(HEAD, zstd.ZstdCompressor.FLUSH_BLOCK)
        answered.wait()

    site = serve({"/": Reply(head_and_silence(), headers={"Content-Encoding": "zstd"})})
    result = await fetch_head(site.url(), **NO_DRAIN)
    answered.set()
    assert result.response.body == HEAD


@crawling
async def test_an_endless_page_is_stopped(serve):
    result = await fetch_head(serve({"/": Reply(generate_feed())}).url())
    assert result.response.text.endswith("<title>All products</title></head>")
    assert result.stats["streamhtml/stopped"] == 1


@pytest.mark.parametrize(
    "body", [SMALL_PAGE, chunks_of(SMALL_PAGE, 999)], ids=["length", "chunked"]
)
@crawling
async def test_a_short_remainder_is_read_to_keep_the_connection(serve, body):
    site = serve({"/": Reply(body)})
    result = await fetch_head(site.url("/?1"), site.url("/?2"))
    assert [(each.body, each.flags) for each in result.responses] == [(HEAD, [PARTIAL])] * 2
    assert len({visit.port for visit in site.visits}) == 1
    assert "streamhtml/stopped" not in result.stats


@crawling
async def test_a_file_is_cut_at_the_same_place(tmp_path):
    (tmp_path / "page.html").write_bytes(PAGE)
    result = await fetch_head((tmp_path / "page.html").as_uri())
    assert (result.response.body, result.response.flags) == (HEAD, [PARTIAL])


@crawling
async def test_a_head_that_never_ends_gives_the_whole_page_unflagged(serve):
    page = b"<head><script>" + b"x" * 300_000
    result = await fetch_head(serve({"/": page}).url())
    assert (result.response.body, result.response.flags) == (page, [])


@crawling
async def test_what_is_not_html_is_left_whole(serve):
    result = await fetch_head(serve({"/": coded(PAGE, "gzip", content_type="text/plain")}).url())
    assert (result.response.body, result.response.flags) == (PAGE, [])


@crawling
async def test_html_that_only_its_body_gives_away_is_finished_and_cut(serve):
    result = await fetch_head(serve({"/": Reply(PAGE, content_type=None)}).url())
    assert (result.response.body, result.response.flags) == (HEAD, [PARTIAL])


@crawling
async def test_damage_that_scrapy_forgives_loses_nothing(serve):
    damaged = gzip.compress(b"<title>a</title></head><p>")[:-8] + bytes(8)
    result = await fetch_head(
        serve({"/": Reply(damaged, headers={"Content-Encoding": "gzip"})}).url()
    )
    assert result.response.body == b"<title>a</title></head>"


@crawling
async def test_without_the_compression_middleware_nothing_is_offered_or_decoded(serve):
    site = serve({"/": coded(PAGE, "gzip")})
    result = await fetch_head(site.url(), COMPRESSION_ENABLED=False)
    assert gzip.decompress(result.response.body) == PAGE
    assert site.visits[0].headers["Accept-Encoding"] is None


@pytest.mark.parametrize(
    ("encoding", "head", "stops"),
    [
        ("utf-8", "<title>Привет</title></head>", True),
        ("utf-16-le", "\ufeff<title>Привет</title></head>", True),
        ("iso2022_jp", "<meta charset=iso-2022-jp><title>Привет</title></head>", True),
        ("cp1251", "<title>Привет</title></head>", False),
    ],
)
@crawling
async def test_a_page_without_a_charset_header_keeps_its_text(serve, encoding, head, stops):
    page = (head + "<p>Как ваши дела сегодня вечером?" * 9000).encode(encoding)
    result = await fetch_head(serve({"/": Reply(page, content_type="text/html")}).url())
    stock = HtmlResponse("data:,", body=page)
    assert result.response.text == stock.text[: len(head.lstrip("\ufeff"))]
    assert result.response.encoding == stock.encoding
    assert ("download_stopped" in result.response.flags) == stops


@crawling
async def test_redirects_retries_and_a_meta_refresh_are_followed(serve):
    other = generate_page(300_000, seed=1)
    attempts = iter([Reply(other, status=503), coded(PAGE, "br")])
    refresh = b"<meta http-equiv=refresh content='0; url=/flaky'>" + other
    routes = {
        "/": Reply(other, status=302, headers={"Location": "/refresh"}),
        "/refresh": coded(refresh, "zstd"),
        "/flaky": lambda visit: next(attempts),
    }
    site = serve(routes)
    result = await fetch_head(site.url(), **NO_DRAIN)
    assert (result.response.url, result.response.body) == (site.url("/flaky"), HEAD)
    assert not {"download_maxsize", "dont_cache", "_dont_cache"} & set(result.response.meta)


@pytest.mark.parametrize("codings", [None, "gzip", "br"])
@pytest.mark.parametrize("drain", [0, 10**7])
@crawling
async def test_a_page_above_download_maxsize_still_gives_its_head(serve, codings, drain):
    url = serve({"/": coded(PAGE, codings)}).url()
    result = await fetch_head(url, DOWNLOAD_MAXSIZE=len(HEAD), STREAMHTML_DRAIN_BYTES=drain)
    assert result.response.body == HEAD
    assert result.stats["streamhtml/stopped"] == 1


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(PAGE), DownloadCancelledError),
        (Reply(chain([b"<script>"], repeat(b"x" * 999))), DownloadCancelledError),
        (Reply(PAGE, content_type="image/png"), DownloadCancelledError),
        (Reply(repeat(b"x" * 999), content_type="image/png"), DownloadCancelledError),
        (coded(b"<script>" + bytes(5_000_000), "gzip"), IgnoreRequest),
    ],
    ids=["long head", "endless head", "long image", "endless image", "bomb"],
)
@crawling
async def test_download_maxsize_holds_for_what_is_read(serve, reply, error):
    meta = {**STOP_AT_HEAD, "download_maxsize": len(HEAD) - 1}
    result = await fetch(serve({"/": reply}).url(), meta=meta)
    assert type(result.error) is error
    assert "DOWNLOAD_MAXSIZE" in str(result.error)


@crawling
async def test_a_requests_own_maxsize_is_put_back(serve):
    meta = {**STOP_AT_HEAD, "download_maxsize": 100_000}
    result = await fetch(serve({"/": PAGE}).url(), meta=meta)
    assert result.response.meta["download_maxsize"] == 100_000


@pytest.mark.parametrize(
    ("settings", "error"),
    [
        ({"STREAMHTML_MAX_TOKEN": 100}, TokenTooLarge),
        ({"STREAMHTML_MAX_INPUT": 1000}, InputTooLarge),
    ],
)
@crawling
async def test_a_limit_reaches_the_errback_and_the_crawl_goes_on(serve, settings, error):
    site = serve({"/": coded(PAGE, "gzip"), "/next": b"<head></head><p>"})
    result = await fetch_head(site.url(), site.url("/next"), **settings)
    assert list(map(type, result.errors)) == [error]
    assert [response.body for response in result.responses] == [b"<head></head>"]


@crawling
async def test_the_budget_holds_during_a_download(serve):
    site = serve({"/": Reply(repeat(b"<meta>" * 9999))})
    assert type((await fetch_head(site.url(), STREAMHTML_BUDGET=0.001)).error) is BudgetExceeded


@crawling
async def test_no_state_outlives_its_request_whatever_the_outcome(serve, monkeypatch):
    downloads = []
    original = Download.__init__

    def remember(download, **options):
        downloads.append(weakref.ref(download))
        original(download, **options)

    def broken_off():
        yield b"<head>"
        raise OSError

    monkeypatch.setattr(Download, "__init__", remember)
    routes = {
        "/stopped": PAGE,
        "/drained": SMALL_PAGE,
        "/moved": Reply(PAGE, status=301, headers={"Location": "/stopped?again"}),
        "/limit": b"<meta " + b"x" * 9999,
        "/lost": Reply(broken_off()),
    }
    site = serve(routes)
    result = await fetch_head(
        *map(site.url, routes), STREAMHTML_MAX_TOKEN=5000, RETRY_ENABLED=False
    )
    assert (len(result.responses), len(result.errors), len(downloads)) == (3, 2, 6)
    gc.collect()
    assert [download() for download in downloads] == [None] * 6


@crawling
async def test_two_downloads_of_one_request_object_are_not_mixed_up(serve):
    site = serve({"/": Reply(chunks_of(SMALL_PAGE, 5000))}, bytes_per_second=500_000)

    class Twice(Spider):
        name = "twice"

        async def start(self):
            request = Request(site.url(), meta=STOP_AT_HEAD, dont_filter=True)
            yield request
            yield request

        def parse(self, response):
            pass

    result = await crawl(Twice, {"CONCURRENT_REQUESTS_PER_DOMAIN": 2})
    # Scrapy itself fails whichever of them ends last.
    assert result.responses[0].body == HEAD
    assert "download_maxsize" not in result.responses[0].meta


@pytest.mark.parametrize("size", [1e6, float("inf")])
@crawling
async def test_download_maxsize_may_be_a_float_as_in_scrapy(serve, size):
    url = serve({"/": coded(PAGE, "gzip")}).url()
    result = await fetch(url, meta={**STOP_AT_HEAD, "download_maxsize": size})
    assert result.response.body == HEAD


class Recoder:
    def process_response(self, request, response):
        return response.replace(body=response.text, encoding="utf-8")


class Relabeller:
    def process_response(self, request, response):
        return response.replace(encoding="cp1251")


@pytest.mark.parametrize(("middleware", "label"), [(Recoder, "cp1251"), (Relabeller, "latin1")])
@crawling
async def test_the_encoding_that_an_earlier_middleware_sets_is_kept(serve, middleware, label):
    body = "<title>Чай</title></head><p>".encode("cp1251")
    url = serve({"/": Reply(body, content_type=f"text/html; charset={label}")}).url()
    settings = {"DOWNLOADER_MIDDLEWARES": {middleware: 588}}
    result = await fetch(url, meta=STOP_AT_HEAD, settings=settings)
    assert result.response.text == "<title>Чай</title></head>"
