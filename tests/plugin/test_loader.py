"""response.extract() and StreamLoader."""

import gc
import weakref
from dataclasses import dataclass
from decimal import Decimal
from typing import ClassVar

import parsel
import pytest
import scrapy
import scrapy.loader
from itemloaders.processors import Join, MapCompose, TakeFirst
from scrapy.http import HtmlResponse, XmlResponse

from corpus.server import Reply
from scrapy_streamhtml import Selector, StreamHtmlResponse, StreamLoader
from streamhtml import (
    ConversionError,
    Limits,
    Query,
    TooDeep,
    TooManyNodes,
    count,
    every,
    first,
    rows,
)
from tests.support.crawl import crawl, crawling, fetch

PAGE = """<title>Чай</title><h1> Green <b>tea</b></h1><!-- a  note -->
<table><tr><td class=price>4.50<td class=price>3</table><footer><a href=/up>Up</a></footer>"""
NAME = Query({"name": first("h1", text=True)})
CELLS = {"cells": count("tbody td")}


def page(**options):
    return StreamHtmlResponse("http://127.0.0.1/", body=PAGE, encoding="utf-8", **options)


def lanes(result):
    return [result.stats.get(f"streamhtml/lanes/{lane}", 0) for lane in ("stream", "dom")]


async def crawl_with(callback, url, **settings):
    class OnePage(scrapy.Spider):
        name = "one"
        start_urls: ClassVar = [url]

        def parse(self, response):
            return callback(response)

    return await crawl(OnePage, settings)


class Product(scrapy.Item):
    name = scrapy.Field()
    prices = scrapy.Field(input_processor=MapCompose(Decimal))
    up = scrapy.Field()
    absent = scrapy.Field()


class Processors:
    default_item_class = Product
    default_output_processor = TakeFirst()
    name_in = MapCompose(str.upper)
    prices_out = staticmethod(sum)


class ProductLoader(Processors, StreamLoader):
    fields: ClassVar = {
        "name": first("h1", text=True),
        "prices": every(".price::text"),
        "absent": first("q"),
    }


PRODUCT = Product(name="GREEN TEA", prices=Decimal("7.50"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@crawling
async def test_extract_reads_the_responses_encoding_and_builds_no_tree(serve, encoding):
    reply = Reply(PAGE.encode(encoding), content_type=f"text/html; charset={encoding}")
    query = Query({"title": first("title::text")})
    url = serve({"/": reply}).url()
    # Any tree would have more nodes.
    result = await crawl_with(lambda r: r.extract(query), url, STREAMHTML_MAX_NODES=1)
    assert (result.items, lanes(result)) == ([{"title": "Чай"}], [1, 0])


@pytest.mark.parametrize(
    ("before", "expected_lanes"),
    [
        (lambda response: None, [2, 0]),
        (lambda response: response.css("h1"), [0, 2]),
        (lambda response: response.css("footer").drop(), [0, 2]),
        (lambda response: response.css("footer")[0].root.clear(), [0, 2]),
    ],
    ids=["unparsed", "parsed", "dropped from", "edited in lxml"],
)
@crawling
async def test_a_tree_is_used_once_there_is_one(serve, before, expected_lanes):
    def callback(response):
        before(response)
        return [response.extract(NAME), ProductLoader(response=response).load_item()]

    result = await crawl_with(callback, serve({"/": PAGE.encode()}).url())
    assert (result.items, lanes(result)) == ([{"name": "Green tea"}, PRODUCT], expected_lanes)


@pytest.mark.parametrize(
    ("setting", "own", "cells", "expected_lanes"),
    [
        ("lxml", None, 0, [1, 0]),
        ("lxml", "html5", 2, [0, 1]),
        ("html5", None, 2, [0, 1]),
        ("html5", "lxml", 0, [1, 0]),
    ],
)
@crawling
async def test_the_tree_is_the_querys_or_else_the_responses(
    serve, setting, own, cells, expected_lanes
):
    url = serve({"/": PAGE.encode()}).url()
    query = Query(CELLS, tree=own)
    result = await crawl_with(lambda r: r.extract(query), url, STREAMHTML_TREE=setting)
    assert (result.items, lanes(result)) == ([{"cells": cells}], expected_lanes)


@pytest.mark.parametrize("field", [count("td"), count(xpath="//td/../td")], ids=["stream", "dom"])
def test_the_limits_are_the_querys_or_else_the_responses(field):
    tight, loose = Limits(max_depth=3), Limits()
    assert page(limits=tight).extract(Query({"n": field}, limits=loose)) == {"n": 2}
    with pytest.raises(TooDeep):
        page(limits=tight).extract(Query({"n": field}))
    with pytest.raises(TooDeep):
        page().extract(Query({"n": field}, limits=tight))


def test_extract_takes_only_a_query():
    with pytest.raises(TypeError, match=r"takes a streamhtml\.Query"):
        page().extract({"name": first("h1")})


@crawling
async def test_a_failing_convert_fails_its_callback(serve):
    query = Query({"prices": every(".price::text", convert=int)})
    result = await crawl_with(lambda r: r.extract(query), serve({"/": PAGE.encode()}).url())
    assert [(type(error), error.value) for error in result.errors] == [(ConversionError, "4.50")]


@crawling
async def test_a_loader_gives_scrapys_item_and_parses_only_for_add_css(serve):
    class StockLoader(Processors, scrapy.loader.ItemLoader):
        pass

    result = await fetch(serve({"/": PAGE.encode()}).url())
    response = result.response
    ours, stock = ProductLoader(response=response), StockLoader(response=response)
    stock.add_xpath("name", "normalize-space(//h1)")
    stock.add_css("prices", ".price::text")
    for loader in (ours, stock):
        loader.add_value("prices", "1")
    assert ours.get_output_value("name") == stock.get_output_value("name") == "GREEN TEA"
    assert not response.selector._document.source.is_parsed
    for loader in (ours, stock):
        loader.nested_css("footer").add_xpath("up", "a/@href")
        loader.replace_css("name", "b::text")
    assert ours.load_item() == stock.load_item()
    assert ours.load_item() == {"name": "TEA", "prices": Decimal("8.50"), "up": "/up"}
    assert lanes(result) == [1, 0]
    assert result.stats["streamhtml/lxml_handovers"] == 1  # the stock loader's


def test_a_subclass_adds_replaces_and_removes_fields():
    class Linking:
        fields: ClassVar = {"up": first("a::attr(href)")}

    class Short(Linking, ProductLoader):
        fields: ClassVar = {"name": every("h1 ::text"), "prices": None}
        name_out = Join("|")

    class Same(Short):
        pass

    assert Same(response=page()).load_item() == {"name": " GREEN |TEA", "up": "/up"}
    assert ProductLoader(response=page()).load_item() == PRODUCT


@pytest.mark.parametrize(
    ("declared", "error", "message"),
    [
        ({"name": first("h1[")}, ValueError, "field 'name' has the invalid selector"),
        ({"name": "h1"}, TypeError, "field 'name' must be first"),
        ([first("h1")], TypeError, "Wrong.fields must be a mapping"),
        (NAME, TypeError, "Wrong.fields must be a mapping"),
    ],
)
def test_wrong_fields_fail_when_the_class_is_defined(declared, error, message):
    with pytest.raises(error, match=message):
        type("Wrong", (StreamLoader,), {"fields": declared})


@dataclass
class Listing:
    cells: list | None = None
    quotes: int | None = None


def test_rows_and_a_count_of_zero_reach_a_dataclass_through_processors_with_context():
    class Loader(StreamLoader):
        fields: ClassVar = {"cells": rows("td", {"price": first("::text")}), "quotes": count("q")}
        cells_in = MapCompose(lambda row, loader_context: row["price"] + loader_context["unit"])
        quotes_out = TakeFirst()

    item = Listing(cells=[{"price": "0"}])
    loaded = Loader(item, response=page(), unit=" €").load_item()
    assert loaded is item
    assert item == Listing([{"price": "0"}, "4.50 €", "3 €"], 0)


class KindsLoader(StreamLoader):
    default_item_class = dict
    fields: ClassVar = {
        "texts": every(xpath=".//h1 | .//b/text() | .//comment() | .//@href", text=True),
        "rows": rows(xpath=".//h1/node() | .//h1/../node()[2]", fields=NAME.fields),
        "n": first(xpath="count(.//td)", text=True),
        "b": first("b"),
    }


@pytest.mark.parametrize(
    "source",
    [
        lambda: {"response": page()},
        lambda: {"response": HtmlResponse("http://127.0.0.1/", body=PAGE, encoding="cp1251")},
        lambda: {"selector": Selector(text=PAGE)},
        lambda: {"selector": parsel.Selector(PAGE)},
        lambda: {"selector": page().css("body")},
    ],
    ids=["our response", "Scrapy's response", "our selector", "parsel's selector", "a list"],
)
def test_any_response_or_selector_gives_the_same_item(source):
    assert KindsLoader(**source()).load_item() == {
        "texts": ["Green tea", "tea", "a note", "/up"],
        "rows": [{"name": None}],
        "n": ["2.0"],
        "b": ["<b>tea</b>"],
    }


def test_a_selector_comes_before_the_response():
    response = page()
    loader = ProductLoader(selector=response.css("td")[1], response=response)
    assert loader.load_item() == {"prices": Decimal(3)}


def test_xml_is_read_as_xml():
    response = XmlResponse("http://127.0.0.1/", body=b"<r><H1>a</H1><h1>b</h1></r>")
    assert ProductLoader(response=response).load_item() == {"name": "B"}


def test_a_loader_without_a_page_takes_values():
    loader = ProductLoader()
    loader.add_value("name", "tea")
    assert loader.load_item() == {"name": "TEA"}


@pytest.mark.parametrize(
    "use",
    [
        lambda selector: selector.get(),
        lambda selector: selector.css("b").getall(),
        lambda selector: selector.re("G.*n"),
        lambda selector: (selector.type, selector.attrib, selector.root.tag),
        lambda selector: dict(selector.namespaces),
        lambda selector: selector.register_namespace("a", "b") or selector.xpath("//a:a"),
        lambda selector: repr(selector),
        bool,
        str,
    ],
)
def test_the_loaders_selector_is_an_ordinary_one_whatever_is_asked_of_it_first(use):
    selector = ProductLoader(response=page()).selector
    assert use(selector) == use(Selector(page()))
    assert type(selector) is Selector


def test_a_limit_is_raised_each_time_that_the_loader_needs_a_tree():
    loader = ProductLoader(response=page(limits=Limits(max_nodes=3)))
    for _ in range(2):
        with pytest.raises(TooManyNodes):
            loader.add_css("up", "a::text")
    assert loader.load_item() == PRODUCT


def test_a_loader_leaves_no_cycle_that_keeps_its_page():
    response = page()
    reference = weakref.ref(response)
    gc.disable()
    try:
        ProductLoader(response=response).add_css("up", "a::text")
        del response
        assert reference() is None
    finally:
        gc.enable()
