"""The report of the selectors that never matched."""

import re
import sys

import pytest
from scrapy import Request, Selector, Spider
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader

from corpus.server import Reply
from streamhtml import Query, every, first, rows
from tests.support.crawl import crawl, crawling
from tests.support.streaming import STREAM, STREAMING

STAT = "streamhtml/selectors_never_matched"
PATCHED = {"STREAMHTML_PATCH": True}


class Reader(Spider):
    name = "reader"
    meta = None

    async def start(self):
        for path in self.site.routes:
            yield Request(self.site.url(path), meta=self.meta)

    def parse(self, response):
        return self.read(response)


@pytest.fixture
def report(serve, caplog):
    async def run(read, settings=None, *, routes=None, **arguments):
        pages = {
            f"/{n}": f"<h1>a</h1><table><tr><td id=c{n}>b<td>c</table>".encode() for n in range(5)
        }
        with caplog.at_level("INFO"):
            result = await crawl(
                Reader, settings, site=serve(routes or pages), read=read, **arguments
            )
        assert result.errors == []
        [text] = (message for message in caplog.messages if message.startswith("Of "))
        return result.stats.get(STAT, 0), [
            x.strip() for x in text.splitlines() if "never matched" in x
        ]

    return run


def here():
    return f"{__file__}:{sys._getframe(1).f_lineno}"


@pytest.mark.parametrize("settings", [{}, {"STREAMHTML_VERIFY": 1}], ids=["plain", "verified"])
@crawling
async def test_each_is_listed_with_its_line_and_pages_the_most_tried_first(report, settings):
    places = {}

    def read(response):
        response.css("h1"), response.css("#c3"), response.xpath("count(//q)")
        if response.url.endswith("1"):
            places["rare"], _ = here(), response.xpath("//q[@id=$id]", id=1)
        for _ in range(2):
            places["price"], _ = here(), response.css("td").css(".price::text")

    assert await report(read, settings) == (
        2,
        [
            f"'.price::text' at {places['price']} never matched, on 5 pages.",
            f"'//q[@id=$id]' at {places['rare']} never matched, on 1 page.",
        ],
    )


@pytest.mark.parametrize(
    ("tree", "query", "other"),
    [
        ("lxml", lambda response: response.css("table > tbody td"), "html5"),
        ("lxml", lambda response: response.css("table").xpath("tbody/tr"), "html5"),
        ("lxml", lambda response: response.extract(Query({"a": first("tbody")})), "html5"),
        ("html5", lambda response: response.css("table > tr"), "lxml"),
        ("lxml", lambda response: response.css("h1").css("td"), None),
    ],
)
@crawling
async def test_it_says_when_the_other_tree_would_have_matched(report, tree, query, other):
    _, [line] = await report(lambda response: query(response) and None, {"STREAMHTML_TREE": tree})
    assert re.findall(r"would have matched in the (\w+) tree", line) == [other] * bool(other)


CELLS = Query({"cells": rows("td", {"id": first("::attr(id)"), "price": every(".price")})})


async def _streams(response):
    async for _ in response.aiter_rows(CELLS, "cells"):
        pass


WAYS = {
    "extract": (lambda response: response.extract(CELLS), "'.price' (field cells.price) at"),
    "rows": (_streams, "'.price' (field cells.price) at"),
    "loader": (lambda response: ItemLoader({}, response=response).add_css("a", "q"), "'q' at"),
    "text": (lambda response: Selector(text="<p>").css("q"), "'q' at"),
    "after a handover": (lambda response: (response.selector.root, response.css("q")), "'q' at"),
    "links": (
        lambda page: LinkExtractor(restrict_xpaths="//nav").extract_links(page),
        "'//nav' at",
    ),
}


@pytest.mark.parametrize("way", WAYS)
@crawling
async def test_every_way_to_query_is_covered(report, way):
    query, start = WAYS[way]

    def read(response):
        return query(response) if way == "rows" else query(response) and None

    meta = STREAM if way == "rows" else None
    count, [line] = await report(read, PATCHED | STREAMING, meta=meta)
    assert (count, line.startswith(f"{start} {__file__}"), line.endswith("5 pages.")) == (
        1,
        True,
        True,
    )


@pytest.mark.parametrize(
    "query",
    [
        lambda response, xpath: response.xpath(xpath),
        lambda response, xpath: response.xpath(xpath, unused=1),
        lambda response, xpath: response.extract(Query({"a": first(xpath=xpath)})),
    ],
    ids=["plain", "variables", "field"],
)
@crawling
async def test_a_string_function_that_only_gives_nothing_has_missed(report, query):
    def read(response):
        for xpath in ("normalize-space(//h2)", "string(//*[@id='c3'])"):
            query(response, xpath)

    _, [line] = await report(read)
    assert line.startswith("'normalize-space(//h2)'")


@crawling
async def test_the_fields_of_xml_are_covered(report):
    routes = {"/": Reply(b"<a><b/></a>", content_type="text/xml")}
    query = Query({"b": first("b"), "date": first("pubDate")})
    _, [line] = await report(lambda response: response.extract(query) and None, routes=routes)
    assert line.startswith("'pubDate' (field date)")


@crawling
async def test_selectors_from_an_f_string_are_bounded_and_crowd_out_no_other(report):
    def read(response):
        for number in range(2000):
            response.xpath(f"//*[@id='{response.url}{number}']")
        response.css(".price")

    count, lines = await report(read)
    assert (count, len(lines)) == (101, 11)
    assert lines[0].startswith("'.price'")
    assert lines[-1] == "Over 91 more selectors never matched."


@crawling
async def test_the_patchs_own_check_does_not_silence_the_warning(report, caplog):
    assert await report(lambda response: None, PATCHED) == (0, [])
    assert "other pieces of HTML" not in caplog.text
    assert "did nothing in this crawl" in caplog.text


@pytest.mark.parametrize(
    ("read", "cost"),
    [(lambda response: response.selector.root, "cost "), (Selector, "cost about ")],
    ids=["handover", "stock selector"],
)
@crawling
async def test_a_line_that_made_lxml_parse_has_its_cpu_time(report, caplog, read, cost):
    await report(lambda response: [read(response)][1:], routes={"/": b"<p>a" * 50_000})
    assert (
        float(re.search(rf"1 lxml parses at .* They {cost}([\d.]+) s of CPU", caplog.text)[1]) > 0
    )
