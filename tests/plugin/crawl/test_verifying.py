import gc
import logging
import re
import weakref
from itertools import count as numbers

import pytest
import scrapy.linkextractors
from parsel.selector import CannotDropElementWithoutParent
from parsel.xpathfuncs import set_xpathfunc
from scrapy import Spider
from scrapy.http import HtmlResponse

from corpus import written_pages
from scrapy_streamhtml import (
    ItemLoader,
    LinkExtractor,
    Selector,
    StreamHtmlResponse,
    StreamLoader,
)
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.verifying import Verifier
from scrapy_streamhtml._responses.base import adopt
from streamhtml import Limits, Query, count, every, first, rows
from tests.support import shared
from tests.support.crawl import STOCK, crawl, crawling, fetch
from tests.support.oracle import Counter, needs_libxml2_2_14, outcome

pytestmark = needs_libxml2_2_14

URL = "http://shop.example/"
PRODUCT = written_pages()["product"]
#: lxml loses the last link.
DEEP = b"<main><a href=/1>first</a>" + b"<div>" * 2100 + b"<a href=/2>last</a>"
FIELDS = {
    "title": first("title", text=True),
    "links": every("a::attr(href)"),
    "count": count("a"),
    "rows": rows("li", {"text": first(xpath="string()"), "html": every("a")}),
}


class PageLoader(StreamLoader):
    default_item_class = dict
    fields = FIELDS


class OwnSelector(Selector):
    pass


def verified(body, **limits):
    """A stock response, and ours with its stats."""
    stats = Counter()
    stock = HtmlResponse(URL, body=body, encoding="utf-8")
    options = PageOptions(limits=Limits(**limits), stats=stats, verifier=Verifier(1, stats))
    return stock, adopt(stock, StreamHtmlResponse, options), stats


def tally(stats):
    names = ("verify/queries", "verify/differences", "lxml_handovers")
    return tuple(stats.get(f"streamhtml/{name}", 0) for name in names)


def messages(caplog):
    return [each.getMessage() for each in caplog.records if each.name.endswith(".verifying")]


class UsingSpider(Spider):
    name = "using"

    def parse(self, response):
        yield {"found": self.use(response)}


#: Each with the queries that it makes on DEEP, and how many of those differ.
USES = {
    "css": (lambda page: page.css("a::text").getall(), 1, 1),
    "xpath": (lambda page: page.xpath("//a[@href != $no]/@href", no="").getall(), 1, 1),
    "number": (lambda page: page.xpath("count(//a)").get(), 1, 1),
    "elements": (lambda page: [a.css("::text").get() for a in page.css("a")], 1, 1),
    "selector": (lambda page: Selector(page).css("a::text").getall(), 1, 1),
    "subclass": (lambda page: OwnSelector(page).css("a::text").getall(), 1, 1),
    "replaced": (lambda page: page.replace(status=201).css("a::text").getall(), 1, 1),
    "get": (lambda page: page.selector.get(), 0, 1),
    "loader": (lambda page: ItemLoader({}, response=page).get_css("a::text"), 1, 1),
    "stream loader": (lambda page: PageLoader(response=page).load_item(), 4, 2),
    "links": (lambda page: LinkExtractor().extract_links(page), 1, 1),
    "regions": (lambda page: LinkExtractor(restrict_css="main").extract_links(page), 1, 1),
}


@pytest.mark.parametrize("name", USES)
@crawling
async def test_a_difference_is_counted_and_logged_and_the_spider_gets_lxmls(serve, caplog, name):
    use, queries, differences = USES[name]
    url = serve({"/": DEEP}).url()
    unverified = await crawl(UsingSpider, start_urls=[url], use=use)
    assert messages(caplog) == []
    result = await crawl(UsingSpider, {"STREAMHTML_VERIFY": 1}, start_urls=[url], use=use)
    assert "/2" not in str(result.items)
    assert "last" not in str(result.items)
    assert result.items != unverified.items
    assert (len(result.items), tally(result.stats)) == (1, (queries, differences, 0))
    *logged, summary = messages(caplog)
    assert [url in message for message in logged] == [True] * differences
    assert f"{queries} queries on 1 responses and found {differences} differences" in summary


def test_the_log_has_the_query_and_both_values(caplog):
    verified(DEEP)[1].css("a::text")
    assert messages(caplog) == [
        f"Difference on {URL} in css('a::text'): streamhtml gives ['first', 'last'] "
        "and lxml gives ['first']. The spider gets lxml's."
    ]


@pytest.mark.parametrize("query", ["a::text", "a", "main"])
def test_long_values_are_cut_to_where_they_part(caplog, query):
    verified(b"<main>" + b"<a>same</a>" * 500 + b"<b>" * 2044 + b"<i><i><a>last</a>")[1].css(query)
    [message] = messages(caplog)
    assert "last" in message
    assert len(message) < 1300


def browse(page):
    """A spider's usual calls, with edits."""
    found = [page.xpath("//comment() | //title/text()").getall(), page.xpath("1 = 1").get()]
    page.css("script, li b").drop()
    for item in page.css("li")[:30]:
        found += [item.attrib, item.xpath("string()").re(r"\w+"), item.css("a").attrib, repr(item)]
        item.css("a").drop()
        found += [item.get(), item.xpath("..").xpath("count(*)").get()]
    found += [request.url for request in page.follow_all(css="a[href^='/']")]
    found += [page.xpath("re:match(//title, '(.)(.)')").getall(), outcome(page.xpath, "//a[")]
    page.selector.register_namespace("regex", "http://exslt.org/regular-expressions")
    return [*found, page.xpath("//a[regex:test(@href, 's')]/@href").getall()]


def assert_no_differences(body):
    stock, ours, stats = verified(body)
    assert ours.extract(Query(FIELDS)) == Query(FIELDS).extract(body, encoding="utf-8")
    assert browse(ours) == browse(stock)
    expected = scrapy.linkextractors.LinkExtractor(canonicalize=True).extract_links(stock)
    assert LinkExtractor(canonicalize=True).extract_links(ours) == expected
    queries, *others = tally(stats)
    assert (queries >= 13, others) == (True, [0, 0])


def test_our_own_pages_have_no_differences():
    for body in written_pages().values():
        assert_no_differences(body)


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz")[::4])
def test_real_pages_have_no_differences(path):
    assert_no_differences(shared.unzip(path))


def test_a_difference_below_a_sub_selector_is_found_and_checking_goes_on():
    _, ours, stats = verified(b"<p><i>a</i></p><div><a href=/1>b</a></div>" + DEEP)
    [paragraph] = ours.css("p")
    assert paragraph.xpath("following::a/@href").getall() == ["/1", "/1"]
    assert paragraph.css("i").xpath("text()").get() == "a"
    assert tally(stats) == (4, 1, 0)


def test_after_differing_elements_old_and_new_selectors_share_lxmls_tree():
    _, ours, stats = verified(b"<p>a</p>" + DEEP)
    [paragraph] = ours.css("p")
    [link] = ours.css("a")
    link.drop()
    paragraph.root.text = "b"
    assert ours.css("a, p").getall() == ["<p>b</p>"]
    assert tally(stats) == (2, 1, 0)


def test_a_handover_is_counted_as_in_an_unverified_crawl():
    _, ours, stats = verified(b"<p>a<b>x</b></p><p>b</p>")
    paragraphs = ours.css("p")
    ours.css("b").drop()
    paragraphs[1].root.text = "c"
    assert paragraphs.getall() == ours.css("p").getall() == ["<p>a</p>", "<p>c</p>"]
    assert tally(stats) == (2, 0, 1)


def test_a_function_of_lxmls_is_one_handover():
    _, ours, stats = verified(b"<p>a</p><p>b</p>")
    set_xpathfunc("is-b", lambda context: context.context_node.text == "b")
    try:
        ours.xpath("//p[is-b()]").drop()
    finally:
        set_xpathfunc("is-b", None)
    assert ours.css("p").getall() == ["<p>a</p>"]
    assert tally(stats) == (1, 0, 1)


def test_the_spider_gets_lxmls_errors():
    _, ours, stats = verified(b"<p {{x}}>")
    with pytest.raises(CannotDropElementWithoutParent):
        ours.selector.drop()
    with pytest.raises((KeyError, ValueError)):
        ours.css("p").attrib  # noqa: B018
    assert tally(stats) == (1, 1, 0)


def test_a_drop_that_only_lxml_refuses_is_a_difference():
    _, ours, stats = verified(b"<p><b>a</b>\x01")
    with pytest.raises(ValueError, match="XML compatible"):
        ours.css("b").drop()
    assert ours.css("b::text").get() == "a"
    assert tally(stats) == (1, 1, 0)


def test_a_page_past_a_limit_is_a_difference(caplog):
    stock, ours, stats = verified(PRODUCT, max_depth=2)
    assert ours.css("h1::text").getall() == stock.css("h1::text").getall() != []
    assert ours.extract(Query({"links": count("a")})) == {"links": len(stock.css("a"))}
    assert len(LinkExtractor(unique=False).extract_links(ours)) > 1
    assert tally(stats) == (3, 3, 0)
    assert all("the error TooDeep" in message for message in messages(caplog))


def test_callbacks_run_once_for_each_value():
    _, ours, stats = verified(b"<a href=x></a><a href=x></a>")
    serial = numbers()
    extractor = LinkExtractor(process_value=lambda url: f"{url}{next(serial)}")
    assert [link.url for link in extractor.extract_links(ours)] == [f"{URL}x0", f"{URL}x1"]
    assert ours.extract(Query({"a": every("a", convert=lambda _: next(serial))})) == {"a": [2, 3]}
    assert tally(stats) == (2, 0, 0)


def test_an_extractor_keeps_the_state_that_its_methods_set():
    class FirstThree(LinkExtractor):
        seen = 0

        def _link_allowed(self, link):
            self.seen += 1
            return self.seen <= 3

    _, ours, stats = verified(b"<a href=x></a><a href=y></a>")
    extractor = FirstThree()
    assert [len(extractor.extract_links(ours)) for _ in range(3)] == [2, 1, 0]
    assert tally(stats) == (3, 0, 0)


def test_no_cycle_keeps_a_verified_response():
    gc.disable()
    try:
        ours = verified(PRODUCT)[1]
        ours.css("li").css("a").getall()
        reference = weakref.ref(ours)
        del ours
        assert reference() is None
    finally:
        gc.enable()


@pytest.mark.parametrize(("share", "chosen"), [("0.1", 3), (0.5, 15), (1e-9, 1), (True, 30)])
@crawling
async def test_only_the_share_is_verified(serve, share, chosen):
    site = serve({"/": b"<p>"})
    result = await crawl(
        UsingSpider,
        {"STREAMHTML_VERIFY": share},
        start_urls=[site.url(f"/?{number}") for number in range(30)],
        use=lambda page: (page.css("p").get(), page.selector._document.is_verified),
    )
    assert result.stats["streamhtml/verify/responses"] == chosen
    assert tally(result.stats) == (chosen, 0, 0)
    assert sum(item["found"][1] for item in result.items) == chosen


@crawling
async def test_the_html5_tree_keeps_its_answers(serve, caplog):
    caplog.set_level(logging.INFO)
    url = serve({"/": b"<table><tr><td>"}).url()
    settings = {"STREAMHTML_VERIFY": 1, "STREAMHTML_TREE": "html5"}
    result = await crawl(UsingSpider, settings, start_urls=[url], use=lambda p: len(p.css("tbody")))
    assert result.items == [{"found": 1}]
    [summary] = messages(caplog)
    assert "left out 1 responses with the html5 tree" in summary

    _, ours, stats = verified(b"<table><tr><td>")
    assert ours.extract(Query({"bodies": count("tbody")}, tree="html5")) == {"bodies": 1}
    assert Selector(ours, tree="html5").css("tbody")
    assert tally(stats) == (0, 0, 0)


@crawling
async def test_a_stock_crawls_cache_can_be_replayed_to_verify_it(serve, caplog, tmp_path):
    caplog.set_level(logging.INFO)
    site = serve({"/": PRODUCT})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path)}
    replay = {**cache, "HTTPCACHE_IGNORE_MISSING": True, "STREAMHTML_VERIFY": "1"}
    stock = await crawl(UsingSpider, {**cache, **STOCK}, start_urls=[site.url()], use=browse)
    ours = await crawl(UsingSpider, replay, start_urls=[site.url()], use=browse)
    assert (len(ours.items), ours.items, len(site.visits)) == (1, stock.items, 1)
    [summary] = messages(caplog)
    assert re.fullmatch(
        r"STREAMHTML_VERIFY compared [1-9]\d+ queries on 1 responses and found 0 differences; "
        r"streamhtml took [\d.]+ s and lxml [\d.]+ s\.",
        summary,
    )
    assert ours.stats["streamhtml/verify/differences"] == 0
    assert ours.stats["streamhtml/verify/lxml_seconds"] > 0
    assert ours.stats["streamhtml/verify/streamhtml_seconds"] > 0


@crawling
async def test_a_bad_share_fails_at_start_up():
    with pytest.raises(ValueError, match=r"STREAMHTML_VERIFY cannot be 10: it must be from 0 to 1"):
        await fetch(settings={"STREAMHTML_VERIFY": 10})
