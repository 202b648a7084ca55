import random

import pytest
from scrapy import Request, Spider
from scrapy.http import HtmlResponse
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import Settings

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse
from scrapy_streamhtml._components.rewriting import rewritten
from scrapy_streamhtml._crawl.settings import Options
from streamhtml import Rewriter, TooDeep
from tests.support.crawl import STOCK, crawl, crawling, fetch
from tests.support.sanitizer import trials
from tests.support.soup import soup, themed_soup
from tests.support.stopping import coded


def mark(link, response):
    link.set_attribute("href", response.urljoin(link.attrs["href"]))
    link.append(response.meta.get("mark", "é"))


MARKER = Rewriter().on("a", element=mark)
PAGE = b"<a href=next>a</a>"


@pytest.mark.parametrize("rewriter", [MARKER, f"{__name__}.MARKER"])
@crawling
async def test_the_spider_sees_the_rewritten_page(serve, rewriter):
    site = serve({"/": coded(PAGE, "gzip")})
    result = await fetch(site.url(), settings={"STREAMHTML_REWRITER": rewriter}, meta={"mark": "!"})
    assert type(result.response) is StreamHtmlResponse
    assert result.response.css("a").get() == f'<a href="{site.url("/next")}">a!</a>'
    assert result.stats["streamhtml/rewritten"] == 1


@pytest.mark.parametrize(
    ("setting", "meta", "text"),
    [
        (None, {"streamhtml_rewriter": MARKER}, "aé"),
        (MARKER, {"streamhtml_rewriter": None}, "a"),
        (MARKER, {"streamhtml": False}, "a"),
    ],
)
@crawling
async def test_meta_overrules_the_setting(serve, setting, meta, text):
    url = serve({"/": PAGE}).url()
    result = await fetch(url, settings={"STREAMHTML_REWRITER": setting}, meta=meta)
    assert result.response.css("a::text").get() == text


@crawling
async def test_every_encoding_that_scrapy_reads_is_rewritten(serve):
    routes = {
        "/koi8": Reply("<a href=x>я".encode("koi8-r"), content_type="text/html; charset=koi8-r"),
        "/bom": Reply("<a href=x>я".encode("utf-16"), content_type="text/html; charset=koi8-r"),
        "/guess": Reply("<a href=x>я".encode(), content_type="text/html"),
        "/ascii": Reply(b"<a href=x>&#1103;", content_type="text/html"),
    }
    result = await fetch(*map(serve(routes).url, routes), settings={"STREAMHTML_REWRITER": MARKER})
    assert [response.css("a::text").get() for response in result.responses] == ["яé"] * 4


@pytest.mark.parametrize("priority", [1, 950])
@crawling
async def test_a_cached_page_is_rewritten_once(serve, priority, tmp_path):
    site = serve({"/": PAGE})
    settings = {
        **STOCK,
        "DOWNLOADER_MIDDLEWARES": {"scrapy_streamhtml.StreamHtmlMiddleware": priority},
        "HTTPCACHE_ENABLED": True,
        "HTTPCACHE_DIR": str(tmp_path),
        "STREAMHTML_REWRITER": MARKER,
    }
    for _ in range(2):
        assert (await fetch(site.url(), settings=settings)).response.css("a::text").get() == "aé"
    assert len(site.visits) == 1


@crawling
async def test_the_crawls_limits_apply(serve):
    settings = {"STREAMHTML_REWRITER": MARKER, "STREAMHTML_MAX_DEPTH": 5}
    result = await fetch(serve({"/": b"<b>" * 6}).url(), settings=settings)
    assert type(result.error) is TooDeep


@pytest.mark.parametrize("value", ["no_such_module.rewriter", "os.sep", "nodots", Rewriter, 3])
def test_a_wrong_setting_is_named(value):
    with pytest.raises(ValueError, match="STREAMHTML_REWRITER cannot be"):
        Options.from_settings(Settings({"STREAMHTML_REWRITER": value}))


def stock(page):
    return HtmlResponse("http://a/", body=page, encoding="utf-8")


def as_lxml_reads(page, rewriter):
    return rewritten(stock(page), rewriter, "lxml", Options.from_settings(Settings()))


@pytest.mark.parametrize(
    ("settings", "start", "links"),
    [
        ({}, "<iframe/>", 1),
        ({}, "<script src='a' />", 1),
        ({}, "<svg><![CDATA[>", 1),
        ({}, "<svg><style>", 0),
        ({}, "<scr\0ipt>", 0),
        ({"STREAMHTML_SCRIPTING": True}, "<noscript>", 1),
        ({"STREAMHTML_TREE": "html5"}, "<iframe/>", 0),
        ({"STREAMHTML_TREE": "html5"}, "<svg><style>", 1),
        ({"STREAMHTML_TREE": "html5", "STREAMHTML_SCRIPTING": True}, "<noscript>", 0),
    ],
)
@crawling
async def test_the_rewriter_sees_the_links_that_the_spider_sees(serve, settings, start, links):
    url = serve({"/": start.encode() + PAGE}).url()
    result = await fetch(url, settings={"STREAMHTML_REWRITER": MARKER, **settings})
    assert result.response.css("a::text").getall() == ["aé"] * links
    assert result.response.text.count("é") == links


def tricky_pages(count):
    rng = random.Random(0)
    names = "svg math script style title iframe textarea xmp noscript plaintext desc a p".split()
    return [soup(rng) if rng.random() < 0.4 else themed_soup(rng, names) for _ in trials(count)]


def test_the_rewriter_and_lxml_agree_on_what_is_an_element():
    marker = Rewriter().on("*", element=lambda element, _: element.set_attribute("seen", "1"))
    for page in tricky_pages(600):
        page = f"<p>{page}"
        before, after = stock(page).xpath("//*"), as_lxml_reads(page, marker)
        assert len(after.xpath("//*")) == len(before), page
        assert not after.css(":not(html):not(head):not(body):not([seen])"), page
        assert "seen=" not in after.xpath("string()").get(), page


@pytest.mark.parametrize("edit", ["before", "after", "prepend", "append", "replace"])
def test_inserted_text_stays_text_for_lxml(edit):
    def insert(part, _):
        if hasattr(part, edit):
            getattr(part, edit)("]]></scr\0ipt></style></title></iframe><evil>")

    for rewriter in (Rewriter().on("*", element=insert), Rewriter().on(None, text=insert)):
        for page in tricky_pages(100):
            assert not as_lxml_reads(page, rewriter).css("evil"), page


def test_a_newline_is_not_doubled_for_lxml():
    rewriter = Rewriter().on("pre", element=lambda pre, _: pre.prepend("\n"))
    assert as_lxml_reads("<pre>a", rewriter).css("pre::text").get() == "\na"


class Saver(Spider):
    name = "saver"

    async def parse(self, response):
        sizes = []
        for meta in ({}, {"streamhtml_rewriter": MARKER}):
            request = Request(response.url, callback=NO_CALLBACK, meta=meta)
            sizes.append(len((await self.crawler.engine.download_async(request)).body))
        yield {"file_urls": [response.urljoin("file.html")], "sizes": [len(response.body), *sizes]}


@crawling
async def test_only_responses_for_a_callback_are_rewritten(serve, tmp_path):
    site = serve({"/": PAGE, "/file.html": PAGE, "/robots.txt": PAGE})
    settings = {
        "STREAMHTML_REWRITER": MARKER,
        "ROBOTSTXT_OBEY": True,
        "ITEM_PIPELINES": {"scrapy.pipelines.files.FilesPipeline": 1},
        "FILES_STORE": str(tmp_path),
    }
    result = await crawl(Saver, settings, start_urls=[site.url()])
    [item] = result.items
    assert (tmp_path / item["files"][0]["path"]).read_bytes() == PAGE
    for_callback, downloaded, asked_for = item["sizes"]
    assert for_callback == asked_for > downloaded == len(PAGE)
    assert result.stats["streamhtml/rewritten"] == 2


class Fetcher(Spider):
    name = "fetcher"

    async def parse(self, response):
        fetched = await self.crawler.engine.download_async(Request(self.start_urls[0]))
        yield {"for_callback": response.body != PAGE, "fetched": fetched.body != PAGE}


@pytest.mark.parametrize("is_stored", [False, True])
@crawling
async def test_a_direct_download_is_told_apart_after_redirects(serve, tmp_path, is_stored):
    site = serve({"/": Reply(b"", status=302, headers={"Location": "/page"}), "/page": PAGE})
    settings = {"STREAMHTML_REWRITER": MARKER, "JOBDIR": str(tmp_path) if is_stored else None}
    result = await crawl(Fetcher, settings, start_urls=[site.url()])
    assert result.items == [{"for_callback": True, "fetched": is_stored}]
