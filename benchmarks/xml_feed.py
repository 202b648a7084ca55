"""Five fields from each item of a product feed in XML, in memory and streamed into a spider."""

import sys
import zlib
from collections.abc import Iterator
from functools import partial
from io import BytesIO

import turbohtml
from lxml import etree
from scrapy.http import XmlResponse
from scrapy.utils.iterators import xmliter_lxml

from benchmarks.harness import OURS, Setup, print_table, race
from benchmarks.streamed_crawl import CRAWL_HEADER, Table, checksum_of, crawl, row_of
from corpus.feed import XML_ENDING, XML_OPENING, xml_item
from corpus.server import Reply
from corpus.words import Words
from streamhtml import Query, first, rows

ITEMS, BRIEF_ITEMS = 20_000, 2000
MEGABYTES, BRIEF_MEGABYTES = 1000, 20
_DISTINCT_ITEMS = 2000

_GOOGLE = "http://base.google.com/ns/1.0"
_ELEMENTS = {
    "sku": "g:id",
    "name": "title",
    "url": "link",
    "price": "g:price",
    "stock": "g:availability",
}
_FIELDS = {key: first(f"{name.replace(':', '|')}::text") for key, name in _ELEMENTS.items()}
OFFERS = Query({"offers": rows("item", _FIELDS)})

Offer = dict[str, str | None]


def with_query(feed: bytes) -> Iterator[Offer]:
    return OFFERS.iter_rows("offers", feed)


def with_xmliter(feed: bytes) -> Iterator[Offer]:
    """What an XMLFeedSpider does."""
    paths = {key: f"{name}/text()" for key, name in _ELEMENTS.items()}
    for node in xmliter_lxml(XmlResponse("http://127.0.0.1/", body=feed), "item"):
        node.register_namespace("g", _GOOGLE)
        yield {key: node.xpath(path).get() for key, path in paths.items()}


def with_iterparse(feed: bytes) -> Iterator[Offer]:
    keys = {name.replace("g:", f"{{{_GOOGLE}}}"): key for key, name in _ELEMENTS.items()}
    for _, item in etree.iterparse(BytesIO(feed), tag="item"):
        yield {keys[child.tag]: child.text for child in item.iterchildren(*keys)}
        item.clear()


def with_turbohtml(feed: bytes) -> Iterator[Offer]:
    """It takes only a str, and builds the whole tree."""
    for item in turbohtml.parse_xml(feed.decode()).find_all("item"):
        yield {key: item.find(name).text for key, name in _ELEMENTS.items()}


ENGINES = {
    OURS: with_query,
    "xmliter_lxml with selectors": with_xmliter,
    "lxml's iterparse": with_iterparse,
    "turbohtml": with_turbohtml,
}


def _count(engine: str, feed: bytes) -> int:
    return sum(1 for _ in ENGINES[engine](feed))


def _compare(items: int, rounds: int) -> None:
    words = Words(0)
    feed = b"".join([XML_OPENING, *(xml_item(words, n) for n in range(items)), XML_ENDING])
    expected = list(with_xmliter(feed))
    for name, engine in ENGINES.items():
        if len(expected) != items or list(engine(feed)) != expected:
            raise SystemExit(f"The items that {name} reads from the XML feed are wrong.")
    seconds = race({name: partial(_count, name, feed) for name in ENGINES}, rounds, tidy=True)
    print_table(
        f"Five fields from each of {items:,} items of an XML feed, {len(feed) / 1e6:.0f} MB",
        ["", "µs for an item", "MB/s", "our speed against it"],
        [
            [
                name,
                f"{time / items * 1e6:.1f}",
                f"{len(feed) / time / 1e6:,.0f}",
                f"{time / seconds[OURS]:.1f}x",
            ]
            for name, time in seconds.items()
        ],
    )


def _make_gzip_file(size: float) -> Table:
    words = Words(0)
    items = [xml_item(words, number) for number in range(_DISTINCT_ITEMS)]
    offers = with_iterparse(b"".join([XML_OPENING, *items, XML_ENDING]))
    block, checksum = b"".join(items), sum(map(checksum_of, offers))
    repeats = int(size // len(block)) + 1
    packer = zlib.compressobj(1, wbits=31)
    packed = [*map(packer.compress, [XML_OPENING, *[block] * repeats, XML_ENDING]), packer.flush()]
    reply = Reply(b"".join(packed), content_type="application/gzip")
    return Table(reply, len(block) * repeats, len(items) * repeats, checksum * repeats)


def run(setup: Setup) -> None:
    _compare(ITEMS if setup.every_page else BRIEF_ITEMS, setup.rounds)
    title = "Crawling one XML feed that is served as a gzip file"
    if sys.platform != "linux":
        print(f"Skipped, because it reads resident memory from /proc: {title}\n")
        return
    feed = _make_gzip_file((MEGABYTES if setup.every_page else BRIEF_MEGABYTES) * 1e6)
    outcome = crawl(feed, OFFERS)
    if outcome is None:
        raise SystemExit("The items of the streamed XML feed are wrong.")
    print_table(title, CRAWL_HEADER, [row_of("streamed", feed, outcome)])
