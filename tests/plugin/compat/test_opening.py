from random import Random

import pytest
from scrapy.downloadermiddlewares import redirect
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.settings import BaseSettings
from scrapy.utils.response import get_base_url, get_meta_refresh

from corpus.server import Reply
from scrapy_streamhtml._compat import compression
from scrapy_streamhtml._compat.opening import find_base_url, may_refresh, opening_of
from scrapy_streamhtml.meta_refresh import MetaRefreshMiddleware
from tests.support.crawl import STOCK, crawling, fetch
from tests.support.oracle import responses

STOCK_PATH = "scrapy.downloadermiddlewares.redirect.MetaRefreshMiddleware"
FILLER = "<p>" + "é" * 40_000
REFRESH = '<meta HTTP-EQUIV="Refresh" content="0; url=target">'


@pytest.mark.parametrize(
    "encoding",
    "utf-8 utf-8-sig utf-16 utf-16-be utf-32 cp1252 shift_jis gb18030 iso2022_jp cp037".split(),
)
def test_the_opening_is_the_start_of_scrapys_text(encoding):
    random = Random(encoding)
    for _ in range(30):
        alphabet = random.sample("aé日😀\r\n", random.randint(1, 4))
        text = "".join(random.choices(alphabet, k=random.choice([10, 4096, 4700, 9000])))
        body = bytearray(text.encode(encoding, "replace"))
        for _ in range(random.choice([0, 50])):
            body[random.randrange(len(body))] = random.randrange(256)
        stock, ours, _ = responses(bytes(body), encoding=encoding)
        assert opening_of(ours) == stock.text[:4096]


@pytest.mark.parametrize("padding", [0, 4060, 4075, 5000])
@crawling
async def test_urls_are_joined_as_in_scrapy_without_decoding_the_page(serve, padding):
    body = f"<!--{'é' * padding}--><base href='/base/'><meta http-equiv=x>{FILLER}".encode()
    url = serve({"/dir/page": body}).url("/dir/page")
    ours, stock = (await fetch(url)).response, (await fetch(url, settings=STOCK)).response
    for link in ("a", "../b?c", "", "//other.example", "#top"):
        assert ours.urljoin(link) == stock.urljoin(link)
        assert ours.follow(link).url == stock.follow(link).url
    assert ours._cached_ubody is None
    assert (type(ours.text), ours.text) == (str, stock.text)


@pytest.mark.parametrize(
    ("head", "settings", "meta", "path"),
    [
        (REFRESH, {}, {}, "/target"),
        (f"<base href='/base/'>{REFRESH}", {}, {}, "/base/target"),
        (f"<!--{'é' * 4000}-->{REFRESH}", {}, {}, "/target"),
        (f"<!--{'é' * 4096}-->{REFRESH}", {}, {}, "/"),
        (f"<noscript>{REFRESH}</noscript>", {}, {}, "/"),
        (f"<noscript>{REFRESH}</noscript>", {"METAREFRESH_IGNORE_TAGS": []}, {}, "/target"),
        (REFRESH.replace("Refresh", "Expires"), {}, {}, "/"),
        (REFRESH.replace("0;", "500;"), {}, {}, "/"),
        (REFRESH, {"METAREFRESH_ENABLED": False}, {}, "/"),
        (REFRESH, {}, {"dont_redirect": True}, "/"),
        (REFRESH, {}, {"streamhtml": False}, "/target"),
    ],
    ids=lambda value: str(value)[:20],
)
@crawling
async def test_a_meta_refresh_is_followed_as_in_scrapy(serve, head, settings, meta, path):
    site = serve({"/": Reply((head + FILLER).encode()), "/target": b"<p>", "/base/target": b"<p>"})
    for addons in ({}, STOCK):
        result = await fetch(site.url("/"), settings={**settings, **addons}, meta=meta)
        assert result.response.url == site.url(path)


@pytest.mark.parametrize(
    ("plain", "disguised"),
    [
        ("Refresh", "Re&#102;resh"),
        ('="Refresh"', " = &#82;efresh"),
        ('HTTP-EQUIV="Refresh"', '&#104;ttp-equiv="&#114;efresh"'),
        ("Refresh", "Ref<!-- -->resh"),
        ('-EQUIV="Refresh"', '-<script></script>equiv="Ref<script></script>resh"'),
        ("Refresh", "Refreſh"),
    ],
)
def test_a_disguised_refresh_is_seen_if_the_installed_w3lib_sees_it(plain, disguised):
    stock, ours, _ = responses(REFRESH.replace(plain, disguised))
    assert may_refresh(ours, ["script"]) == bool(get_meta_refresh(stock, ["script"])[1])


@pytest.mark.parametrize(
    "name", ["base", "BASE", "bAse", "ba\u017fe", "b<!---->ase", "<!---->base", "&#98;ase", "bas"]
)
def test_a_base_is_seen_if_the_installed_w3lib_sees_it(name):
    tag = f"<{name} href='/other/'>"
    for before in ("", "\ufeff", "😀" * (4096 - len(tag)), "a" * 4090, "a" * 20_000):
        stock, ours, _ = responses(before + tag)
        assert find_base_url(ours) == get_base_url(stock)


class OwnRefresh(redirect.MetaRefreshMiddleware):
    pass


class DisablingAddon:
    def update_settings(self, settings):
        settings["DOWNLOADER_MIDDLEWARES"][STOCK_PATH] = None


class ReplacingAddon:
    def update_settings(self, settings):
        stock = redirect.MetaRefreshMiddleware
        name = "DOWNLOADER_MIDDLEWARES"
        name += "" if STOCK_PATH in settings[name] else "_BASE"
        settings.replace_in_component_priority_dict(name, stock, OwnRefresh)


class Neighbour:
    pass


@pytest.mark.parametrize(
    ("entries", "addons"),
    [
        ({}, {}),
        ({Neighbour: 580}, {}),
        ({STOCK_PATH: 10}, {}),
        ({redirect.MetaRefreshMiddleware: 10}, {}),
        ({STOCK_PATH: None}, {}),
        ({redirect.MetaRefreshMiddleware: None}, {}),
        ({STOCK_PATH: None, OwnRefresh: 580}, {}),
        ({}, {DisablingAddon: 1}),
        ({}, {DisablingAddon: 900}),
        ({}, {ReplacingAddon: 900}),
        ({STOCK_PATH: 10}, {ReplacingAddon: 900}),
    ],
)
@crawling
async def test_the_subclass_stands_exactly_where_scrapys_would(entries, addons):
    async def middlewares(addons):
        result = await fetch(settings={"DOWNLOADER_MIDDLEWARES": entries, "ADDONS": addons})
        found = map(type, result.crawler.engine.downloader.middleware.middlewares)
        return [each for each in found if each.__name__ != "StreamHtmlMiddleware"]

    # Scrapy 2.14 does not know that the class and its path are one, so there both stay.
    is_named_twice = redirect.MetaRefreshMiddleware in entries and not hasattr(
        BaseSettings, "get_component_priority_dict_with_base"
    )
    substitute = redirect.MetaRefreshMiddleware if is_named_twice else MetaRefreshMiddleware
    substitutes = {redirect.MetaRefreshMiddleware: substitute}
    if compression.can_gunzip():
        substitutes[HttpCompressionMiddleware] = compression.HttpCompressionMiddleware
    assert await middlewares({**addons, "scrapy_streamhtml.Addon": 500}) == [
        substitutes.get(each, each) for each in await middlewares(addons)
    ]
