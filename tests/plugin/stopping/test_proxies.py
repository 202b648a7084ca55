"""A stop ends the download for whoever is billed for it, by the bytes that a proxy counts."""

import threading

import pytest
from scrapy import signals
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.exceptions import StopDownload

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlMiddleware
from scrapy_streamhtml._compat.versions import DownloadCancelledError
from tests.support.crawl import crawling, fetch
from tests.support.proxy import proxy_for
from tests.support.stopping import HEAD, PAGE, STOP_AT_HEAD, stop_after, using
from tests.support.streaming import until

LONG_PAGE = PAGE * 4


class Subclass(HTTP11DownloadHandler):
    pass


class Wrapper:
    """Other plugins' handlers leave most requests to an instance of Scrapy's."""

    lazy = False

    def __init__(self, inner):
        self.close = inner.close
        self._inner = inner

    @classmethod
    def from_crawler(cls, crawler):
        return cls(HTTP11DownloadHandler.from_crawler(crawler))

    async def download_request(self, request):
        return await self._inner.download_request(request)


def settings_for(handler):
    if handler == "no add-on":
        return {"ADDONS": {}, "DOWNLOADER_MIDDLEWARES": {StreamHtmlMiddleware: 585}}
    if isinstance(handler, type):
        return {"DOWNLOAD_HANDLERS": dict.fromkeys(["http", "https"], handler)}
    return {"DOWNLOAD_HANDLERS": using(handler)}


@pytest.mark.parametrize("tls", [False, True], ids=["direct", "tunnelled"])
@pytest.mark.parametrize("handler", ["http11", "aiohttp", "httpx", "no add-on", Subclass, Wrapper])
@crawling
async def test_every_way_to_stop_closes_the_connection(serve, handler, tls):
    routes = {
        "/page": LONG_PAGE,
        "/video": Reply(LONG_PAGE, content_type="video/mp4"),
        "/no-cut": Reply([b"<script>", *[b" " * 20_000] * 400]),
    }
    site = serve(routes, tls=tls, bytes_per_second=10e6)
    proxy = proxy_for(site, serve)
    settings = settings_for(handler) | {"STREAMHTML_MAX_INPUT": 100_000}
    meta = {**stop_after(":metadata"), "proxy": proxy.url("")}
    result = await fetch(*map(site.url, routes), settings=settings, meta=meta)
    await until(lambda: not proxy.open)
    assert [bool(each.css("title")) for each in result.responses[:1]] == [True]
    assert (result.responses[1].body, len(result.errors)) == (b"", 1)
    assert proxy.body_bytes_sent < len(LONG_PAGE)


@crawling
async def test_a_stop_at_the_headers_leaves_no_socket_open(serve):
    released = threading.Event()
    silence = (b"" for _ in range(1) if released.wait(20))
    site = serve({"/": Reply(silence, content_type="video/mp4")}, tls=True)
    proxy = proxy_for(site, serve)
    await fetch(site.url(), meta={**stop_after(":metadata"), "proxy": proxy.url("")})
    await until(lambda: not proxy.open)
    released.set()
    assert proxy.visits == [b"CONNECT"]


@crawling
async def test_what_cannot_be_cut_is_refused_for_its_size_without_being_read(serve):
    site = serve(
        {"/": Reply(LONG_PAGE, content_type="text/plain")}, tls=True, bytes_per_second=10e6
    )
    proxy = proxy_for(site, serve)
    meta = {**STOP_AT_HEAD, "proxy": proxy.url(""), "download_maxsize": len(HEAD)}
    result = await fetch(site.url(), meta=meta)
    await until(lambda: not proxy.open)
    assert isinstance(result.error, DownloadCancelledError)
    assert proxy.body_bytes_sent < len(PAGE)


@crawling
async def test_a_projects_own_stop_closes_a_download_whose_limit_we_have_lifted(serve):
    class Extension:
        @classmethod
        def from_crawler(cls, crawler):
            crawler.signals.connect(cls.stop, signals.bytes_received)
            return cls()

        @staticmethod
        def stop():
            raise StopDownload(fail=False)

    site = serve({"/": LONG_PAGE}, tls=True, bytes_per_second=10e6)
    proxy = proxy_for(site, serve)
    meta = {**stop_after("#missing"), "proxy": proxy.url("")}
    await fetch(site.url(), meta=meta, settings={"EXTENSIONS": {Extension: 0}})
    await until(lambda: not proxy.open)
    assert proxy.body_bytes_sent < len(PAGE)
