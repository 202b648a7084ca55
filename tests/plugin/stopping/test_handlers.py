import json

import pytest
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from twisted.internet import reactor, ssl
from twisted.web import resource, server, static

from corpus.tls import key_and_certificate
from scrapy_streamhtml._compat.versions import DownloadCancelledError
from tests.support.crawl import crawling, fetch, finish, start_scrapy
from tests.support.stopping import HEAD, PAGE, PARTIAL, STOP_AT_HEAD, coded, using

ADDON = {"ADDONS": json.dumps({"scrapy_streamhtml.Addon": 500})}


@pytest.mark.parametrize("tls", [False, True])
@pytest.mark.parametrize("handler", ["http11", "aiohttp", "httpx"])
@crawling
async def test_each_http11_handler_stops_and_reports_limits(serve, handler, tls):
    routes = {
        "/plain": PAGE,
        "/gzip": coded(PAGE, "gzip"),
        "/long": b"<script>" + PAGE[-9:] * 10**5,
    }
    settings = {"DOWNLOAD_HANDLERS": using(handler), "DOWNLOAD_MAXSIZE": 100_000}
    site = serve(routes, tls=tls, bytes_per_second=20e6)
    result = await fetch(*map(site.url, routes), settings=settings, meta=STOP_AT_HEAD)
    assert [response.body for response in result.responses] == [HEAD, HEAD]
    assert result.stats["streamhtml/stopped"] == 2
    assert list(map(type, result.errors)) == [DownloadCancelledError]


@pytest.mark.parametrize("handler", ["http2", "httpx"])
@crawling
async def test_over_http2_downloads_are_finished_and_then_cut(handler, caplog):
    pytest.importorskip("h2")
    settings = {"DOWNLOAD_HANDLERS": using(handler), "HTTPX_HTTP2_ENABLED": True}
    root = resource.Resource()
    root.putChild(b"", static.Data(PAGE[:300_000], "text/html"))
    identity = ssl.PrivateCertificate.loadPEM(key_and_certificate())
    port = reactor.listenSSL(0, server.Site(root), identity.options(), interface="127.0.0.1")
    try:
        urls = [f"https://127.0.0.1:{port.getHost().port}/?{number}" for number in range(10)]
        result = await fetch(*urls, settings=settings, meta=STOP_AT_HEAD)
    finally:
        await port.stopListening()
    assert [(each.body, each.flags) for each in result.responses] == [(HEAD, [PARTIAL])] * 10
    assert {each.protocol for each in result.responses} <= {"h2", "HTTP/2"}
    assert caplog.text.count("over HTTP/2") == 1


class SilentHandler(HTTP11DownloadHandler):
    """Like a browser's handler, it sends no signal about the request that it was given."""

    async def download_request(self, request):
        return await super().download_request(request.copy())


@crawling
async def test_a_handler_without_signals_gives_the_same_cut_and_keeps_its_limit(serve):
    site = serve({"/": coded(PAGE, "gzip"), "/long": PAGE * 2})
    settings = {"DOWNLOAD_HANDLERS": {"http": SilentHandler}, "DOWNLOAD_MAXSIZE": len(PAGE)}
    result = await fetch(site.url(), site.url("/long"), settings=settings, meta=STOP_AT_HEAD)
    assert [(each.body, each.flags) for each in result.responses] == [(HEAD, [PARTIAL])]
    assert list(map(type, result.errors)) == [DownloadCancelledError]


SPIDER = """
import scrapy

class Sizes(scrapy.Spider):
    name = "sizes"

    def parse(self, response):
        yield {"seen": f"{type(response).__name__} {len(response.body)} {sorted(response.flags)}"}
"""
SEEN = f"StreamHtmlResponse {len(HEAD)} ['download_stopped', 'streamhtml_partial']"


@pytest.mark.parametrize("handler", [None, "aiohttp", "httpx"])
def test_scrapy_shell_stops_early_with_and_without_the_reactor(serve, tmp_path, handler):
    settings = dict(ADDON)
    if handler:
        settings |= {"TWISTED_REACTOR_ENABLED": 0, "DOWNLOAD_HANDLERS": json.dumps(using(handler))}
    code = (
        f"fetch({serve({'/': PAGE}).url()!r}, meta={STOP_AT_HEAD}) or print("
        "type(response).__name__, len(response.body), sorted(response.flags))"
    )
    assert SEEN in finish(start_scrapy("shell", "-c", code, cwd=tmp_path, settings=settings))


def test_scrapy_parse_stops_early(serve, tmp_path):
    (tmp_path / "sizes.py").write_text(SPIDER)
    (tmp_path / "settings.py").write_text("SPIDER_MODULES = ['sizes']")
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = settings")
    arguments = ["--spider=sizes", f"--meta={json.dumps(STOP_AT_HEAD)}", "-o", "items.json"]
    url = serve({"/": PAGE}).url()
    finish(start_scrapy("parse", *arguments, url, cwd=tmp_path, settings=ADDON))
    assert json.loads((tmp_path / "items.json").read_text()) == [{"seen": SEEN}]
