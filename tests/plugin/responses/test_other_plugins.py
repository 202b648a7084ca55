"""Responses of other plugins' classes."""

import copy
import gc
import pickle
import weakref

import pytest
from scrapy import Request, Spider
from scrapy.http import HtmlResponse, TextResponse
from scrapy_zyte_api.responses import ZyteAPITextResponse

from corpus import zyte_api
from corpus.server import Reply
from scrapy_streamhtml import ItemLoader, LinkExtractor
from streamhtml import Query, first
from tests.support.crawl import crawl, crawling, fetch
from tests.support.lxml_parses import lxml_parses

PAGE = "<title>Thé</title><base href='/tea/'><table><td><a href=green>Green</a></table>".encode()
OURS = {"scrapy_streamhtml.Addon": 500}
ZYTE = {"scrapy_zyte_api.Addon": 400}


class ShopSpider(Spider):
    name = "shop"

    async def start(self):
        yield Request(self.url, meta=self.meta)

    def parse(self, response):
        yield {
            "title": response.css("title::text").get(),
            "replaced": response.replace(body=b"<b>new").css("b::text").get(),
            "next": [request.url for request in response.follow_all(css="a")],
            "links": LinkExtractor().extract_links(response),
            "loaded": ItemLoader({}, response=response).get_css("a::text"),
            "status": response.raw_api_response["statusCode"],
        }


@pytest.mark.parametrize("meta", [{}, {"zyte_api_automap": {"browserHtml": True}}])
@crawling
async def test_zyte_api_responses_are_on_the_engine_and_stay_what_they_are(serve, meta):
    api = serve(zyte_api.routes(lambda url: PAGE))
    settings, arguments = zyte_api.settings(api.url()), {"url": api.url("/shop"), "meta": meta}
    stock = await crawl(ShopSpider, {**settings, "ADDONS": ZYTE}, **arguments)
    with lxml_parses() as parses:
        ours = await crawl(ShopSpider, {**settings, "ADDONS": ZYTE | OURS}, **arguments)
    assert (len(ours.items), ours.items, parses.call_count) == (1, stock.items, 0)
    assert ours.stats["streamhtml/queried"] == 1
    assert [visit.path for visit in api.visits] == ["/extract", "/extract"]

    response = ours.response.replace(request=None)
    assert response.extract(Query({"title": first("title::text")})) == {"title": "Thé"}
    stored = pickle.dumps(response)
    assert b"streamhtml" not in stored
    for other in (response, copy.copy(response), copy.deepcopy(response), pickle.loads(stored)):
        assert isinstance(other, ZyteAPITextResponse)
        assert other.raw_api_response == stock.response.raw_api_response
        assert (other.flags, other.css("a::text").get()) == (["zyte-api"], "Green")

    verifying = {**settings, "ADDONS": ZYTE | OURS, "STREAMHTML_VERIFY": 1}
    stats = (await crawl(ShopSpider, verifying, **arguments)).stats
    assert (stats["streamhtml/verify/queries"], stats["streamhtml/verify/differences"]) == (5, 0)


class Slotted(HtmlResponse):
    __slots__ = ("browser",)


class OnlyText(TextResponse):
    def urljoin(self, url):
        return super().urljoin(url).upper()


class OwnText(HtmlResponse):
    text = "<a>From elsewhere</a>"


class OwnSelector(HtmlResponse):
    selector = "its own"


class Plain(HtmlResponse):
    pass


async def fetch_as(url, cls, meta=None, settings=(), **attributes):
    class Renderer:
        def process_response(self, request, response):
            response = response.replace(cls=cls)
            for name, value in attributes.items():
                setattr(response, name, value)
            return response

    settings = {"DOWNLOADER_MIDDLEWARES": {Renderer: 588}, **dict(settings)}
    return await fetch(url, settings=settings, meta=meta)


@pytest.mark.parametrize("cls", [Slotted, OnlyText, Plain])
@crawling
async def test_a_subclass_keeps_its_attributes_and_takes_our_options(serve, cls):
    meta = {"streamhtml_tree": "html5"}
    response = (await fetch_as(serve({"/": PAGE}).url(), cls, meta, browser="fox")).response
    assert isinstance(response, cls)
    assert isinstance(response, HtmlResponse) == issubclass(cls, HtmlResponse)
    assert response.browser == "fox"
    assert response.urljoin("a").endswith("/TEA/A" if cls is OnlyText else "/tea/a")
    with lxml_parses() as parses:
        assert response.replace(status=201).css("tbody a::text").get() == "Green"
        assert response.replace(tree="lxml").css("table > td > a::text").get() == "Green"
    assert parses.call_count == 0
    response.request = None
    loaded = pickle.loads(pickle.dumps(response))
    assert (type(loaded), loaded.browser, loaded.body) == (cls, "fox", PAGE)


@pytest.mark.parametrize("name", ["tree", "limits", "scripting", "extract"])
@crawling
async def test_a_spider_may_use_our_names_for_itself_on_such_a_response(serve, name):
    response = (await fetch_as(serve({"/": PAGE}).url(), Plain)).response
    assert response.tree == "lxml"
    setattr(response, name, "oak")
    assert getattr(response, name) == "oak"
    assert response.replace(status=201).css("table > td > a::text").get() == "Green"


@crawling
async def test_a_page_that_parsel_reads_as_xml_is_counted_as_lxmls(serve):
    url = serve({"/": b"<?xml version='1.0'?><html><A>tea</A></html>"}).url()
    result = await fetch_as(url, OnlyText)
    assert result.response.selector.get() == OnlyText(url, body=result.response.body).selector.get()
    assert result.stats["streamhtml/lxml_handovers"] == 1


@crawling
async def test_no_cycle_keeps_such_a_response(serve):
    response = (await fetch_as(serve({"/": PAGE}).url(), Plain)).response.replace()
    gc.disable()
    try:
        response.css("a").getall()
        reference = weakref.ref(response)
        del response
        assert reference() is None
    finally:
        gc.enable()


@crawling
async def test_a_subclasss_own_text_is_what_is_parsed(serve):
    result = await fetch_as(serve({"/": PAGE}).url(), OwnText)
    assert result.response.css("a::text").get() == "From elsewhere"


@pytest.mark.parametrize(
    ("cls", "attributes", "reason"),
    [(OwnSelector, {}, "own_selector"), (Plain, {"tree": "oak"}, "own_attribute")],
)
@crawling
async def test_what_we_would_override_is_left_alone_and_counted(serve, cls, attributes, reason):
    result = await fetch_as(serve({"/": PAGE}).url(), cls, **attributes)
    assert type(result.response) is cls
    assert result.stats[f"streamhtml/skipped/{reason}"] == 1
    assert "streamhtml/responses" not in result.stats


@pytest.mark.parametrize(
    ("body", "content_type"),
    [(b'{"a": 1}', "application/json"), (b'{"a": 1}', "text/html"), (b"<b>x", "text/plain")],
)
@crawling
async def test_a_text_subclass_that_holds_no_html_is_read_as_in_scrapy(serve, body, content_type):
    url = serve({"/": Reply(body, content_type=content_type)}).url()
    ours, stock = (await fetch_as(url, OnlyText)).response, OnlyText(url, body=body)
    assert (ours.selector.type, ours.selector.get()) == (stock.selector.type, stock.selector.get())


@crawling
async def test_what_the_cache_stores_names_the_plugins_class(serve):
    site = serve({"/": PAGE})
    response = (await fetch_as(site.url(), Plain)).response
    assert (type(response).__module__, type(response).__name__) == (Plain.__module__, "Plain")
    if hasattr(Plain, "to_dict"):
        assert response.to_dict() == response.replace(cls=Plain).to_dict()
