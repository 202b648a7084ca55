import pytest
from scrapy.http import HtmlResponse, JsonResponse, Response, TextResponse

from corpus import written_pages
from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlMiddleware, StreamHtmlResponse
from streamhtml import TooDeep
from tests.support.crawl import STOCK, crawling, fetch
from tests.support.stopping import HEAD, PAGE, PARTIAL, STOP_AT_HEAD, coded

PRODUCT = written_pages()["product"]


def alone_at(priority):
    return {**STOCK, "DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": priority}}


@pytest.mark.parametrize("codings", [None, "gzip"])
@crawling
async def test_html_is_put_on_the_engine_with_the_same_results(serve, codings):
    url = serve({"/": coded(PRODUCT, codings)}).url()
    ours, stock = await fetch(url), await fetch(url, settings=STOCK)
    assert type(ours.response) is StreamHtmlResponse
    assert ours.response.css("h1, a").getall() == stock.response.css("h1, a").getall()
    assert ours.response.flags == []
    assert ours.stats["streamhtml/responses"] == 1
    assert not ours.stats.get("streamhtml/lxml_handovers")


@crawling
async def test_encodings_are_scrapys(serve):
    body = "<title>Привет, как ваши дела сегодня вечером?</title>".encode("cp1251")
    routes = {
        "/header": Reply(body, content_type="text/html; charset=windows-1251"),
        "/meta": Reply(b"<meta charset=cp1251>" + body, content_type="text/html"),
        "/none": Reply(body, content_type="text/html"),
    }
    urls = list(map(serve(routes).url, routes))
    ours, stock = await fetch(*urls), await fetch(*urls, settings=STOCK)
    for mine, theirs in zip(ours.responses, stock.responses, strict=True):
        assert mine.encoding == theirs.encoding
        assert mine.css("title::text").get() == theirs.css("title::text").get()


@pytest.mark.parametrize("meta", [None, STOP_AT_HEAD])
@crawling
async def test_a_body_cut_off_where_w3lib_panics_is_read(serve, meta):
    reply = Reply("<title>Café</title><META".encode(), content_type="text/html")
    result = await fetch(serve({"/": reply}).url(), meta=meta)
    assert result.response.css("title::text").get() == "Café"
    assert result.response.body == reply.body


@crawling
async def test_other_responses_are_untouched(serve):
    routes = {
        "/json": Reply(b"{}", content_type="application/json"),
        "/text": Reply(b"a <rss>", content_type="text/plain"),
        "/png": Reply(b"\x89PNG\x01", content_type="image/png"),
    }
    result = await fetch(*map(serve(routes).url, routes))
    assert list(map(type, result.responses)) == [JsonResponse, TextResponse, Response]
    assert "streamhtml/responses" not in result.stats


class Cleaner:
    def process_response(self, request, response):
        response.css("aside").drop()
        return response


@pytest.mark.parametrize(("priority", "handovers"), [(543, 0), (588, 1)])
@crawling
async def test_another_middlewares_edits_reach_the_spider(serve, priority, handovers):
    url = serve({"/": b"<p>Tea</p><aside>Advert</aside>"}).url()
    result = await fetch(url, settings={"DOWNLOADER_MIDDLEWARES": {Cleaner: priority}})
    assert result.response.css("::text").getall() == ["Tea"]
    assert result.response.selector.response is result.response
    assert result.stats.get("streamhtml/lxml_handovers", 0) == handovers


@pytest.mark.parametrize(
    ("settings", "meta"),
    [
        ({}, {"streamhtml": False}),
        ({}, {"streamhtml": "False"}),
        ({"STREAMHTML_ENABLED": False}, {}),
        ({**alone_at(585), "STREAMHTML_ENABLED": "0"}, {}),
        ({"DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": None}}, {}),
    ],
)
@crawling
async def test_it_can_be_turned_off(serve, settings, meta):
    url = serve({"/": PRODUCT}).url()
    result = await fetch(url, settings=settings, meta={**STOP_AT_HEAD, **meta})
    assert (type(result.response), result.response.body) == (HtmlResponse, PRODUCT)


@pytest.mark.parametrize("priority", [10, 543, 585, 600, 950])
@crawling
async def test_the_middleware_works_alone_at_any_priority(serve, priority, tmp_path):
    site = serve({"/": coded(PAGE, "gzip")})
    settings = {**alone_at(priority), "HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    for _ in range(2):
        head = (await fetch(site.url(), settings=settings, meta=STOP_AT_HEAD)).response
        whole = (await fetch(site.url(), settings=settings)).response
        assert type(head) is type(whole) is StreamHtmlResponse
        assert (head.body, PARTIAL in head.flags) == (HEAD, True)
        assert (whole.body, PARTIAL in whole.flags) == (PAGE, False)
    assert len(site.visits) == 2


@crawling
async def test_the_add_on_keeps_a_projects_own_entry(serve):
    settings = {"DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": 1}}
    result = await fetch(serve({"/": PRODUCT}).url(), settings=settings)
    middlewares = result.crawler.engine.downloader.middleware.middlewares
    assert [i for i, each in enumerate(middlewares) if type(each) is StreamHtmlMiddleware] == [0]


@pytest.mark.parametrize("settings", [{}, alone_at(585)])
@crawling
async def test_a_bad_setting_fails_at_start_up(serve, settings):
    site = serve({})
    with pytest.raises(ValueError, match="STREAMHTML_TREE"):
        await fetch(site.url(), settings={**settings, "STREAMHTML_TREE": "oak"})
    assert site.visits == []


@pytest.mark.parametrize(
    ("key", "expected"), [("streamhtml_tree", "'lxml'"), ("streamhtml", "True/False")]
)
@crawling
async def test_bad_meta_fails_before_the_download(serve, key, expected):
    site = serve({})
    result = await fetch(site.url(), meta={key: "oak"})
    assert str(result.error).startswith(f"{key} cannot be 'oak': ")
    assert expected in str(result.error)
    assert site.visits == []


@crawling
async def test_nothing_is_parsed_until_a_query_which_obeys_the_limits(serve):
    result = await fetch(serve({"/": b"<div>" * 50}).url(), settings={"STREAMHTML_MAX_DEPTH": 10})
    response = result.response
    with pytest.raises(TooDeep, match="STREAMHTML_MAX_DEPTH"):
        response.css("div")


@pytest.mark.parametrize(
    ("settings", "meta", "has_tbody"),
    [
        ({}, {}, False),
        ({"STREAMHTML_TREE": "html5"}, {}, True),
        ({}, {"streamhtml_tree": "html5"}, True),
        ({"STREAMHTML_TREE": "html5"}, {"streamhtml_tree": "lxml"}, False),
    ],
)
@crawling
async def test_meta_overrides_the_tree_of_the_settings(serve, settings, meta, has_tbody):
    result = await fetch(serve({"/": PRODUCT}).url(), settings=settings, meta=meta)
    assert bool(result.response.css("tbody")) == has_tbody


@crawling
async def test_handovers_are_counted(serve):
    result = await fetch(serve({"/": PRODUCT}).url(), meta=STOP_AT_HEAD)
    assert result.response.selector.root.tag == "html"
    assert result.stats["streamhtml/lxml_handovers"] == 1


@pytest.mark.parametrize("scripting", [False, True])
@crawling
async def test_with_scripting_noscript_holds_text(serve, scripting):
    settings = {"STREAMHTML_TREE": "html5", "STREAMHTML_SCRIPTING": str(scripting)}
    result = await fetch(serve({"/": b"<body><noscript><img></noscript>"}).url(), settings=settings)
    assert bool(result.response.css("img")) != scripting
