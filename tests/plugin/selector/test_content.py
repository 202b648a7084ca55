import json
import random

import parsel
import pytest
import scrapy
import scrapy.loader
from lxml import etree

from scrapy_streamhtml import ItemLoader, Selector, StreamHtmlResponse, StreamLoader
from streamhtml import Limits, Query, ResultTooLarge, every, first
from tests.support import shared
from tests.support.content import blocks
from tests.support.crawl import crawl, crawling, fetch

URL = "http://a.test/x/y"
PAGE = b"""<!doctype html><base href=b/><h1 id=t>A <i>b</i></h1><pre>\n<code>c  d</code></pre>
<p>e<!--f--> <a href="g?h='&amp;amp;">i</a><table><tr><th>j<tr><td>k</table>"""
LINK = "[i](http://a.test/x/b/g?h='&amp;amp;)"

in_each_state = pytest.mark.parametrize("handed_over", [False, True], ids=["engine", "lxml"])
on_each_tree = pytest.mark.parametrize("tree", ["lxml", "html5"])


def response_of(body=PAGE, *, handed_over=False, **options):
    response = StreamHtmlResponse(URL, body=body, encoding="utf-8", **options)
    if handed_over:
        assert response.selector.root is not None
    return response


def check(response):
    assert response.css("h1::inner-text").getall() == ["A b"]
    link = LINK.replace(URL[:-1], response.url[:-1])
    assert response.css("a::markdown").get() == response.css("a")[0].markdown() == link
    assert response.css("pre, code").css("::inner-text").getall() == ["c  d", "c  d"]
    assert response.css("i, h1::markdown, h1::attr(id), i::inner-text, h1::text").getall() == [
        *("# A *b*", "t", "A ", "<i>b</i>", "b")
    ]
    assert response.selector.inner_text() == "A b\nc  d\n\ne i\n\nj\nk"
    assert response.css("table")[0].table() == [["j"], ["k"]]
    assert response.css("table")[0].records() == [{"j": "k"}]


@on_each_tree
@in_each_state
def test_methods_and_pseudo_elements(tree, handed_over):
    check(response_of(tree=tree, handed_over=handed_over))


@on_each_tree
@in_each_state
def test_options(tree, handed_over):
    page = b"<table><tr><th>a<tr><td><i style=display:none>0</i><a href=b>1<img src=c></a>"
    response = response_of(page, tree=tree, handed_over=handed_over)
    [table], [cell] = response.css("table"), response.css("td")
    assert (cell.inner_text(), cell.inner_text(include_hidden=True)) == ("1", "01")
    assert cell.markdown(include_hidden=True, links=False, images=False) == "*0*1"
    assert (table.records(), table.records(include_hidden=True)) == ([{"a": "1"}], [{"a": "01"}])
    assert table.table(include_hidden=True) == [["a"], ["01"]]


@shared.needs("content_reports.jsonl")
@on_each_tree
@in_each_state
def test_public_reports(tree, handed_over):
    for line in (shared.DATA / "content_reports.jsonl").read_text(encoding="utf-8").splitlines():
        report = json.loads(line)
        response = StreamHtmlResponse(
            "https://example.com/a/b", body=report["body"].encode(), tree=tree
        )
        assert not handed_over or response.selector.root is not None
        found, expected = eval(report["call"], {"response": response}), report["expected"]
        if isinstance(expected, dict):
            assert all(part in str(found) for part in expected["contains"]), report["name"]
            assert not any(part in str(found) for part in expected["lacks"]), report["name"]
        else:
            assert json.loads(json.dumps(found)) == expected, report["name"]


@crawling
async def test_they_agree_with_lxml_under_verification(serve):
    class Spider(scrapy.Spider):
        name = "content"
        start_urls = (serve({"/x/y": PAGE}).url("/x/y"),)

        def parse(self, response):
            check(response)
            yield response.extract(Query({"link": first("a::markdown")}))

    result = await crawl(Spider, {"STREAMHTML_VERIFY": True})
    assert result.items == [{"link": LINK.replace(URL[:-4], Spider.start_urls[0][:-4])}]
    assert result.stats["streamhtml/verify/queries"] > 8
    assert not result.stats.get("streamhtml/verify/differences")


@pytest.mark.parametrize("verify", [False, True])
@crawling
async def test_stock_classes_know_them_under_the_patch(serve, verify):
    class Spider(scrapy.Spider):
        name = "content"
        start_urls = (serve({"/x/y": PAGE}).url("/x/y"),)

        def parse(self, response):
            yield {
                "parsel": parsel.Selector(response.text).css("h1::markdown").get(),
                "scrapy": scrapy.Selector(response).css("h1").css("::inner-text").get(),
                "loader": scrapy.loader.ItemLoader({}, response=response).get_css("a::markdown"),
            }

    result = await crawl(Spider, {"STREAMHTML_PATCH": True, "STREAMHTML_VERIFY": verify})
    link = LINK.replace(URL[:-4], Spider.start_urls[0][:-4])
    assert result.items == [{"parsel": "# A *b*", "scrapy": "A b", "loader": [link]}]
    assert not result.stats.get("streamhtml/verify/differences")


@pytest.mark.parametrize("css", ["p::inner-text", "p::markdown"])
@crawling
async def test_they_stop_a_download_where_the_element_ends(serve, css):
    page = PAGE + b"<p>more" * 300_000
    url, query = serve({"/x/y": page}).url("/x/y"), Query({"it": first(css)})
    assert query.streamable
    expected = StreamHtmlResponse(url, body=PAGE).css(css).get()
    for condition in css, query:
        response = (await fetch(url, meta={"streamhtml_stop_after": condition})).response
        assert response.body == PAGE[: PAGE.index(b"<tr>")]
        assert "download_stopped" in response.flags
        assert response.css(css).get() == response.extract(query)["it"] == expected


@on_each_tree
def test_a_handover_changes_no_result(tree):
    rng = random.Random(1)
    for _ in range(40):
        page = blocks(rng, 2).encode()
        ours, lxmls = (response_of(page, tree=tree, handed_over=each) for each in (False, True))
        for css in "*::markdown", "li::inner-text, td::inner-text":
            assert lxmls.css(css).getall() == ours.css(css).getall(), page


@in_each_state
def test_what_was_dropped_is_not_read(handed_over):
    response = response_of(handed_over=handed_over)
    response.css("base, i").drop()
    assert response.css("h1::markdown, a::markdown").getall() == ["# A", LINK.replace("/b/", "/")]


def test_edits_to_lxmls_tree_are_read():
    heading = response_of().css("h1")[0]
    etree.SubElement(heading.root, "a", href="z").text = "!"
    assert heading.markdown() == "# A *b*[!](http://a.test/x/b/z)"


@in_each_state
def test_the_responses_limits_apply(handed_over):
    response = response_of(
        b"<p>" + b"a " * 99, limits=Limits(max_result=99), handed_over=handed_over
    )
    with pytest.raises(ResultTooLarge):
        response.css("p::markdown")
    with pytest.raises(ResultTooLarge):
        response.selector.inner_text()


@in_each_state
def test_the_url_is_the_base_url_if_one_is_given(handed_over):
    page = "<a href=a>b</a>"
    selectors = [
        Selector(text=page),
        Selector(text=page, base_url="http://b.test/"),
        Selector(response := response_of(page.encode()), base_url="http://b.test/"),
        response.selector,
        response.replace(url="http://c.test/").selector,
    ]
    assert all(selector.root is not None for selector in selectors if handed_over)
    assert [selector.markdown()[4:-1] for selector in selectors] == [
        *("a", "http://b.test/a", "http://b.test/a", "http://a.test/x/a", "http://c.test/a")
    ]


def test_selectors_that_are_not_elements():
    assert Selector(text="<p> *a*  b").css("p::text")[0].markdown() == "\\*a\\* b"
    with pytest.raises(TypeError, match=r"inner_text\(\) reads an element or a text"):
        Selector(text="[1]", type="json").inner_text()


@on_each_tree
def test_loaders_and_queries_use_the_responses_url(tree):
    class Loader(StreamLoader):
        fields = {"streamed": first("a::markdown")}  # noqa: RUF012

    loader = Loader(item={}, response=response_of(tree=tree))
    loader.nested_css("p").add_css("added", "a::markdown")
    assert loader.load_item() == {"streamed": [LINK], "added": [LINK]}
    loader = ItemLoader(item={}, response=scrapy.http.HtmlResponse(URL, body=PAGE))
    assert loader.get_css("a::markdown") == [LINK]
    query = Query({"it": every("a::markdown")}, tree=tree, limits=Limits())
    assert response_of().extract(query) == {"it": [LINK]}
