"""A meta refresh in a streamed page."""

import pytest
from scrapy import Request
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import NotSupported
from scrapy.utils.python import global_object_name

from corpus.server import Reply
from tests.support.crawl import crawling
from tests.support.stopping import chunks_of, coded
from tests.support.streaming import STREAM, Gated, each_row, offers, row, stream, table

REFRESH = b'<meta http-equiv="refresh" content="0; url=/offers">'
OWN_ROWS = b"<table>" + row(7) + b"</table>"

PAGES = {
    "alone": REFRESH,
    "in the head": b"<html><head><title>Moved</title>" + REFRESH + b"</head><body>" + OWN_ROWS,
    "in the body": b"<body><p>Moved</p>" + REFRESH,
    "hidden": b"<noscript>" + REFRESH + b"</noscript>" + OWN_ROWS,
    "slow": REFRESH.replace(b"0;", b"300;") + OWN_ROWS,
    "too far in": b"<!--" + b" " * 5000 + b"-->" + REFRESH + OWN_ROWS,
    "in a long page": REFRESH + table(9000),
}


@pytest.mark.parametrize("coding", ["", "gzip"])
@pytest.mark.parametrize("page", PAGES)
@crawling
async def test_the_rows_are_those_of_an_ordinary_request(serve, page, coding):
    site = serve({"/": coded(PAGES[page], coding), "/offers": table(3)})
    ordinary, streamed = await stream(Request(site.url())), await stream(site.url())
    assert streamed.items == ordinary.items
    assert streamed.response.url == ordinary.response.url
    assert streamed.response.meta.get("redirect_urls") == ordinary.response.meta.get(
        "redirect_urls"
    )


class Choosy(MetaRefreshMiddleware):
    def process_response(self, request, response):
        return response


@pytest.mark.parametrize(
    ("settings", "meta"),
    [
        ({}, {"dont_redirect": True}),
        ({"METAREFRESH_ENABLED": False}, {}),
        (
            {
                "DOWNLOADER_MIDDLEWARES": {
                    global_object_name(MetaRefreshMiddleware): None,
                    Choosy: 580,
                }
            },
            {},
        ),
    ],
    ids=["meta", "setting", "subclass"],
)
@crawling
async def test_the_project_decides(serve, settings, meta):
    result = await stream(serve({"/": REFRESH + table(2)}).url(), settings=settings, meta=meta)
    assert result.items == offers(2)


@crawling
async def test_a_head_that_trickles_in_is_waited_for(host):
    pieces = Reply(chunks_of(PAGES["in the head"], 7))
    site = host({"/": pieces, "/offers": table(3)}, bytes_per_second=2000)
    assert (await stream(site.url())).items == offers(3)


@pytest.mark.parametrize(
    "start", [b"<body>", b"<title>a</title>text", b"<img>", PAGES["hidden"], PAGES["slow"]]
)
@crawling
async def test_a_page_whose_body_has_begun_is_not_held_back(serve, start):
    page = Gated(start)
    result = await stream(
        serve({"/": page.reply}).url(), read=lambda _: [{"late": page.has_finished}]
    )
    page.gate.set()
    assert result.items == [{"late": False}]


@pytest.mark.parametrize("end", [b"", b"</body></html>"])
@crawling
async def test_a_refresh_that_comes_after_the_callback_has_begun_is_followed_too(serve, end):
    page = Gated(b"<html><body><p>Moved", REFRESH + end)

    def read(response):
        page.gate.set()
        return each_row(response)

    result = await stream(serve({"/": page.reply, "/offers": table(3)}).url(), read=read)
    assert (result.items, result.errors) == (offers(3), [])


@crawling
async def test_a_direct_download_follows_a_refresh_or_else_raises(serve):
    late = Gated(b"<body><p>Moved", REFRESH)
    site = serve({"/": b"<p>", "/early": REFRESH, "/late": late.reply, "/offers": table(3)})

    async def read(response):
        for path in ("/early", "/late"):
            request = Request(site.url(path), meta=STREAM)
            fetched = await response.meta["crawler"].engine.download_async(request)
            if path == "/late":
                late.gate.set()
            async for offer in each_row(fetched):
                yield offer

    result = await stream(site.url(), read=read)
    assert (result.items, list(map(type, result.errors))) == (offers(3), [NotSupported])
