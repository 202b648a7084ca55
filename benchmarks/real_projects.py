"""Crawls by code that imports nothing from the plugin, before and after a change of settings."""

from collections.abc import AsyncIterator, Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

import web_poet
from scrapy import Request, Selector
from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader

from benchmarks.crawl import (
    ADDON,
    STOCK,
    Crawl,
    EmptySpider,
    FieldsSpider,
    Race,
    names_of,
    routes_of,
)
from benchmarks.harness import OURS, Setup, print_table
from benchmarks.pages import LARGE, TWELVE_FIELDS, Page
from corpus import zyte_api
from corpus.server import Site


class StockImportsSpider(EmptySpider):
    extractor = LinkExtractor()

    def parse(self, response: Any) -> Iterator[dict[str, Any]]:
        loader = ItemLoader({}, response=response)
        for name, query in TWELVE_FIELDS.items():
            loader.add_css(name, query)
        loader.add_value("followed", [link.url for link in self.extractor.extract_links(response)])
        loader.add_value("language", Selector(text=response.text).xpath("/html/@lang").get())
        yield {**loader.load_item(), "url": response.url}


class FieldsPage(web_poet.WebPage[dict[str, Any]]):
    async def to_item(self) -> dict[str, Any]:
        fields = {name: self.css(query).getall() for name, query in TWELVE_FIELDS.items()}
        return {"url": self.url, **fields}


class PageObjectSpider(EmptySpider):
    def request_for(self, url: str) -> Request:
        return Request(url, callback=self.parse_page)

    async def parse_page(self, response: Response, page: FieldsPage) -> AsyncIterator[Any]:
        yield await page.to_item()


def _rows(pages: Sequence[Page], rounds: int) -> Iterator[list[str]]:
    api = zyte_api.routes(lambda url: pages[int(urlsplit(url).path[1:])].body)
    with Site({**routes_of(pages, gzipped=True), **api}).running() as site:
        projects = {
            "stock loader, selector and extractor": (StockImportsSpider, {}, {}),
            "Zyte API responses": (
                FieldsSpider,
                {"scrapy_zyte_api.Addon": 400},
                zyte_api.settings(site.url()),
            ),
            "page objects": (PageObjectSpider, {"scrapy_poet.Addon": 300}, {}),
        }
        for label, (spider, addons, settings) in projects.items():
            ours = {**settings, "ADDONS": addons | ADDON, "STREAMHTML_PATCH": True}
            crawls = {
                OURS: Crawl(spider, ours),
                STOCK: Crawl(spider, {**settings, "ADDONS": addons}),
            }
            race = Race(crawls, names_of(pages, site), rounds)
            parses = map(str, race.lxml_parses.values())
            yield [f"{label} ({len(race.agreed)})", *race.costs(), race.ratio(STOCK, OURS), *parses]


def run(setup: Setup) -> None:
    pages = [page for page in setup.pages if len(page.body) >= LARGE] or setup.pages
    print_table(
        "Loopback crawls that change only their settings: the crawler's CPU per page",
        ["", f"{OURS} ms", f"{STOCK} ms", "gain on Scrapy", "lxml parses with us", "and without"],
        list(_rows(pages, setup.rounds)),
    )
