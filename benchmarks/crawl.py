"""The crawler's CPU time per page in a whole crawl over loopback, not counting the server's.

The crawls of a comparison each have a process, and take short turns. A machine whose speed drifts
then slows them all alike.
"""

import gzip
import hashlib
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from itertools import count
from multiprocessing import get_context
from multiprocessing.connection import Connection
from typing import Any, NamedTuple
from unittest.mock import Mock

import parsel
from scrapy import Request, Spider, signals
from scrapy.crawler import Crawler, CrawlerProcess
from scrapy.exceptions import DontCloseSpider
from scrapy.http import Response

from benchmarks.harness import OURS, Setup, print_table
from benchmarks.pages import LARGE, TWELVE_FIELDS, Page
from corpus.server import Reply, Site

#: Pages are visited again, under new URLs, until a turn has at least this many.
_VISITS_IN_A_TURN = 25
_TURNS_IN_A_ROUND = 8
_SETTINGS = {"HTTPPROXY_ENABLED": False, "LOG_LEVEL": "ERROR", "TELNETCONSOLE_ENABLED": False}


class EmptySpider(Spider):
    name = "empty"

    def request_for(self, url: str) -> Request:
        return Request(url)

    def parse(self, response: Response) -> Any:
        return None


class FieldsSpider(EmptySpider):
    def parse(self, response: Response) -> Iterator[dict[str, Any]]:
        fields = {name: response.css(query).getall() for name, query in TWELVE_FIELDS.items()}
        yield {"url": response.url, **fields}


class Crawl(NamedTuple):
    spider: type[Spider]
    settings: dict[str, Any]


class Outcome(NamedTuple):
    """The result of one turn."""

    seconds: float
    pages: int
    #: These two are filled in only by a turn that checks, which is not timed.
    digests: dict[str, bytes]
    lxml_parses: int


EMPTY, STOCK = "empty callback", "Scrapy"
ADDON = {"scrapy_streamhtml.Addon": 500}
_CRAWLS = {
    EMPTY: Crawl(EmptySpider, {}),
    OURS: Crawl(FieldsSpider, {"ADDONS": ADDON}),
    STOCK: Crawl(FieldsSpider, {}),
}


class _Turns:
    """In the crawl's process: waits for a turn's URLs, crawls them, and sends the Outcome."""

    def __init__(self, crawler: Crawler, connection: Connection) -> None:
        self._crawler = crawler
        self._connection = connection
        self._started: float | None = None
        self._finished_before = 0
        self._is_checking = False
        self._digests: dict[str, bytes] = {}
        self._parse = parsel.selector.create_root_node
        self._counted_parse = Mock(wraps=self._parse)
        crawler.signals.connect(self._next, signals.spider_idle)

    def _next(self) -> None:
        if self._started is not None:
            self._connection.send(self._outcome(time.process_time() - self._started))
        # Nothing is under way, so it does no harm that this blocks the reactor.
        urls, checks = self._connection.recv()
        self._check(checks)
        self._started = time.process_time()
        for url in urls:
            self._crawler.engine.crawl(self._crawler.spider.request_for(url))
        raise DontCloseSpider

    def _outcome(self, seconds: float) -> Outcome:
        is_empty = type(self._crawler.spider) is EmptySpider
        stat = "response_received_count" if is_empty else "item_scraped_count"
        pages = self._crawler.stats.get_value(stat, 0) - self._finished_before
        self._finished_before += pages
        return Outcome(seconds, pages, self._digests, self._counted_parse.call_count)

    def _check(self, checks: bool) -> None:
        was_checking, self._is_checking = self._is_checking, checks
        self._digests = {}
        self._counted_parse.reset_mock()
        parsel.selector.create_root_node = self._counted_parse if checks else self._parse
        if checks:
            self._crawler.signals.connect(self._keep, signals.item_scraped)
        elif was_checking:
            self._crawler.signals.disconnect(self._keep, signals.item_scraped)

    def _keep(self, item: dict[str, Any]) -> None:
        self._digests[item["url"]] = hashlib.sha256(ascii(item).encode()).digest()


def _crawl_here(crawl: Crawl, connection: Connection) -> None:
    process = CrawlerProcess({**_SETTINGS, **crawl.settings})
    crawler = process.create_crawler(crawl.spider)
    _turns = _Turns(crawler, connection)  # Signals hold their receivers weakly.
    process.crawl(crawler)
    process.start()


@contextmanager
def _running(crawl: Crawl) -> Iterator[Connection]:
    context = get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_crawl_here, args=(crawl, theirs))
    process.start()
    theirs.close()
    try:
        yield ours
    finally:
        process.kill()
        process.join()


def _take_turn(crawl: Connection, urls: list[str], *, checks: bool = False) -> Outcome:
    crawl.send((urls, checks))
    outcome: Outcome = crawl.recv()
    if outcome.pages != len(urls):
        raise SystemExit(f"A crawl finished {outcome.pages} of its {len(urls)} pages.")
    return outcome


class Race:
    """Times crawls of the pages on which ours gives stock Scrapy's items.

    `names` gives the name of the page at each URL.
    """

    def __init__(self, crawls: Mapping[str, Crawl], names: Mapping[str, str], rounds: int) -> None:
        with ExitStack() as stack:
            running = {name: stack.enter_context(_running(each)) for name, each in crawls.items()}
            self._check(running, names)
            self._time(running, rounds)

    def _check(self, running: Mapping[str, Connection], names: Mapping[str, str]) -> None:
        """This turn also leaves out of the timings what a crawl pays only on its first pages."""
        first = {name: _take_turn(each, list(names), checks=True) for name, each in running.items()}
        ours, stock = first[OURS], first[STOCK]
        self.lxml_parses = {OURS: ours.lxml_parses, STOCK: stock.lxml_parses}
        self.agreed = [url for url in names if ours.digests[url] == stock.digests[url]]
        if left_out := [name for url, name in names.items() if url not in self.agreed]:
            print(f"Left out, because the engines' values differ: {', '.join(left_out)}\n")
        if not self.agreed:
            raise SystemExit("The engines agree on none of the pages.")

    def _time(self, running: Mapping[str, Connection], rounds: int) -> None:
        """Every turn counts, so that a rare run of the garbage collector does too."""
        laps, serial = -(-_VISITS_IN_A_TURN // len(self.agreed)), count()
        self._seconds = dict.fromkeys(running, 0.0)
        self._visits = 0
        for turn in range(rounds * _TURNS_IN_A_ROUND):
            urls = [f"{url}?{next(serial)}" for url in self.agreed * laps]
            self._visits += len(urls)
            for name in reversed(list(running)) if turn % 2 else running:
                self._seconds[name] += _take_turn(running[name], urls).seconds

    def costs(self) -> list[str]:
        """Each crawl's mean milliseconds for a page."""
        return [f"{seconds / self._visits * 1e3:.2f}" for seconds in self._seconds.values()]

    def ratio(self, first: str, second: str) -> str:
        return f"{self._seconds[first] / self._seconds[second]:.2f}x"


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
