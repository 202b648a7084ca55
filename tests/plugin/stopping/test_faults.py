"""What the rest of Scrapy sees of a stop request when the network, a limit or a cache steps in."""

import pytest
from scrapy import Request
from scrapy.exceptions import IgnoreRequest
from scrapy.http import Response

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlMiddleware, StreamHtmlResponse
from scrapy_streamhtml._compat.versions import DownloadCancelledError
from streamhtml import TokenTooLarge
from tests.support.crawl import STOCK, crawling, fetch
from tests.support.faults import faulty, witnesses
from tests.support.stopping import HEAD, PAGE, PARTIAL, STOP_AT_HEAD, coded, stop_after

SMALL_PAGE = HEAD + b"<body>" + b"<p>text" * 3000
RFC2616 = "scrapy.extensions.httpcache.RFC2616Policy"


def ours_at(priority, others=None):
    return {"DOWNLOADER_MIDDLEWARES": {StreamHtmlMiddleware: priority, **(others or {})}}


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize("fault", ["drop", "stall"])
@crawling
async def test_a_fault_after_the_cut_loses_nothing(serve, fault, chunked):
    site = serve({"/": faulty(SMALL_PAGE, len(HEAD) + 9, fault, chunked=chunked, status=404)})
    meta = {**STOP_AT_HEAD, "handle_httpstatus_all": True}
    result = await fetch(site.url(), meta=meta, settings={"DOWNLOAD_TIMEOUT": 0.9})
    response = result.response
    assert (response.status, response.body, len(site.visits)) == (404, HEAD, 1)
    assert set(response.flags) - {"download_stopped"} == {PARTIAL}
    assert "downloader/exception_count" not in result.stats


@pytest.mark.parametrize("priority", [585, 950])
@pytest.mark.parametrize("codings", ["gzip", "br", "deflate, gzip"])
@crawling
async def test_a_304_that_repeats_the_coding_keeps_the_cached_cut(
    serve, tmp_path, codings, priority
):
    body = coded(SMALL_PAGE, codings).body

    def reply(visit):
        headers = {"ETag": '"1"', "Cache-Control": "max-age=0", "Content-Encoding": codings}
        if visit.headers["If-None-Match"]:
            return Reply(b"", status=304, headers=headers)
        return Reply(body, headers=headers)

    url = serve({"/": reply}).url()
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path, "HTTPCACHE_POLICY": RFC2616}
    requests = [Request(url, meta=STOP_AT_HEAD, dont_filter=True) for _ in range(3)]
    result = await fetch(*requests, settings=cache | ours_at(priority))
    assert [(each.body, PARTIAL in each.flags) for each in result.responses] == [(HEAD, True)] * 3
    assert result.stats["httpcache/revalidate"] == 2


@pytest.mark.parametrize("priority", [585, 950])
@pytest.mark.parametrize("codings", [None, "gzip"])
@crawling
async def test_response_bytes_counts_what_was_received(serve, codings, priority):
    url = serve({"/": coded(SMALL_PAGE, codings)}).url()
    stock = await fetch(url, settings=STOCK)
    for meta in (STOP_AT_HEAD, {}):
        ours = await fetch(url, meta=meta, settings=ours_at(priority))
        assert ours.stats["downloader/response_bytes"] == stock.stats["downloader/response_bytes"]


@crawling
async def test_the_request_is_the_one_that_scrapy_sends(serve):
    site = serve({"/": SMALL_PAGE})
    await fetch(site.url(), settings=STOCK)
    await fetch(site.url(), meta=STOP_AT_HEAD)
    stock, ours = (visit.headers.items() for visit in site.visits)
    assert ours == stock


@pytest.mark.parametrize(
    ("reply", "settings", "error"),
    [
        (Reply(PAGE), {"DOWNLOAD_MAXSIZE": 100}, DownloadCancelledError),
        (Reply(PAGE, content_type="image/png"), {"DOWNLOAD_MAXSIZE": 100}, DownloadCancelledError),
        (Reply(PAGE), {"STREAMHTML_MAX_TOKEN": 100}, TokenTooLarge),
    ],
    ids=["long head", "long image", "long token"],
)
@crawling
async def test_every_middleware_sees_the_error_itself(serve, reply, settings, error):
    seen = []
    settings = {**settings, "DOWNLOADER_MIDDLEWARES": witnesses(seen)}
    result = await fetch(serve({"/": reply}).url(), meta=STOP_AT_HEAD, settings=settings)
    assert type(result.error) is error
    assert [value for _, _, hook, value in seen if hook == "exception"] == [error] * 4
    counted = [name for name in result.stats if "exception_type_count" in name]
    assert [name.rpartition(".")[2] for name in counted] == [error.__name__]


@crawling
async def test_a_compression_bomb_is_refused_by_scrapys_own_middleware(serve):
    url = serve({"/": coded(b"<script>" + bytes(5_000_000), "gzip")}).url()
    seen = []
    settings = {"DOWNLOAD_MAXSIZE": 100_000, "DOWNLOADER_MIDDLEWARES": witnesses(seen)}
    result = await fetch(url, meta=STOP_AT_HEAD, settings=settings)
    assert type(result.error) is IgnoreRequest
    after = [(priority, hook) for priority, _, hook, _ in seen if hook != "request"]
    assert after == [(999, "response"), (595, "response")]


@crawling
async def test_a_limit_in_the_body_of_a_redirect_does_not_end_it(serve):
    moved = Reply(b"<a " + b"x" * 999, status=302, headers={"Location": "/new"})
    url = serve({"/": moved, "/new": b"</head><p>"}).url()
    result = await fetch(url, meta=STOP_AT_HEAD, settings={"STREAMHTML_MAX_TOKEN": 100})
    assert result.response.body == b"</head>"


@crawling
async def test_a_download_maxsize_of_none_is_no_limit_and_stays(serve):
    meta = {**STOP_AT_HEAD, "download_maxsize": None}
    result = await fetch(serve({"/": PAGE}).url(), meta=meta, settings={"DOWNLOAD_MAXSIZE": 100})
    assert (result.response.body, result.response.meta["download_maxsize"]) == (HEAD, None)


@pytest.mark.parametrize("priority", [585, 950])
@pytest.mark.parametrize("coding", ["identity", "utf-8"])
@crawling
async def test_a_coding_that_scrapy_does_not_know_keeps_the_page_on_the_engine(
    serve, caplog, coding, priority
):
    url = serve({"/": Reply(SMALL_PAGE, headers={"Content-Encoding": coding})}).url()
    result = await fetch(url, meta=STOP_AT_HEAD, settings=ours_at(priority))
    response = result.response
    assert (type(response), response.body) == (StreamHtmlResponse, HEAD)
    assert response.headers["Content-Encoding"] == coding.encode()
    assert result.stats["httpcompression/response_count"] == 1


LATE_METADATA = b"<head></head><body><meta property=og:image content=a.png><h1>"
METADATA = stop_after(":metadata")


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@crawling
async def test_metadata_after_the_head_is_kept_and_is_flagged_in_the_cache(serve, tmp_path, tree):
    url = serve({"/": coded(LATE_METADATA + b"Tea" + PAGE, "gzip")}).url()
    requests = [Request(url, meta=METADATA, dont_filter=True) for _ in range(2)]
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": tmp_path, "STREAMHTML_TREE": tree}
    result = await fetch(*requests, Request(url, meta=STOP_AT_HEAD), settings=settings)
    bodies = [each.body for each in result.responses if PARTIAL in each.flags]
    assert bodies == [LATE_METADATA, LATE_METADATA, b"<head></head>"]
    assert (result.stats["streamhtml/stopped"], result.stats["httpcache/hit"]) == (2, 1)


@pytest.mark.parametrize("codings", [None, "br"])
@crawling
async def test_for_metadata_what_is_not_html_is_abandoned_after_its_headers(serve, caplog, codings):
    reply = coded(PAGE, codings, content_type="application/pdf")
    url = serve({"/": reply}).url()
    result = await fetch(url, meta=METADATA, settings={"DOWNLOAD_MAXSIZE": 100})
    response = result.response
    assert (response.body, set(response.flags)) == (b"", {PARTIAL, "download_stopped"})
    assert response.headers["Content-Type"] == b"application/pdf"
    assert result.stats["streamhtml/bytes_saved"] == len(reply.body)
    assert "did nothing" not in caplog.text


class Pictures:
    def process_request(self, request):
        return Response(request.url, headers={"Content-Type": "image/png"}, body=b"picture")


@crawling
async def test_for_metadata_what_is_not_html_is_empty_without_a_download_too():
    result = await fetch("data:,", meta=METADATA, settings=ours_at(585, {Pictures: 700}))
    assert (result.response.body, result.response.flags) == (b"", [PARTIAL])


@crawling
async def test_for_metadata_a_page_without_a_content_type_is_not_abandoned(serve):
    page = b"<html>" + LATE_METADATA
    result = await fetch(serve({"/": Reply(page + b"Tea", content_type=None)}).url(), meta=METADATA)
    assert result.response.body == page
