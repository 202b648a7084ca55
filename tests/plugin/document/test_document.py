"""Everything that reads a response asks one document, and so sees the same edits."""

import pytest
from scrapy.http import HtmlResponse
from twisted.internet.defer import Deferred

from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse, StreamLoader
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._responses.base import adopt
from streamhtml import Limits, Query, ResultTooLarge, every, first
from tests.support.oracle import Counter

URL = "http://shop.example/"
PAGE = b"""  \0<table><tr><td><a href=tea>Tea</a><aside><a href=ad>Ad</a>
<script type=application/ld+json>{"a": 1}</script></aside></table>"""
FIELDS = {"links": every("a::text"), "cell": first("td::markdown"), "up": every(xpath="//a/../@id")}
EXPECTED = {"links": ["Tea"], "cell": f"[Tea]({URL}tea)", "up": []}


class Loader(StreamLoader):
    default_item_class = dict
    fields = {"links": every("a::text")}  # noqa: RUF012


def native(tree="lxml"):
    return StreamHtmlResponse(URL, body=PAGE, tree=tree)


def handed_over(tree="lxml"):
    response = native(tree)
    assert response.selector.root is not None
    return response


def verified():
    options = PageOptions(verifier=Verifier(1, Counter()))
    return adopt(HtmlResponse(URL, body=PAGE), StreamHtmlResponse, options)


def parsed_by_an_earlier_middleware():
    response = HtmlResponse(URL, body=PAGE)
    assert response.css("a")
    return adopt(response, StreamHtmlResponse, PageOptions())


async def rows_of(response, query):
    return [row async for row in response.aiter_rows(query, "links")]


@pytest.mark.parametrize(
    "make",
    [
        native,
        lambda: native("html5"),
        handed_over,
        lambda: handed_over("html5"),
        verified,
        parsed_by_an_earlier_middleware,
    ],
)
@pytest.mark.parametrize("names", [["links", "cell"], list(FIELDS)], ids=["one pass", "tree"])
def test_every_reader_sees_a_drop(make, names):
    query, response = Query({name: FIELDS[name] for name in names}), make()
    assert response.extract(query)["links"] == ["Tea", "Ad"]
    response.css("aside").drop()

    assert response.extract(query) == {name: EXPECTED[name] for name in names}
    assert Deferred.fromCoroutine(rows_of(response, query)).result == ["Tea"]
    loader = Loader(response=response)
    loader.add_css("links", "a::attr(href)")
    assert loader.load_item() == {"links": ["Tea", "tea"]}
    assert [link.text for link in LinkExtractor().extract_links(response)] == ["Tea"]
    assert response.structured_data()["json-ld"] == []


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(
    "options", [{"tree": "lxml"}, {"tree": "html5"}, {"limits": Limits(max_result=1000)}], ids=repr
)
def test_a_query_with_its_own_tree_or_limits_sees_a_drop(tree, options):
    response = native(tree)
    response.css("aside").drop()
    assert response.extract(Query(FIELDS, **options)) == EXPECTED
    with pytest.raises(ResultTooLarge):
        response.extract(Query(FIELDS, limits=Limits(max_result=5)))


def test_dropping_an_implied_element_drops_its_content_from_the_other_tree():
    response = native("html5")
    response.css("tbody").drop()
    assert response.extract(Query({"all": every("table")}, tree="lxml")) == {
        "all": ["<table></table>"]
    }


def test_edits_in_lxml_are_seen():
    response = native()
    response.css("a")[1].root.text = "Cake"
    assert response.extract(Query(FIELDS))["links"] == ["Tea", "Cake"]


def test_a_loader_sees_a_drop_from_a_stock_response():
    response = HtmlResponse(URL, body=PAGE)
    response.css("aside").drop()
    assert Loader(response=response).load_item() == {"links": ["Tea"]}
