"""The crawler's CPU time per page in a whole crawl over loopback, not counting the server's."""

import gzip
import hashlib
import statistics
import time
from collections.abc import AsyncIterator, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple
from unittest.mock import Mock

import parsel
from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response

from benchmarks.harness import OURS, Setup, print_table
from benchmarks.pages import LARGE, TWELVE_FIELDS, Page
from corpus.server import Reply, Site

#: Pages are visited again, under new URLs, until a crawl has at least this many.
_VISITS = 250
_SETTINGS = {"HTTPPROXY_ENABLED": False, "LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False}


class EmptySpider(Spider):
    name = "empty"

    async def start(self) -> AsyncIterator[Request]:
        self.started = time.process_time()
        for url in self.start_urls:
            yield Request(url)

    def parse(self, response: Response) -> Any:
        return None

    def closed(self, reason: str) -> None:
        self.cpu_seconds = time.process_time() - self.started


class FieldsSpider(EmptySpider):
    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        fields = {name: response.css(query).getall() for name, query in TWELVE_FIELDS.items()}
        yield {"url": response.url, **fields}


class Crawl(NamedTuple):
    spider: type[Spider]
    settings: dict[str, Any]


class Outcome(NamedTuple):
    seconds_per_page: float
    #: These two are filled in only by a crawl that checks, which is not timed.
    digests: dict[str, bytes]
    lxml_parses: int


EMPTY, STOCK = "empty callback", "Scrapy"
ADDON = {"scrapy_streamhtml.Addon": 500}
_CRAWLS = {
    EMPTY: Crawl(EmptySpider, {}),
    OURS: Crawl(FieldsSpider, {"ADDONS": ADDON}),
    STOCK: Crawl(FieldsSpider, {}),
}


def _crawl_here(crawl: Crawl, urls: list[str], checks: bool) -> Outcome:
    process = CrawlerProcess({**_SETTINGS, **crawl.settings})
    crawler = process.create_crawler(crawl.spider)
    digests = {}

    def keep(item: dict[str, Any]) -> None:
        digests[item["url"]] = hashlib.sha256(ascii(item).encode()).digest()

    parses = Mock(wraps=parsel.selector.create_root_node)

    def count_parses() -> None:
        parsel.selector.create_root_node = parses

    if checks:
        crawler.signals.connect(keep, signals.item_scraped)
        # By then STREAMHTML_PATCH has checked itself against lxml, which is not a page's parse.
        crawler.signals.connect(count_parses, signals.request_scheduled)
    process.crawl(crawler, start_urls=urls)
    process.start()
    done = "response_received_count" if crawl.spider is EmptySpider else "item_scraped_count"
    if crawler.stats.get_value(done) != len(urls):
        raise SystemExit(f"The crawl of {crawl.spider.__name__} did not finish all its pages.")
    return Outcome(crawler.spider.cpu_seconds / len(urls), digests, parses.call_count)


def _crawl(crawl: Crawl, urls: list[str], *, checks: bool = False) -> Outcome:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_crawl_here, crawl, urls, checks).result()


class Race:
    """Times crawls of the pages on which ours gives stock Scrapy's items.

    `names` gives the name of the page at each URL.
    """

    def __init__(self, crawls: Mapping[str, Crawl], names: Mapping[str, str], rounds: int) -> None:
        ours, stock = (_crawl(crawls[name], list(names), checks=True) for name in (OURS, STOCK))
        self.lxml_parses = {OURS: ours.lxml_parses, STOCK: stock.lxml_parses}
        self.agreed = [url for url in names if ours.digests[url] == stock.digests[url]]
        if left_out := [name for url, name in names.items() if url not in self.agreed]:
            print(f"Left out, because the engines' values differ: {', '.join(left_out)}\n")
        if not self.agreed:
            raise SystemExit("The engines agree on none of the pages.")
        laps = -(-_VISITS // len(self.agreed))
        urls = [f"{url}?{lap}" for lap in range(laps) for url in self.agreed]
        self._samples: dict[str, list[float]] = {name: [] for name in crawls}
        for turn in range(rounds):
            for name in reversed(list(crawls)) if turn % 2 else crawls:
                self._samples[name].append(_crawl(crawls[name], urls).seconds_per_page)

    def costs(self) -> list[str]:
        """Each crawl's median milliseconds for a page."""
        return [f"{statistics.median(each) * 1e3:.2f}" for each in self._samples.values()]

    def ratio(self, first: str, second: str) -> str:
        """The median ratio of pairs of consecutive runs, which met the most similar load."""
        pairs = zip(self._samples[first], self._samples[second], strict=True)
        return f"{statistics.median(a / b for a, b in pairs):.2f}x"


def routes_of(pages: Sequence[Page], *, gzipped: bool) -> dict[str, Reply]:
    def reply(body: bytes) -> Reply:
        if gzipped:
            return Reply(gzip.compress(body, 6), headers={"Content-Encoding": "gzip"})
        return Reply(body)

    return {f"/{number}": reply(page.body) for number, page in enumerate(pages)}


def names_of(pages: Sequence[Page], site: Site) -> dict[str, str]:
    return {site.url(f"/{number}"): page.name for number, page in enumerate(pages)}


def _row(label: str, pages: Sequence[Page], gzipped: bool, rounds: int) -> list[str]:
    with Site(routes_of(pages, gzipped=gzipped)).running() as site:
        race = Race(_CRAWLS, names_of(pages, site), rounds)
    ratios = (race.ratio(OURS, EMPTY), race.ratio(STOCK, OURS))
    return [f"{label} ({len(race.agreed)})", *race.costs(), *ratios]


def run(setup: Setup) -> None:
    large = [page for page in setup.pages if len(page.body) >= LARGE]
    small = [page for page in setup.pages if len(page.body) < LARGE]
    groups = [
        ("large pages, gzip", large, True),
        ("large pages, uncompressed", large, False),
        ("pages under 100 kB, gzip", small, True),
    ]
    print_table(
        "Loopback crawl with twelve fields: the crawler's CPU per page",
        ["", *(f"{name} ms" for name in _CRAWLS), "cost against empty", "gain on Scrapy"],
        [_row(label, pages, gzipped, setup.rounds) for label, pages, gzipped in groups if pages],
    )
