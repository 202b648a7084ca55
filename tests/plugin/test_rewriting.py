import pytest
from scrapy.settings import Settings

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse
from scrapy_streamhtml._settings import Options
from streamhtml import Rewriter, TooDeep
from tests.support.crawl import STOCK, crawling, fetch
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
    with pytest.raises(ValueError, match="STREAMHTML_REWRITER must be"):
        Options.from_settings(Settings({"STREAMHTML_REWRITER": value}))
