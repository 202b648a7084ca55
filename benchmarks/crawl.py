"""The crawler's CPU time per page in a whole crawl over loopback, not counting the server's."""

import gzip
import hashlib
import statistics
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any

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


_EMPTY, _STOCK = "empty callback", "Scrapy"
_CRAWLS = {
    _EMPTY: (EmptySpider, {}),
    OURS: (FieldsSpider, {"ADDONS": {"scrapy_streamhtml.Addon": 500}}),
    _STOCK: (FieldsSpider, {}),
}


def _crawl_here(name: str, urls: list[str], checks: bool) -> tuple[float, dict[str, bytes]]:
    """CPU seconds for each page and, if it `checks`, a digest of each URL's item."""
    spider, settings = _CRAWLS[name]
    process = CrawlerProcess({**_SETTINGS, **settings})
    crawler = process.create_crawler(spider)
    digests = {}

    def keep(item: dict[str, Any]) -> None:
        digests[item["url"]] = hashlib.sha256(ascii(item).encode()).digest()

    if checks:
        crawler.signals.connect(keep, signals.item_scraped)
    process.crawl(crawler, start_urls=urls)
    process.start()
    done = "downloader/response_status_count/200" if name == _EMPTY else "item_scraped_count"
    if crawler.stats.get_value(done) != len(urls):
        raise SystemExit(f"The crawl '{name}' did not finish all its pages.")
    return crawler.spider.cpu_seconds / len(urls), digests


def _crawl(name: str, urls: list[str], *, checks: bool = False) -> tuple[float, dict[str, bytes]]:
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(_crawl_here, name, urls, checks).result()


def _row(label: str, pages: Sequence[Page], gzipped: bool, rounds: int) -> list[str]:
    def reply(body: bytes) -> Reply:
        if gzipped:
            return Reply(gzip.compress(body, 6), headers={"Content-Encoding": "gzip"})
        return Reply(body)

    routes = {f"/{number}": reply(page.body) for number, page in enumerate(pages)}
    samples: dict[str, list[float]] = {name: [] for name in _CRAWLS}
    with Site(routes).running() as site:
        names = {site.url(path): page.name for path, page in zip(routes, pages, strict=True)}
        ours, stock = (_crawl(name, list(names), checks=True)[1] for name in (OURS, _STOCK))
        agreed = [url for url in names if ours[url] == stock[url]]
        if left_out := [name for url, name in names.items() if url not in agreed]:
            print(f"Left out, because the engines' values differ: {', '.join(left_out)}\n")
        if not agreed:
            return [f"{label} (0)", *"-----"]
        urls = [f"{url}?{lap}" for lap in range(-(-_VISITS // len(agreed))) for url in agreed]
        for turn in range(rounds):
            for name in reversed(_CRAWLS) if turn % 2 else _CRAWLS:
                samples[name].append(_crawl(name, urls)[0])

    def ratio(first: str, second: str) -> str:
        """The median ratio of pairs of consecutive runs, which met the most similar load."""
        pairs = zip(samples[first], samples[second], strict=True)
        return f"{statistics.median(a / b for a, b in pairs):.2f}x"

    costs = (f"{statistics.median(each) * 1e3:.2f}" for each in samples.values())
    return [f"{label} ({len(agreed)})", *costs, ratio(OURS, _EMPTY), ratio(_STOCK, OURS)]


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
