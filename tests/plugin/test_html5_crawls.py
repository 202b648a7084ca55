"""The settings and the meta key that choose the html5 tree reach everything that reads a page."""

from copy import deepcopy
from typing import ClassVar

import pytest
from scrapy import Request
from scrapy.spiders import CrawlSpider, Rule

from scrapy_streamhtml import ItemLoader, LinkExtractor, Selector, StreamHtmlResponse, StreamLoader
from streamhtml import Query, every
from tests.support.crawl import crawl, crawling, fetch

PAGE = b"""<!doctype html><table><tr><td><a href=/cell>cell</a></table>
<noscript><a href=/plain>plain</a></noscript><svg viewBox=1></svg>"""
LINKS = "tbody a, noscript a"


class Loader(StreamLoader):
    default_item_class = dict
    fields: ClassVar = {"it": every("tbody a::text, noscript a::text")}


def readings(response):
    css = "tbody a::text, noscript a::text"
    loader = ItemLoader(item={}, response=response)
    loader.add_css("it", css)
    return {
        "extract": response.extract(Query({"it": every(css)}))["it"],
        "stream loader": Loader(response=response).load_item()["it"],
        "loader": loader.load_item()["it"],
        "css": response.css(css).getall(),
        "selector": Selector(response).css(css).getall(),
        "copy": response.replace(status=201).css(css).getall(),
        "links": [link.text for link in LinkExtractor(restrict_css=LINKS).extract_links(response)],
        "follow": [request.url.rpartition("/")[2] for request in response.follow_all(css=LINKS)],
    }


@pytest.mark.parametrize(
    ("settings", "meta", "expected"),
    [
        ({}, {}, ["plain"]),
        ({"STREAMHTML_TREE": "html5"}, {}, ["cell", "plain"]),
        ({}, {"streamhtml_tree": "html5"}, ["cell", "plain"]),
        ({"STREAMHTML_TREE": "html5"}, {"streamhtml_tree": "lxml"}, ["plain"]),
        ({"STREAMHTML_TREE": "html5", "STREAMHTML_SCRIPTING": True}, {}, ["cell"]),
        ({"STREAMHTML_SCRIPTING": "1"}, {"streamhtml_tree": "html5"}, ["cell"]),
        ({"STREAMHTML_SCRIPTING": True}, {}, ["plain"]),
        ({"STREAMHTML_TREE": "html5", "STREAMHTML_VERIFY": 1}, {}, ["cell", "plain"]),
        ({"STREAMHTML_TREE": "html5"}, {"streamhtml_stop_after": "svg"}, ["cell", "plain"]),
        ({"STREAMHTML_TREE": "html5"}, {"streamhtml_stop_after": Loader}, ["cell", "plain"]),
    ],
)
@crawling
async def test_every_reader_sees_the_same_tree(serve, settings, meta, expected):
    result = await fetch(serve({"/": PAGE}).url("/"), settings=settings, meta=meta)
    before = readings(result.response)
    assert before == dict.fromkeys(before, expected)
    assert "streamhtml/lxml_handovers" not in result.stats
    assert result.response.selector.root.tag == "html"
    assert readings(result.response) == before


@pytest.mark.parametrize(("tree", "count"), [("lxml", 0), ("html5", 1)])
def test_restrict_css_means_what_css_does_on_that_tree(tree, count):
    body = b"<p class=Pager><a rel=NEXT href=/2>"
    response = StreamHtmlResponse("https://shop.example/", body=body, encoding="utf-8", tree=tree)
    extractor = deepcopy(LinkExtractor(restrict_css=".pager [rel=next]"))
    assert len(extractor.extract_links(response)) == len(response.css(".pager [rel=next]")) == count


@crawling
async def test_a_crawl_spider_follows_a_selector_copied_from_a_browser(serve):
    site = serve({"/": PAGE, "/cell": PAGE})

    class Cells(CrawlSpider):
        name = "cells"
        custom_settings: ClassVar = {"STREAMHTML_TREE": "html5"}
        rules = (Rule(LinkExtractor(restrict_xpaths="/html/body/table/tbody"), "parse_cell"),)

        async def start(self):
            yield Request(site.url("/"))

        def parse_cell(self, response):
            yield {"url": response.url, "box": response.xpath("//svg/@viewBox").get()}

    assert (await crawl(Cells)).items == [{"url": site.url("/cell"), "box": "1"}]
