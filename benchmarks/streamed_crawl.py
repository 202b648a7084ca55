"""A crawl of one huge gzipped table: streamed, and buffered as in stock Scrapy."""

import multiprocessing
import sys
import time
import zlib
from collections.abc import AsyncIterator, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from scrapy import Request, Spider, signals
from scrapy.crawler import CrawlerProcess

from benchmarks.harness import Setup, print_table
from corpus.server import Reply, Site
from corpus.words import Words
from streamhtml import Query, first, rows

MEGABYTES, BRIEF_MEGABYTES = 1000, 20
#: Stock Scrapy tries these shares of the full size in turn, until it manages one.
_STOCK_SHARES = (1, 1 / 2, 1 / 4, 1 / 8, 1 / 16)
#: The address space that each crawl may use, so that the machine is never short of memory.
_ADDRESS_SPACE = 6 * 10**9
_DISTINCT_ROWS = 2000
CRAWL_HEADER = ["", "MB", "rows", "growth in resident MB", "seconds to the first item", "seconds"]

OFFERS = Query(
    {"offers": rows("tr", {"sku": first("::attr(data-sku)"), "name": first(".name::text")})}
)


@dataclass
class Table:
    reply: Reply
    size: int
    rows: int
    #: The sum of checksum_of() over the rows.
    checksum: int


@dataclass
class Outcome:
    rows: int = 0
    checksum: int = 0
    first_item: float = 0.0
    seconds: float = 0.0
    growth: int = 0


def checksum_of(offer: Mapping[str, str | None]) -> int:
    return zlib.crc32(str(sorted(offer.items())).encode())


def make_table(size: float) -> Table:
    words = Words(0)
    cells = [
        (name, f'<td class="name">{name}</td><td>{words.price()}</td><td>{words.phrase(160, 320)}')
        for name in (words.product() for _ in range(_DISTINCT_ROWS))
    ]
    packer = zlib.compressobj(1, wbits=31)
    packed = [packer.compress(b"<!DOCTYPE html><title>Offers</title><table>")]
    table = Table(Reply(b""), 0, 0, 0)
    while table.size < size:
        name, markup = cells[table.rows % _DISTINCT_ROWS]
        row = f'<tr data-sku="{table.rows}">{markup}</td></tr>\n'.encode()
        packed += filter(None, [packer.compress(row)])
        table.checksum += checksum_of({"sku": str(table.rows), "name": name})
        table.size += len(row)
        table.rows += 1
    gzipped = b"".join([*packed, packer.compress(b"</table>"), packer.flush()])
    table.reply = Reply(gzipped, headers={"Content-Encoding": "gzip"})
    return table


class OffersSpider(Spider):
    name = "offers"
    url: str
    #: None for a crawl by stock Scrapy.
    query: Query | None

    async def start(self) -> AsyncIterator[Request]:
        if self.query:
            yield Request(self.url, self.parse_stream, meta={"streamhtml_stream": True})
        else:
            yield Request(self.url, self.parse)

    async def parse_stream(self, response: Any) -> AsyncIterator[dict[str, str]]:
        async for offer in response.aiter_rows(self.query, "offers"):
            yield offer

    def parse(self, response: Any) -> Iterator[dict[str, str]]:
        for row in response.css("tr"):
            yield {"sku": row.attrib["data-sku"], "name": row.css(".name::text").get()}


def _memory(name: str) -> int:
    """A figure from /proc: VmRSS is the resident memory now, and VmHWM its peak."""
    return int(Path("/proc/self/status").read_text().partition(f"{name}:")[2].split()[0]) * 1024


def _crawl_here(url: str, query: Query | None) -> Outcome:
    import resource  # Windows has none.

    resource.setrlimit(resource.RLIMIT_AS, (_ADDRESS_SPACE, _ADDRESS_SPACE))
    process = CrawlerProcess(
        {
            "ADDONS": {"scrapy_streamhtml.Addon": 500} if query else {},
            "STREAMHTML_STREAMING": True,
            "DOWNLOAD_MAXSIZE": 0,
            "HTTPPROXY_ENABLED": False,
            "LOG_LEVEL": "CRITICAL",
            "TELNETCONSOLE_ENABLED": False,
        }
    )
    crawler, outcome = process.create_crawler(OffersSpider), Outcome()
    started, resident = 0.0, 0

    def start() -> None:
        nonlocal started, resident
        started, resident = time.perf_counter(), _memory("VmRSS")

    def note(item: dict[str, str]) -> None:
        outcome.first_item = outcome.first_item or time.perf_counter() - started
        outcome.rows += 1
        outcome.checksum += checksum_of(item)

    crawler.signals.connect(start, signals.spider_opened)
    crawler.signals.connect(note, signals.item_scraped)
    process.crawl(crawler, url=url, query=query)
    process.start()
    outcome.seconds = time.perf_counter() - started
    outcome.growth = _memory("VmHWM") - resident
    return outcome


def crawl(table: Table, query: Query | None) -> Outcome | None:
    """In a process of its own. None if the crawl fails or any item is wrong."""
    site = Site({"/": table.reply})
    with site.running(), ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        try:
            outcome = pool.submit(_crawl_here, site.url(), query).result()
        except (BrokenProcessPool, MemoryError):
            return None
    return outcome if (outcome.rows, outcome.checksum) == (table.rows, table.checksum) else None


def row_of(label: str, table: Table, outcome: Outcome | None) -> list[str]:
    sizes = [label, f"{table.size / 1e6:,.0f}", f"{table.rows:,}"]
    if outcome is None:
        return [*sizes, "fails", "", ""]
    times = [f"{outcome.first_item:.3f}", f"{outcome.seconds:.1f}"]
    return [*sizes, f"{outcome.growth / 1e6:,.1f}", *times]


def run(setup: Setup) -> None:
    title = f"Crawling one gzipped table, in {_ADDRESS_SPACE / 1e9:g} GB of address space"
    if sys.platform != "linux":
        print(f"Skipped, because it reads resident memory from /proc: {title}\n")
        return
    size = (MEGABYTES if setup.every_page else BRIEF_MEGABYTES) * 1e6
    table = make_table(size)
    streamed = crawl(table, OFFERS)
    if streamed is None:
        raise SystemExit("The items of the streamed crawl are wrong.")
    lines = [row_of("streamed", table, streamed)]
    for share in _STOCK_SHARES:
        table = table if share == 1 else make_table(size * share)
        stock = crawl(table, None)
        lines.append(row_of("stock Scrapy", table, stock))
        if stock:
            break
    print_table(title, CRAWL_HEADER, lines)
