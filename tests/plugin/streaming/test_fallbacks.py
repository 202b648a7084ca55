"""Where a request cannot stream, the same callback reads a buffered body, and a stat says why."""

import pickle

import pytest
from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.http import HtmlResponse, JsonResponse, Response
from scrapy.settings import Settings

from corpus.server import Reply
from scrapy_streamhtml import Addon, StreamHtmlResponse
from scrapy_streamhtml._compat import parts
from streamhtml import Rewriter
from tests.support.crawl import crawling
from tests.support.stopping import HEAD, PAGE, STOP_AT_HEAD, coded
from tests.support.streaming import (
    STREAM,
    STREAMING,
    answer_with,
    fallbacks,
    offers,
    raw_reply,
    stream,
    table,
    whole_body,
)


class PluginResponse(HtmlResponse):
    pass


class PluginHandler(HTTP11DownloadHandler):
    async def download_request(self, request):
        response = await super().download_request(request)
        return response.replace(cls=PluginResponse)


CAUSES = {
    "setting": ({"STREAMHTML_STREAMING": False}, {}),
    "handler": ({"DOWNLOAD_HANDLERS": dict.fromkeys(["http", "https"], PluginHandler)}, {}),
    "rewriter": ({}, {"streamhtml_rewriter": Rewriter()}),
    "stop_after": ({}, {"streamhtml_stop_after": "table"}),
    "status": ({"HTTPERROR_ALLOW_ALL": True}, {}),
    "self_check": ({}, {}),
}


@pytest.mark.parametrize("reason", CAUSES)
@crawling
async def test_the_same_callback_gets_the_same_rows(serve, reason, caplog, monkeypatch):
    monkeypatch.setattr(parts.STREAMING, "works", reason != "self_check")
    settings, meta = CAUSES[reason]
    routes = {"/": Reply(table(3), status=404 if reason == "status" else 200)}
    urls = [serve(routes, tls=tls).url() for tls in (False, True)]
    with caplog.at_level("INFO"):
        result = await stream(*urls, settings=settings, meta=meta)
    assert sorted(result.items, key=str) == sorted(offers(3) * 2, key=str)
    assert fallbacks(result) == {reason: 2}
    assert caplog.text.count("buffered instead of streamed") == 1
    assert "streamhtml/streamed" not in result.stats
    assert result.stats["streamhtml/queried"] == 2


@crawling
async def test_a_buffered_body_of_any_type_has_chunks_and_keeps_its_class(host):
    routes = {
        "/json": coded(b"[1]", "gzip", content_type="application/json"),
        "/image": Reply(b"\0\1\2", content_type="image/png"),
    }
    settings = {"STREAMHTML_STREAMING": False}
    result = await stream(*map(host(routes).url, routes), read=whole_body, settings=settings)
    assert sorted(item["body"] for item in result.items) == [b"\0\1\2", b"[1]"]
    stored = (
        pickle.dumps(each.replace(request=None, certificate=None)) for each in result.responses
    )
    assert {type(pickle.loads(each)) for each in stored} == {JsonResponse, Response}


@crawling
async def test_a_rewriter_does_not_keep_other_types_from_streaming(host):
    site = host({"/": coded(b"[1]", "gzip", content_type="application/json")})
    result = await stream(site.url(), read=whole_body, meta={"streamhtml_rewriter": Rewriter()})
    assert (result.items, fallbacks(result)) == ([{"body": b"[1]"}], {})


@pytest.mark.parametrize(
    ("method", "answer", "body", "reason"),
    [
        ("HEAD", raw_reply(b"", "Content-Length: 500", "Content-Encoding: gzip"), b"", "no_body"),
        ("GET", raw_reply(b"", status="204 No Content"), b"", "no_body"),
        ("GET", raw_reply(b"?", "Content-Length: 1", "Content-Encoding: lzw"), b"?", "coding"),
    ],
    ids=["HEAD", "204", "unknown coding"],
)
@crawling
async def test_responses_with_nothing_to_stream(host, method, answer, body, reason):
    request = Request(answer_with(host({}), answer).url(), method=method, meta=STREAM)
    result = await stream(request, read=whole_body)
    assert (result.items, fallbacks(result)) == ([{"body": body}], {reason: 1})


@crawling
async def test_other_requests_are_downloaded_as_before(host):
    site = host({"/": coded(PAGE, "gzip")})
    result = await stream(
        Request(site.url(), meta=STOP_AT_HEAD),
        Request(site.url(), meta={"streamhtml_stream": False}),
        Request(site.url("/?stock"), meta={**STREAM, "streamhtml": False}),
        read=lambda response: None,
        settings={"DOWNLOAD_MAXSIZE": len(PAGE)},
    )
    assert {(type(each), each.body) for each in result.responses} == {
        (StreamHtmlResponse, HEAD),
        (StreamHtmlResponse, PAGE),
        (HtmlResponse, PAGE),
    }
    assert (result.stats["streamhtml/stopped"], fallbacks(result)) == (1, {})


def test_the_addon_leaves_another_handler_in_place():
    http2 = "scrapy.core.downloader.handlers.http2.H2DownloadHandler"
    settings = Settings({**STREAMING, "DOWNLOAD_HANDLERS": {"https": http2}})
    Addon().update_settings(settings)
    handlers = settings.getwithbase("DOWNLOAD_HANDLERS")
    assert handlers["https"] == http2
    assert handlers["http"].endswith("handler.DownloadHandler")


@crawling
async def test_a_wrong_meta_value_fails_before_the_download(serve):
    site = serve({"/": table(1)})
    [item] = (await stream(site.url(), meta={"streamhtml_stream": "rows"})).items
    assert "streamhtml_stream cannot be 'rows'" in str(item["failure"])
    assert site.visits == []
