"""STREAMHTML_PATCH, with nothing imported from the plugin by the code that it speeds up."""

import inspect
import sys

import itemloaders
import parsel
import pytest
import scrapy
import tldextract
import web_poet
from lxml import etree
from scrapy import Spider
from scrapy.http import HtmlResponse, XmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader
from scrapy.spiders import CrawlSpider, Rule

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._components import patch
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.running import Crawl
from scrapy_streamhtml._selector import like_parsel
from streamhtml import Limits
from tests.support.crawl import STOCK, crawl, crawling
from tests.support.lxml_parses import lxml_parses
from tests.support.oracle import needs_libxml2_2_14

pytestmark = needs_libxml2_2_14

PATCH = {"STREAMHTML_PATCH": True}
PAGE = b"<h1>Tea</h1><nav><a href=/2>two</a></nav><a href=/3.pdf>3</a><a href=/x rel=nofollow>x</a>"
#: lxml loses the link.
DEEP = b"<h1>Tea</h1>" + b"<div>" * 2100 + b"<a href=/2>last</a>"


class Shouting(parsel.Selector):
    def __init__(self, *args, **kwargs):
        super().__init__(*args, **kwargs)
        self.calls = 0

    def get(self):
        return super().get().upper()


class Followable(LinkExtractor):
    def extract_links(self, response):
        return [link for link in super().extract_links(response) if not link.nofollow]

    def _extract_links(self, *args, **kwargs):
        return super()._extract_links(*args, **kwargs)[::-1]


class UsingSpider(Spider):
    name = "using"

    def parse(self, response):
        yield {"found": self.use(response)}


USES = {
    "parsel": lambda page: repr(parsel.Selector(page.text).css("a")),
    "parsel, body": lambda page: parsel.Selector(None, "html", page.body).css("a").getall(),
    "fragment": lambda page: [scrapy.Selector(text=a).css("::text").get() for a in ["<a>1", "2 a"]],
    "response": lambda page: repr(scrapy.Selector(page).xpath("//a/@href")),
    "loader": lambda page: ItemLoader({}, response=page).nested_css("body").get_css("a::text"),
    "itemloaders": lambda page: itemloaders.ItemLoader({}, parsel.Selector(page.text)).get_css("a"),
    "extractor": LinkExtractor(),
    "extractor with regions": LinkExtractor(restrict_css="body", deny="x$"),
    "extractor subclass": Followable(),
}


def use_of(name):
    use = USES[name]
    return (lambda page: use.extract_links(page)) if isinstance(use, LinkExtractor) else use


@pytest.fixture
def patched():
    assert patch.apply("test")
    yield
    patch.undo("test")


@pytest.mark.parametrize("name", USES)
@crawling
async def test_stock_code_gives_the_same_items_without_lxml(serve, name):
    arguments = {"start_urls": [serve({"/": PAGE}).url()], "use": use_of(name)}
    stock = await crawl(UsingSpider, STOCK, **arguments)

    def watched(page):
        with lxml_parses() as parses:
            return use_of(name)(page), parses.call_count

    ours = await crawl(UsingSpider, PATCH, **{**arguments, "use": watched})
    assert ours.items == [{"found": (stock.items[0]["found"], 0)}]


@pytest.mark.parametrize("name", sorted(USES.keys() - {"fragment"}))
@crawling
async def test_verification_compares_with_real_lxml(serve, name):
    arguments = {"start_urls": [serve({"/": DEEP}).url()], "use": use_of(name)}
    stock = await crawl(UsingSpider, STOCK, **arguments)
    ours = await crawl(UsingSpider, {**PATCH, "STREAMHTML_VERIFY": 1}, **arguments)
    assert (len(ours.items), ours.items) == (1, stock.items)
    assert ours.stats["streamhtml/verify/differences"] == 1
    assert ours.stats["streamhtml/verify/queries"] >= 1


@pytest.mark.parametrize("text", ['[1, true, {"a": null}, "b"]', "<p>[1, true]", "12", ""])
def test_values_from_json_keep_parsels_types(patched, text):
    def describe(selector):
        holders = [selector] if selector.type == "json" else selector.css("p")
        return selector.type, [(x.type, x.get()) for each in holders for x in each.jmespath("@")]

    assert describe(parsel.Selector(text)) == describe(selectors.stock(parsel.Selector, text))


class Follower(CrawlSpider):
    name = "follower"
    rules = (Rule(callback="parse_item"),)

    def parse_item(self, response):
        yield {"title": ItemLoader({}, response=response).get_css("h1::text")}


class Heading(web_poet.WebPage):
    @web_poet.field
    def title(self):
        return self.css("h1::text").get()

    @web_poet.field
    def link(self):
        return self.urljoin(self.response.xpath("//a/@href").get())


class PoetSpider(Spider):
    name = "poet"

    async def start(self):
        yield scrapy.Request(self.start_urls[0], self.parse_page)

    async def parse_page(self, response, page: Heading):
        yield await page.to_item()


@pytest.mark.parametrize(
    ("spider", "addons", "queried"),
    [(Follower, {}, 2), (PoetSpider, {"scrapy_poet.Addon": 300}, 1)],
)
@crawling
async def test_rules_and_page_objects_run_on_the_engine(serve, patched, spider, addons, queried):
    assert not tldextract.tldextract.TLD_EXTRACTOR.suffix_list_urls
    urls = [serve({"/": PAGE, "/2": b"<h1>Cake"}).url()]
    with lxml_parses() as parses:
        ours = await crawl(
            spider, {**PATCH, "ADDONS": {**addons, "scrapy_streamhtml.Addon": 500}}, start_urls=urls
        )
    patch.undo("test")
    stock = await crawl(spider, {"ADDONS": addons}, start_urls=urls)
    assert (len(ours.items), ours.items, parses.call_count) == (1, stock.items, 0)
    assert ours.stats["streamhtml/queried"] == queried


@pytest.mark.parametrize("cls", [parsel.Selector, scrapy.Selector, Shouting])
@pytest.mark.parametrize(
    "arguments",
    [
        {"text": '{"k": 2}'},
        {"text": '{"k": 2}', "type": "json"},
        {"text": "12"},
        {"text": "<?xml version='1.0'?><A><k/></A>"},
        {"text": "<A><k/></A>", "type": "xml"},
        {"text": "<k>", "type": "text"},
        {"text": ""},
        {"text": "\ufeff\ufeff<k>é"},
        {"text": b"<k>"},
        {"text": 1},
        {"body": b'{"k": 2}'},
        {"body": b"<k>\xe9", "encoding": "latin-1"},
        {"root": {"k": 2}},
        {"root": etree.XML("<A><k/></A>"), "type": "xml"},
        {"response": XmlResponse("data:,", body=b"<A><k/></A>")},
        {"text": "<k>", "base_url": "http://shop.example/", "namespaces": {"x": "urn:x"}},
        {"text": "<k>", "unknown": 1},
        {},
    ],
    ids=repr,
)
def test_other_inputs_behave_as_in_stock(cls, arguments):
    def attempt(ask):
        try:
            return ask()
        except Exception as error:
            return type(error)

    def describe():
        s = cls(**arguments)
        queries = (lambda: s.xpath("//k").getall(), lambda: s.jmespath("k").getall(), s.get)
        facts = [isinstance(s, cls), s.type, s.namespaces, *map(attempt, queries)]
        return [*facts, attempt(lambda: repr(s)), type(s.root), getattr(s.root, "base_url", None)]

    expected = attempt(describe)
    patch.apply("test")
    try:
        assert attempt(describe) == expected
    finally:
        patch.undo("test")


@crawling
async def test_it_lasts_as_long_as_a_crawl_that_wants_it(serve):
    methods = dict(vars(LinkExtractor))
    arguments = {"start_urls": [serve({"/": PAGE}).url()], "use": scrapy.Selector}
    assert type((await crawl(UsingSpider, **arguments)).items[0]["found"]) is scrapy.Selector

    patch.apply("another crawl")
    [item] = (await crawl(UsingSpider, PATCH, **arguments)).items
    assert type(parsel.Selector("<p>")) is like_parsel.Selector
    patch.undo("another crawl")
    assert [type(cls(text="<p>")) for cls in (parsel.Selector, scrapy.Selector, Shouting)] == [
        parsel.Selector,
        scrapy.Selector,
        Shouting,
    ]
    assert dict(vars(LinkExtractor)) == methods
    assert type(parsel.Selector("<p>").css("p")) is parsel.SelectorList
    assert item["found"].css("h1::text").get() == "Tea"


@crawling
async def test_a_crawl_that_fails_to_start_leaves_nothing_patched():
    class Broken:
        def __init__(self):
            raise OSError("no database")

    with pytest.raises(OSError, match="no database"):
        await crawl(UsingSpider, {**PATCH, "ITEM_PIPELINES": {Broken: 1}})
    assert type(parsel.Selector("<p>")) is parsel.Selector


def test_a_request_that_opts_out_stays_on_lxml(patched):
    request = scrapy.Request("data:,", meta={"streamhtml": False})
    response = HtmlResponse("data:,", body=PAGE, request=request)
    assert type(response.selector) is scrapy.Selector


def test_scrapy_still_tracks_its_selectors(patched):
    selector = scrapy.Selector(text="<a/>", type="xml")
    assert selector in scrapy.utils.trackref.live_refs[scrapy.Selector]


@pytest.mark.parametrize("base", [parsel.Selector, scrapy.Selector])
def test_a_subclass_stays_on_lxml_as_it_is_and_is_named(patched, caplog, base):
    class Counted(base):
        count = 0

        def __init_subclass__(cls):
            raise AssertionError("it has no subclasses")

        def __init__(self, *args, **kwargs):
            type(self).count += 1
            super().__init__(*args, **kwargs)

    found = [Counted(text="<p>tea").css("p") for _ in range(2)]
    assert [type(each[0]) for each in found] == [Counted] * 2
    assert type(found[0]) is vars(sys.modules[base.__module__])["SelectorList"]
    assert Counted.count == 4
    [warning] = caplog.messages
    assert "Counted on lxml" in warning


def test_parsels_selector_does_not_become_scrapys(patched):
    selector = parsel.Selector("<p>tea")
    found = selector.css("p")
    for each in (selector, found[0], found.css("::text")[0], found.xpath("$n", n=1)[0]):
        assert type(each) is like_parsel.Selector
        assert not isinstance(each, scrapy.Selector)
        assert not hasattr(each, "response")
    for each in (found, found[:1], found.css("p"), found.xpath("$n", n=1)):
        assert isinstance(each, parsel.SelectorList)
        assert not isinstance(each, scrapy.selector.SelectorList)


@pytest.mark.parametrize("cls", [parsel.Selector, scrapy.Selector, Shouting])
def test_the_signatures_stay(patched, cls):
    _, *parameters = inspect.signature(cls.__init__).parameters.values()
    assert list(inspect.signature(cls).parameters.values()) == parameters


def test_a_mixins_new_gets_its_arguments(patched):
    class Remembering:
        def __new__(cls, *args, **kwargs):
            made = super().__new__(cls)
            made.given = args
            return made

    assert type("Mixed", (parsel.Selector, Remembering), {})("<p>").given == ("<p>",)


@pytest.mark.parametrize("edit", [str, str.upper], ids=["the response's text", "another text"])
@crawling
async def test_a_crawls_limits_do_not_fail_another_crawls_pages(serve, edit):
    def use(page):
        later.start()
        return parsel.Selector(edit(page.text)).css("a").getall()

    later = Crawl(PageOptions(limits=Limits(max_nodes=2)), None)
    try:
        result = await crawl(UsingSpider, PATCH, start_urls=[serve({"/": PAGE}).url()], use=use)
    finally:
        later.stop()
    assert (result.errors, len(result.items[0]["found"])) == ([], 3)


@crawling
async def test_it_steps_aside_if_its_self_check_fails(serve, monkeypatch, caplog):
    monkeypatch.setattr(like_parsel.Selector, "xpath", lambda self, query: self.css("b"))
    urls = [serve({"/": PAGE}).url()]
    result = await crawl(UsingSpider, PATCH, start_urls=urls, use=scrapy.Selector)
    assert type(result.items[0]["found"]) is scrapy.Selector
    assert result.stats["streamhtml/failed_self_checks"] == 1
    assert "STREAMHTML_PATCH is not applied, because its self-check" in caplog.text
