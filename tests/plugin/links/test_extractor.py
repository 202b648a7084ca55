import copy
import pickle
import re
from html import escape
from random import Random

import pytest
import scrapy.linkextractors
from scrapy import Request
from scrapy.http import HtmlResponse, TextResponse, XmlResponse
from scrapy.linkextractors.lxmlhtml import LxmlParserLinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from corpus import generate_page, written_pages
from corpus.server import Reply
from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse
from streamhtml import BudgetExceeded, Limits
from tests.support import shared
from tests.support.crawl import STOCK, crawl, crawling
from tests.support.effort import LONG
from tests.support.oracle import needs_libxml2_2_14, responses
from tests.support.sanitizer import trials
from tests.support.soup import soup
from tests.support.urls import generate_url

pytestmark = needs_libxml2_2_14
StockExtractor = scrapy.linkextractors.LinkExtractor
URL = "http://shop.example/dir/page"


def last_segment(url):
    return None if len(url) % 5 == 0 else url.rpartition("/")[2]


ARGUMENTS = [
    {},
    {"allow": [r"/\w+/", re.compile("HTML", re.I)], "deny": r"\?", "unique": False},
    {"allow_domains": ["Shop.example", "com", "a:80"], "deny_domains": "twitter.com"},
    {"deny_domains": "shop.example", "deny_extensions": ["html", "tar.gz", "PDF", "", "k"]},
    {"restrict_xpaths": ["//ul", "//comment()", "(//a)[3]"], "restrict_css": "footer, .nav"},
    {"restrict_css": "li", "unique": False, "deny_extensions": []},
    {"restrict_text": [r"^\s*[A-M]", "e$"], "strip": False},
    {"tags": ["img", "link", "script", "use"], "attrs": ["src", "href", "xlink:href"]},
    {"canonicalize": True},
    {"process_value": last_segment},
]
EVERYTHING = {"tags": "*", "attrs": "*", "deny_tags": ["div", "li"], "deny_attrs": "class"}
if scrapy.version_info < (2, 17):  # It has no wildcards.
    EVERYTHING = {
        "tags": "a area base clipPath form img input link meta my-link script span svg use".split(),
        "attrs": "action checked content href id rel src title viewBox xlink:href".split(),
    }

PAGE = """<base href="/base/"><title><a href=no></title>
<ul class=nav><li><a href=" a b " rel="me,NoFollow">One <b>bold</b><!-- c --> &amp; <i>é</i></a>
<li><A HREF=two.html href=twice rel>Two<script>x<y</script></A><li><a href>Empty</a><a>None</a></ul>
<a href="/outer">out<div><a href="/inner?a=1&copy=2&amp;b#x">in</a>after</div></a>
<map><area href="//cdn.example/x.PDF"><area href="http://[bad"></map><input checked>
<table><a href=fostered>F</a><tr><td><a href=two.html>Again</a></table>
<svg><a xlink:href=/svg href=/svg2><text>S</text></a><clipPath href=clip viewBox=v /></svg>
<template><a href=template>T</a></template><my-link href=custom>C</my-link>
<footer><a href="mailto:a@shop.example">Mail</a><a href="?q=é">Query</a></footer>
</html><a href=late>Late</a>"""


def links(extractor, response):
    try:
        return extractor.extract_links(response)
    except (AttributeError, TypeError, ValueError) as error:
        return type(error)


def assert_same_links(body, arguments=ARGUMENTS, **kwargs):
    stock, ours, stats = responses(body, **kwargs)
    for each in arguments:
        assert links(LinkExtractor(**each), ours) == links(StockExtractor(**each), stock), each
    assert stats == {}


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages_give_scrapys_links(path):
    everything = {**EVERYTHING, "restrict_xpaths": "(//body//*[a])[position() < 20] | //head"}
    # A normal run gives each page a third of the arguments, chosen by its name.
    some = ARGUMENTS if LONG else Random(path.name).sample(ARGUMENTS, len(ARGUMENTS) // 3)
    assert_same_links(shared.unzip(path), [*some, everything], encoding="utf-8")


def test_our_own_pages_give_scrapys_links():
    for body in [PAGE, "", "text", generate_page(30_000, seed=1), *written_pages().values()]:
        assert_same_links(body, [*ARGUMENTS, EVERYTHING], encoding="utf-8")


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "shift_jis", "utf-16"])
def test_generated_urls_give_scrapys_links(encoding):
    random = Random(encoding)
    for _ in trials(40):
        base, *urls = (escape(generate_url(random)) for _ in range(25))
        body = f'<base href="{base}"><ul>' + "".join(f'<li><a href="{url}">Ae</a>' for url in urls)
        assert_same_links(body.encode(encoding, "xmlcharrefreplace"), encoding=encoding)


def test_a_region_that_is_text_fails_as_in_scrapy():
    assert_same_links(PAGE, [{"restrict_xpaths": "//a/@href"}, {"restrict_xpaths": "//a["}])


@pytest.mark.parametrize("query", ["b", "li", "div", "div a", "ul, footer", "base"])
def test_what_was_dropped_has_no_links_and_no_text(query):
    stock, ours, stats = responses(PAGE)
    for response in (stock, ours):
        response.css(query).drop()
    for each in [*ARGUMENTS, EVERYTHING]:
        assert links(LinkExtractor(**each), ours) == links(StockExtractor(**each), stock)
    assert stats == {}


def test_edits_made_through_lxml_are_seen():
    stock, ours, _ = responses(PAGE)
    plain = stock.copy()
    for response in (stock, ours, plain):
        response.css("a")[0].root.set("href", "/edited")
    expected = StockExtractor().extract_links(stock)
    assert expected[0].url == "http://shop.example/edited"
    assert LinkExtractor().extract_links(ours) == LinkExtractor().extract_links(plain) == expected


@pytest.mark.parametrize("cls", [HtmlResponse, TextResponse, XmlResponse])
def test_scrapys_own_responses_give_the_same_links(cls):
    body = (
        '<html xmlns="http://www.w3.org/1999/xhtml"><li><a href="x">A</a><A href="y"/></li></html>'
    )
    for each in ARGUMENTS:
        ours, stock = (cls(URL, body=body, encoding="utf-8") for _ in range(2))
        assert LinkExtractor(**each).extract_links(ours) == links(StockExtractor(**each), stock)


@pytest.mark.parametrize("is_left_alone", [False, True])
def test_lxml_parses_a_plain_response_only_if_its_request_asks(is_left_alone):
    request = Request(URL, meta={"streamhtml": not is_left_alone})
    response = HtmlResponse(URL, body=PAGE, encoding="utf-8", request=request)
    assert LinkExtractor().extract_links(response)
    assert (response._cached_selector is not None) == is_left_alone


def test_the_html5_tree_gives_what_scrapy_finds_in_that_tree():
    ours, handed_over = (
        StreamHtmlResponse(URL, body=PAGE, encoding="utf-8", tree="html5") for _ in range(2)
    )
    for each in [*ARGUMENTS, EVERYTHING, {"tags": "clipPath", "attrs": "viewBox"}]:
        assert links(LinkExtractor(**each), ours) == links(StockExtractor(**each), handed_over)
    assert [link.text for link in LinkExtractor(restrict_css="tbody").extract_links(ours)] == [
        "Again"
    ]
    assert ours.selector._document.is_as_downloaded


def test_nested_links_answer_to_the_budget():
    body = "<b href=x>" * 20_000 + "text " * 200_000
    response = StreamHtmlResponse(URL, body=body, encoding="utf-8", limits=Limits(budget=0.05))
    with pytest.raises(BudgetExceeded):
        LinkExtractor(tags="b").extract_links(response)


def test_it_can_be_pickled_and_copied():
    stock, ours, _ = responses(PAGE)
    for each in ARGUMENTS:
        extractor = LinkExtractor(**each)
        extractor.extract_links(ours)
        for twin in (pickle.loads(pickle.dumps(extractor)), copy.deepcopy(extractor)):
            assert twin.extract_links(ours) == StockExtractor(**each).extract_links(stock)


class Allowing:
    def _link_allowed(self, link):
        return "two" not in link.url and super()._link_allowed(link)


class Processing:
    def _process_links(self, links):
        return super()._process_links(links[::-1])


class Extracting:
    def _extract_links(self, selector, response_url, response_encoding, base_url):
        return super()._extract_links(
            selector, response_url, response_encoding, base_url="http://other.example/"
        )


class Reassigning:
    def extract_links(self, response):
        self.deny_extensions = [".html", "er"]
        self.allow_domains = ["shop.example"]
        return super().extract_links(response)


class ShoutingParser(LxmlParserLinkExtractor):
    def _iter_links(self, document):
        for element, name, value in super()._iter_links(document):
            yield element, name, value.upper()


class WithOwnParser:
    def __init__(self):
        super().__init__()
        self.link_extractor = ShoutingParser(unique=True)


@pytest.mark.parametrize("mixin", [Allowing, Processing, Extracting, Reassigning, WithOwnParser])
def test_subclasses_work_as_on_scrapys(mixin):
    stock, ours, _ = responses(PAGE)
    expected = type("Stock", (mixin, StockExtractor), {})().extract_links(stock)
    assert expected != StockExtractor().extract_links(stock)
    assert type("Ours", (mixin, LinkExtractor), {})().extract_links(ours) == expected


def site_spider(extractor):
    class SiteSpider(CrawlSpider):
        name = "site"
        rules = (
            Rule(extractor(restrict_css="nav")),
            Rule(extractor(allow="/item/", deny="secret"), callback="parse_item"),
        )

        def parse_item(self, response):
            yield {"url": response.url, "text": response.meta["link_text"]}

    return SiteSpider


@crawling
async def test_a_crawl_spider_follows_the_same_links_without_lxml(serve, caplog):
    routes = {
        "/": b"<nav><a href=list/2>Next</a></nav><a href='item/1#top'>One</a><a href=item/secret>",
        "/list/2": b"<base href='/item/'><a href=2>Two</a><a href=3.pdf><a href=../item/3>3</a>",
        **{f"/item/{number}": Reply(b"<h1>Item</h1>") for number in (1, 2, 3)},
    }
    start_urls = [serve(routes).url("/")]
    ours = await crawl(site_spider(LinkExtractor), start_urls=start_urls)
    stock = await crawl(site_spider(StockExtractor), STOCK, start_urls=start_urls)
    assert sorted(item["text"] for item in ours.items) == ["3", "One", "Two"]
    assert sorted(map(str, ours.items)) == sorted(map(str, stock.items))
    assert "streamhtml/lxml_handovers" not in ours.stats
    assert "scrapy_streamhtml import" not in caplog.text


def test_tag_soup_gives_scrapys_links():
    random = Random(4)
    for _ in range(300):
        assert_same_links(soup(random), [{}, {**EVERYTHING, "unique": False}])


@pytest.mark.parametrize("unit", [b"<div>", b"<div><a href=x></a>"])
def test_nested_regions_have_one_budget(unit):
    response = StreamHtmlResponse("http://a/", body=unit * 100_000, limits=Limits(budget=0.3))
    with pytest.raises(BudgetExceeded):
        LinkExtractor(restrict_css="div").extract_links(response)
