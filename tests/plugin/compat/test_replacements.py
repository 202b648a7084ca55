"""A project's monkey patches of Scrapy and parsel stay in effect."""

import subprocess
import sys
from functools import wraps

import parsel
import pytest
import scrapy
from scrapy.http import HtmlResponse, TextResponse
from scrapy.linkextractors import LinkExtractor, lxmlhtml

import scrapy_streamhtml
from scrapy_streamhtml._compat.parts import PARTS
from tests.support.crawl import STOCK, crawl, crawling

PAGE = b"<h1>Tea</h1><a href=/a>one</a><a href=/b>two</a>"


class Spider(scrapy.Spider):
    name = "replaced"

    def parse(self, response):
        yield {
            "get": response.css("h1::text").get(),
            "first": response.css("h1::text").extract_first(),
            "made": parsel.Selector(response.text).css("h1::text").get(),
            "joined": response.urljoin("c"),
            "links": [link.url for link in LinkExtractor().extract_links(response)],
        }


@pytest.fixture(autouse=True)
def restored_parts(monkeypatch):
    for part in PARTS:
        monkeypatch.setattr(part, "works", part.works)


@pytest.mark.parametrize(
    ("owner", "name", "change", "part"),
    [
        (parsel.Selector, "get", str.upper, "Selector"),
        (scrapy.Selector, "css", lambda found: found[1:], "Selector"),
        (parsel.SelectorList, "extract_first", str.upper, "Selector"),
        (TextResponse, "urljoin", str.upper, "urljoin"),
        (LinkExtractor, "_link_allowed", lambda _: False, "LinkExtractor"),
        (lxmlhtml.LxmlParserLinkExtractor, "_iter_links", lambda _: [], "LinkExtractor"),
        (lxmlhtml, "safe_url_string", lambda url: f"{url}/x", "LinkExtractor"),
    ],
)
@crawling
async def test_a_replacement_is_still_called(serve, monkeypatch, caplog, owner, name, change, part):
    urls = [serve({"/": PAGE}).url()]
    unchanged = await crawl(Spider, STOCK, start_urls=urls)
    original = getattr(owner, name)
    replacement = wraps(original)(lambda *args, **kwargs: change(original(*args, **kwargs)))
    monkeypatch.setattr(owner, name, replacement)
    stock = await crawl(Spider, STOCK, start_urls=urls)
    ours = await crawl(Spider, {"STREAMHTML_PATCH": True}, start_urls=urls)
    assert unchanged.items != stock.items == ours.items != []
    assert caplog.text.count(f"cannot rely on {part}, because {__name__} has replaced") == 1


@crawling
async def test_an_added_method_turns_nothing_off(serve, monkeypatch):
    for cls in (parsel.Selector, scrapy.Selector, LinkExtractor):
        monkeypatch.setattr(cls, "helper", lambda self: None, raising=False)
    result = await crawl(Spider, {"STREAMHTML_PATCH": True}, start_urls=[serve({"/": PAGE}).url()])
    assert result.stats["streamhtml/queried"] == 1
    assert "streamhtml/failed_self_checks" not in result.stats


@pytest.mark.parametrize("name", ["_iter_links", "_process_links", "_deduplicate_if_needed"])
def test_a_method_replaced_on_one_extractor_is_still_called(name):
    def links(cls):
        extractor = cls()
        original = getattr(extractor.link_extractor, name)
        setattr(extractor.link_extractor, name, lambda given: list(original(given))[:1])
        return extractor.extract_links(HtmlResponse("http://shop.example/", body=PAGE))

    assert [link.text for link in links(LinkExtractor)] == ["one"]
    assert links(scrapy_streamhtml.LinkExtractor) == links(LinkExtractor)


def test_a_replacement_made_before_the_import_is_not_taken_for_scrapys():
    program = """
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
LinkExtractor._link_allowed = lambda self, link: "b" in link.url
import scrapy_streamhtml
page = HtmlResponse("http://x.example/", body=b"<a href=c></a><a href=b></a>")
print(*[link.url for link in scrapy_streamhtml.LinkExtractor().extract_links(page)])
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True)
    assert done.stdout.split() == ["http://x.example/b"], done.stderr
    assert "__main__ has replaced" in done.stderr
