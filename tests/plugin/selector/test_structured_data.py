from random import Random

import pytest
import scrapy
from scrapy.http import HtmlResponse, TextResponse

from scrapy_streamhtml import Selector, StreamHtmlResponse
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS
from scrapy_streamhtml._responses.base import adopt
from scrapy_streamhtml._responses.foreign import on_engine
from scrapy_streamhtml._selector import on_lxml
from streamhtml import Limits, ResultTooLarge, parse
from tests.support.crawl import crawl, crawling
from tests.support.structured import document

URL = "http://a.test/x/y"
PAGE = b"""<html prefix="fb: urn:fb"><head><meta property=fb:id content=1>
<script type=application/ld+json>{"@type": "Product",}</script></head>
<body><div itemscope itemref=shop><a itemprop=url href=p>a</a><b itemprop=name>T<!---->ea<i>!</i>
</b></div><p itemscope><img itemprop=image src=i></p><base href=b/><u id=shop itemprop=shop>Acme"""
BROKEN = b"<script type=application/ld+json>{</script>"

in_each_state = pytest.mark.parametrize("handed_over", [False, True], ids=["engine", "lxml"])
on_each_tree = pytest.mark.parametrize("tree", ["lxml", "html5"])


def data_of_page(base="http://a.test/x/b/"):
    return {
        "json-ld": [{"@type": "Product"}],
        "microdata": [
            {"properties": {"url": f"{base}p", "name": "Tea!", "shop": "Acme"}},
            {"properties": {"image": f"{base}i"}},
        ],
        "opengraph": [{"namespace": {"fb": "urn:fb"}, "properties": [("fb:id", "1")]}],
        "twitter": [],
    }


def response_of(body=PAGE, *, handed_over=False, **options):
    response = StreamHtmlResponse(URL, body=body, encoding="utf-8", **options)
    if handed_over:
        assert response.selector.root is not None
    return response


@on_each_tree
@in_each_state
def test_a_response_and_its_parts(tree, handed_over):
    response, expected = response_of(tree=tree, handed_over=handed_over), data_of_page()
    assert response.structured_data() == response.selector.structured_data() == expected
    items = [item.structured_data()["microdata"] for item in response.css("[itemscope]")]
    assert items == [[item] for item in expected["microdata"]]
    assert response.css("head")[0].structured_data() == expected | {"microdata": []}


@on_each_tree
def test_a_handover_changes_no_result(tree):
    rng = Random(1)
    for _ in range(60):
        page = document(rng).encode()
        ours, lxmls = (response_of(page, tree=tree, handed_over=each) for each in (False, True))
        expected = parse(page, tree=tree, encoding="utf-8", url=URL).structured_data()
        assert ours.structured_data() == lxmls.structured_data() == expected, page
        for one, other in zip(ours.css("[itemscope]"), lxmls.css("[itemscope]"), strict=True):
            assert one.structured_data() == other.structured_data(), page


@on_each_tree
@in_each_state
def test_what_was_dropped_is_not_read(tree, handed_over):
    response = response_of(tree=tree, handed_over=handed_over)
    dropped = response.css("script, meta, base, i, p, u")
    dropped.drop()
    assert response.structured_data() == {
        "json-ld": [],
        "microdata": [{"properties": {"url": "http://a.test/x/p", "name": "Tea"}}],
        "opengraph": [],
        "twitter": [],
    }
    assert dropped[1].structured_data()["json-ld"] == [{"@type": "Product"}]


@on_each_tree
@in_each_state
def test_schema_objects_and_script_data(tree, handed_over):
    response = response_of(
        b"""<script type=application/ld+json>{"@type": "Brand", "@id": "#b", "name": "A"}</script>
        <div><script>var a = {b: !0}</script><script type=application/ld+json>
        {"@type": "Product", "brand": {"@id": "#b"}}</script></div>""",
        tree=tree,
        handed_over=handed_over,
    )
    product = {"@type": "Product", "brand": {"@type": "Brand", "@id": "#b", "name": "A"}}
    for part in response, response.selector, response.css("div")[0]:
        assert part.schema_objects("Product") == [product]
        assert (part.script_data("a"), part.script_data("b")) == ({"b": True}, None)
    assert response.css("div")[0].schema_objects("Brand") == []


def test_edits_in_lxml_are_read():
    response = response_of()
    response.css("u")[0].root.text = "Other"
    assert response.structured_data()["microdata"][0]["properties"]["shop"] == "Other"


@in_each_state
def test_the_limits_of_the_response_apply(handed_over):
    with pytest.raises(ResultTooLarge):
        response_of(handed_over=handed_over, limits=Limits(max_result=40)).structured_data()


@pytest.mark.parametrize("cls", [Selector, on_lxml.Selector])
def test_a_selector_made_by_hand(cls):
    assert cls(text=PAGE.decode()).structured_data() == data_of_page("b/")
    assert cls(HtmlResponse(URL, body=PAGE)).structured_data() == data_of_page()


@pytest.mark.parametrize("has_stock_selector", [False, True])
def test_another_plugins_response(has_stock_selector):
    class Theirs(TextResponse):
        pass

    theirs = Theirs(URL, body=PAGE)
    if has_stock_selector:
        assert theirs.css("p")
    assert adopt(theirs, on_engine(Theirs), DEFAULT_OPTIONS).structured_data() == data_of_page()


@pytest.mark.parametrize("verify", [False, True])
@crawling
async def test_a_crawl_counts_and_logs_the_blocks_that_it_skips(serve, caplog, verify):
    url = serve({"/x/y": PAGE + b"</u>" + BROKEN * 2}).url("/x/y")

    class Spider(scrapy.Spider):
        name = "structured"
        start_urls = (url,)

        def parse(self, response):
            assert response.script_data("a") is None
            yield response.structured_data()

    result = await crawl(Spider, {"STREAMHTML_VERIFY": verify})
    assert result.items == [data_of_page(url.removesuffix("y") + "b/")]
    assert result.stats["streamhtml/json_ld_skipped"] == 2
    assert not result.stats.get("streamhtml/lxml_handovers")
    assert not result.stats.get("streamhtml/verify/differences")
    assert caplog.text.count(f"structured_data() in {url} left out") == 1


@in_each_state
def test_data_after_a_premature_end_of_the_page_is_read(handed_over):
    body = b"""<html><body><p>a</p></body></html><meta property=og:title content=Tea>
    <meta name=twitter:card content=player><script>stock = [1]</script>
    <script type=application/ld+json>{"@type": "Product"}</script>"""
    response = response_of(body, handed_over=handed_over)
    for page in response, response.selector:
        assert page.structured_data()["opengraph"][0]["properties"] == [("og:title", "Tea")]
        assert page.structured_data()["twitter"] == [("twitter:card", "player")]
        assert page.schema_objects() == [{"@type": "Product"}]
        assert page.script_data("stock") == [1]
    assert response.css("body")[0].script_data("stock") is None
