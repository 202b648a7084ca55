"""The crawler's CPU time per page in the crawls that people run, on a site of real articles.

Each crawl has twelve fields, INFO logging and a JSON Lines feed. The crawls of a row each have a
process, and take turns of a few pages, so that a machine whose speed drifts slows them all alike.
"""

import json
import sys
import time
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from multiprocessing import get_context
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess
from scrapy.http import Response
from scrapy.linkextractors import LinkExtractor
from scrapy.spiders import CrawlSpider, Rule

from benchmarks.article_site import Article, ArticleSite, load_articles
from benchmarks.harness import OURS, Setup, print_table
from benchmarks.pages import TWELVE_FIELDS
from corpus.tls import server_context

_PAGES_IN_A_TURN = 40
_TURNS_IN_A_ROUND = 5
STOCK, BASELINE = "Scrapy", "baseline"
ADDON = {"ADDONS": {"scrapy_streamhtml.Addon": 500}}
PATCH = {**ADDON, "STREAMHTML_PATCH": True}


class ListSpider(Spider):
    name = "articles"
    allowed_domains = ("127.0.0.1",)
    urls: Sequence[str]

    async def start(self) -> AsyncIterator[Request]:
        for url in self.urls:
            yield Request(url)

    def parse(self, response: Any) -> Iterator[Any]:
        fields = {name: response.css(query).getall() for name, query in TWELVE_FIELDS.items()}
        yield {"url": response.url, **fields}


class FollowingSpider(ListSpider):
    def parse(self, response: Any) -> Iterator[Any]:
        yield from super().parse(response)
        yield from response.follow_all(css="a[href^='/'], a[href^='http']")


class RuleSpider(CrawlSpider, ListSpider):
    rules = (Rule(LinkExtractor(), callback="parse", follow=True),)


class OwnMiddleware:
    async def process_spider_output(self, response: Response, result: Any) -> AsyncIterator[Any]:
        async for output in result:
            if isinstance(output, Request):
                output.meta["source"] = response.url
            yield output


class Job(NamedTuple):
    spider: type[ListSpider]
    ours: dict[str, Any] = PATCH
    settings: dict[str, Any] = {}  # noqa: RUF012
    all_new: bool = False
    tls: bool = False


JOBS = {
    "A list of URLs": Job(ListSpider),
    "A CrawlSpider": Job(RuleSpider),
    "follow_all() in a callback": Job(FollowingSpider),
    "A CrawlSpider, most links new": Job(RuleSpider, all_new=True),
    "A CrawlSpider over TLS": Job(RuleSpider, tls=True),
    "A CrawlSpider, own spider middleware": Job(
        RuleSpider, settings={"SPIDER_MIDDLEWARES": {OwnMiddleware: 543}}
    ),
    "A list of URLs, without the patch": Job(ListSpider, ADDON),
    "follow_all(), without the patch": Job(FollowingSpider, ADDON),
}


class _Turns:
    """In the crawl's process: after each turn, sends its time and waits for the next."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._pages = 0
        self._started = 0.0

    def count(self) -> None:
        self._pages += 1
        if self._pages % _PAGES_IN_A_TURN == 0:
            self._connection.send(time.process_time() - self._started)
            self._connection.recv()
            self._started = time.process_time()


def crawl_here(
    job: Job, urls: list[str], folder: Path, checkout: Path | None, connection: Connection
) -> None:
    if checkout:
        sys.path[:0] = [str(checkout / "engine"), str(checkout)]
    settings = {
        "FEEDS": {folder / "items.jsonl": {"format": "jsonlines"}},
        "HTTPPROXY_ENABLED": False,
        "LOG_FILE": str(folder / "log"),
        "LOG_LEVEL": "INFO",
        "TELNETCONSOLE_ENABLED": False,
    }
    process = CrawlerProcess(settings | job.settings)
    crawler = process.create_crawler(job.spider)
    turns = _Turns(connection)
    crawler.signals.connect(turns.count, signals.response_received)
    process.crawl(crawler, urls=urls)
    process.start()


@contextmanager
def _running(
    job: Job, urls: list[str], folder: Path, checkout: Path | None
) -> Iterator[Connection]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    folder.mkdir()
    process = context.Process(target=crawl_here, args=(job, urls, folder, checkout, theirs))
    process.start()
    theirs.close()
    try:
        # The first turn has the start-up, and is not counted.
        ours.recv()
        yield ours
    finally:
        process.kill()
        process.join()


def _items_in(folder: Path) -> dict[str, Any]:
    lines = (folder / "items.jsonl").read_bytes().split(b"\n")[:-1]
    return {item["url"]: item for item in map(json.loads, lines)}


def _check_items(folder: Path) -> None:
    """The crawls were stopped at different pages, so only those that both took are compared."""
    ours, stock = _items_in(folder / OURS), _items_in(folder / STOCK)
    common = ours.keys() & stock.keys()
    if not common or any(ours[url] != stock[url] for url in common):
        raise SystemExit("A crawl did not give stock Scrapy's items.")


def measure(job: Job, articles: Sequence[Article], setup: Setup) -> dict[str, float]:
    """Each crawl's mean seconds for a page. Every turn counts, with its garbage collection."""
    ours = job._replace(settings=job.settings | job.ours)
    crawls = {OURS: (ours, None), STOCK: (job, None)}
    if setup.baseline:
        crawls[BASELINE] = ours, setup.baseline.resolve()  # type: ignore[assignment]
    turns = setup.rounds * _TURNS_IN_A_ROUND
    seconds = dict.fromkeys(crawls, 0.0)
    site = ArticleSite(articles, all_new=job.all_new, tls=server_context() if job.tls else None)
    with TemporaryDirectory() as folder, site.running():
        known = (turns + 2) * _PAGES_IN_A_TURN if job.spider is ListSpider else 1
        urls = list(map(site.page_url, range(known)))
        with ExitStack() as stack:
            running = {
                name: stack.enter_context(_running(each, urls, Path(folder, name), checkout))
                for name, (each, checkout) in crawls.items()
            }
            for turn in range(turns):
                for name in reversed(running) if turn % 2 else running:
                    running[name].send(None)
                    seconds[name] += running[name].recv()
        _check_items(Path(folder))
    return {name: total / turns / _PAGES_IN_A_TURN for name, total in seconds.items()}


def run(setup: Setup) -> None:
    articles, table = load_articles(setup.pages), []
    peers = [STOCK, BASELINE] if setup.baseline else [STOCK]
    for label, job in JOBS.items():
        costs = measure(job, articles, setup)
        times = [f"{costs[name] * 1e3:.2f}" for name in (OURS, *peers)]
        table.append([label, *times, *(f"{costs[peer] / costs[OURS]:.2f}x" for peer in peers)])
        if len(table) <= 3:
            setup.headlines[f"Whole crawl: {label}"] = costs[STOCK] / costs[OURS]
    header = ["", *(f"{name} ms" for name in (OURS, *peers)), *(f"gain on {p}" for p in peers)]
    print_table("Loopback crawls of real articles: the crawler's CPU per page", header, table)
