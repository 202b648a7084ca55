"""Selectors, queries and loaders as values of streamhtml_stop_after."""

import random

import pytest
from scrapy import Request
from scrapy.http import HtmlResponse

from corpus import generate_feed
from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse, StreamLoader
from scrapy_streamhtml._stopping.cutter import Cutter, find_cut
from streamhtml import Limits, Query, TokenTooLarge, TooDeep, count, every, first, rows
from tests.support import queries
from tests.support.crawl import crawling, fetch
from tests.support.fields import field
from tests.support.sanitizer import trials
from tests.support.soup import soup, split
from tests.support.stopping import (
    AFTER_H1,
    HEAD,
    PAGE,
    PARTIAL,
    UP_TO_H1,
    NameLoader,
    coded,
    condition_for,
    stop_after,
)

each_kind = pytest.mark.parametrize("value", AFTER_H1.values(), ids=AFTER_H1)


def cut_of(page, value, encoding="utf-8"):
    response = HtmlResponse("http://127.0.0.1/", body=page, encoding=encoding)
    response.headers["Content-Type"] = f"text/html; charset={encoding}"
    cut = find_cut(response, condition_for(value), Limits())
    return cut and cut.body


@pytest.mark.parametrize(
    ("value", "page"),
    [
        ("h1", "<h1>a<b>b</b></h1>|<h1>c</h1>"),
        ("HEAD", "<title>a</title></head>|<p>"),
        ("img", "<p><img src=a>|<img src=b>"),
        ("li", "<ul><li>a<li>|b</ul>"),
        ("a::attr(href)", "<a>a</a><a href=b>|b</a>"),
        ("p::text", "<p>a<!--b-->|c</p>"),
        (".a", "<div class=a><p class=a></p></div>|<p>"),
        ("h1, h2", "<script>'<h1></h1>'</script><h2>a</h2>|<h1>b</h1>"),
        ("li:last-child", "<ul><li>a</li><li>b</li></ul>|<p>"),
        ("p:contains('é')", "<p>e</p><p>é</p>|<p>é</p>"),
        (Query({"a": first("i"), "b": first("b")}), "<b>b</b><i>i</i>|<b>"),
        (Query({"all": every(xpath="head[1]/meta")}), "<meta><meta></head>|<meta>"),
        (Query({"a": first(xpath="//b")}), "<p></html><b></b>|<p>"),
    ],
)
def test_the_cut_follows_the_markup_that_ends_the_match(value, page):
    assert cut_of(page.replace("|", "").encode(), value) == page.partition("|")[0].encode()


@pytest.mark.parametrize("value", [".absent", Query({"a": first("p"), "b": first(".absent")})])
@pytest.mark.parametrize("ending", [b"", b"</body></html>\n", b"</html><p class=absent>a</p><p>"])
def test_the_end_of_a_page_without_a_match_is_no_place_to_cut(value, ending):
    assert cut_of(b"<html><body><p>a</p>" + ending, value) is None


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "gb18030", "iso2022_jp"])
def test_a_query_gives_on_the_cut_what_it_gives_on_the_page_however_the_bytes_came(encoding):
    rng = random.Random(encoding)
    cuts = 0
    while cuts < len(trials(40)):
        query = Query({str(n): field(rng) for n in range(rng.choice([1, 1, 2]))})
        condition = condition_for(query)
        for _ in range(0 if condition.obstacle else 6):
            start = rng.choice(["", " \n", "\ufeff", "\0\ufeff", soup(rng, 5)])
            text = list(start + queries.page(rng, 80))
            for _ in range(rng.choice([0, 20])):
                text.insert(rng.randrange(len(text)), "\0")
            page = "".join(text).encode(encoding, "xmlcharrefreplace")
            cut = cut_of(page, query, encoding)
            cutter = Cutter(condition, Limits(), encoding)
            streamed = next(filter(None, map(cutter.feed, split(rng, page))), None)
            assert (streamed and streamed.body) == cut, (query, page)
            if cut is not None:
                cuts += 1
                whole = StreamHtmlResponse("http://127.0.0.1/", body=page, encoding=encoding)
                assert whole.replace(body=cut).extract(query) == whole.extract(query), (query, page)


@each_kind
@crawling
async def test_the_cut_is_the_same_stopped_finished_cached_or_from_a_file(serve, tmp_path, value):
    (tmp_path / "page.html").write_bytes(PAGE)
    site = serve({"/long": coded(PAGE, "gzip"), "/short": PAGE[: len(UP_TO_H1) + 9000]})
    urls = [site.url("/long"), site.url("/short"), (tmp_path / "page.html").as_uri()]
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    fresh = await fetch(*urls, settings=cache, meta=stop_after(value))
    cached = await fetch(*urls, settings=cache, meta=stop_after(value))
    responses = fresh.responses + cached.responses
    assert [(each.body, PARTIAL in each.flags) for each in responses] == [(UP_TO_H1, True)] * 6
    assert (fresh.stats["streamhtml/stopped"], cached.stats["httpcache/hit"]) == (1, 2)
    assert NameLoader(response=responses[0]).load_item()["name"] == ["Steel Basket No. 0"]


@crawling
async def test_an_endless_page_gives_its_first_rows(serve):
    url = serve({"/": Reply(generate_feed())}).url()
    response = (await fetch(url, meta=stop_after("li.product:nth-child(3)"))).response
    assert response.css("li::attr(data-sku)").getall() == ["0", "1", "2"]


@crawling
async def test_a_selector_without_a_match_gives_the_whole_page_unflagged(serve):
    result = await fetch(serve({"/": PAGE}).url(), meta=stop_after(".absent"))
    assert (result.response.body, result.response.flags) == (PAGE, [])
    assert "streamhtml/partial_responses" not in result.stats


@pytest.mark.parametrize("declaration", ["", "<meta charset=windows-1251>"])
@crawling
async def test_a_selector_is_matched_in_the_pages_own_encoding(serve, declaration):
    start = f"{declaration}<p>Привет</p><p>Цена товара</p>"
    page = (start + "<p>Как ваши дела сегодня вечером?" * 9000).encode("cp1251")
    url = serve({"/": Reply(page, content_type="text/html")}).url()
    response = (await fetch(url, meta=stop_after("p:contains('Цена')"))).response
    # Before 2.19, Scrapy takes any such page for cp1252, in which the selector matches nothing.
    stock = HtmlResponse(url, body=page)
    assert response.text == (start if stock.css("p:contains('Цена')") else stock.text)
    assert ("download_stopped" in response.flags) == bool(declaration)


@crawling
async def test_a_querys_own_limits_hold_during_the_download_and_else_the_crawls(serve):
    site = serve({"/": PAGE})
    own = Query({"name": first("h1")}, limits=Limits(max_depth=2))
    result = await fetch(
        Request(site.url("/?own"), meta=stop_after(own)),
        Request(site.url(), meta=stop_after("main")),
        Request(site.url(), meta=stop_after("h1")),
        settings={"STREAMHTML_MAX_TOKEN": 100_000},
    )
    assert list(map(type, result.errors)) == [TooDeep, TokenTooLarge]
    assert [response.body for response in result.responses] == [UP_TO_H1]


@crawling
async def test_an_invalid_value_fails_its_request_before_the_download(serve):
    reasons = [
        ("h1[", "not a valid CSS selector, 'h1[': Expected an attribute name"),
        ("", "not a valid CSS selector, ''"),
        ("//h1", "For XPath, give a Query"),
        (True, 'must be "head", a CSS selector, a Query or a StreamLoader class, not True'),
        (first("h1"), "a Query or a StreamLoader class, not first('h1')"),
        (NameLoader(), "a StreamLoader class, not <"),
        (["h1"], "not ['h1']"),
        (Query({}), "Query({}) has no fields"),
        (StreamLoader, "has no fields"),
    ]
    site = serve({"/": b"<h1>a</h1>"})
    requests = [Request(site.url(), meta=stop_after(value)) for value, _ in reasons]
    result = await fetch(*requests, site.url())
    for error, (_, reason) in zip(result.errors, reasons, strict=True):
        assert type(error) is ValueError
        assert str(error).startswith("streamhtml_stop_after ")
        assert reason in str(error)
    assert len(site.visits) == len(result.responses) == 1


@pytest.mark.parametrize(
    ("meta", "reason"),
    [
        (stop_after(Query({"a": first("h1"), "n": count("a")})), "'n', count 'a', can gain"),
        (stop_after(Query({"r": rows("li", {"a": first("a")})})), "'r', rows 'li', can gain"),
        (stop_after(Query({"up": first(xpath="//h1/..")})), "DOM, because it selects along the"),
        (stop_after(Query({"a": first("h1")}, tree="html5")), "it is for the html5 tree"),
        ({**stop_after("h1"), "streamhtml_tree": "html5"}, "it is for the html5 tree"),
    ],
)
@crawling
async def test_what_can_never_stop_gets_the_whole_page_and_one_warning(serve, caplog, meta, reason):
    site = serve({"/": PAGE})
    result = await fetch(site.url("/?1"), site.url("/?2"), meta=meta)
    assert [(each.body, each.flags) for each in result.responses] == [(PAGE, [])] * 2
    [warning] = [line for line in caplog.messages if "can never stop a download early" in line]
    assert site.url("/?1") in warning
    assert reason in warning


@crawling
async def test_the_head_and_a_query_for_lxmls_tree_stop_in_an_html5_crawl(serve):
    url = serve({"/": PAGE}).url()
    values = ["head", Query({"a": first("h1")}, tree="lxml")]
    requests = [Request(url, meta=stop_after(value)) for value in values]
    result = await fetch(*requests, settings={"STREAMHTML_TREE": "html5"})
    assert [response.body for response in result.responses] == [HEAD, UP_TO_H1]


@crawling
async def test_a_cut_body_never_answers_a_request_that_wants_more(serve, tmp_path):
    url = serve({"/": PAGE}).url()
    metas = [stop_after("head"), stop_after("h1"), {**stop_after("h1"), "streamhtml_tree": "html5"}]
    result = await fetch(
        *(Request(url, meta=meta) for meta in [*metas, {}]),
        settings={"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)},
    )
    assert [response.body for response in result.responses] == [HEAD, UP_TO_H1, PAGE, PAGE]
