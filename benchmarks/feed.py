"""How much resident memory grows while a feed of 1 GB is counted and turned into rows."""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from html import unescape
from typing import Any

from benchmarks.harness import Setup
from benchmarks.resident_memory import Gauge, report_growth
from corpus import generate_feed
from streamhtml import Query, count, every, first, rows

#: A row has about 270 bytes, so these make 1 GB.
ROWS = 3_750_000

TOTALS = Query(
    {
        "products": count("li.product"),
        "bargains": count('li:has(.price:contains(".99"))'),
        "last": first("li:last-child::attr(data-sku)", convert=int),
    }
)
PRODUCTS = Query(
    {
        "products": rows(
            "li.product:has(img)",
            {
                "links": rows("a", {"url": first("::attr(href)"), "name": first("::text")}),
                "prices": every(".price::text"),
                "summary": first("p:last-child", text=True),
                "is_last": count("li:last-child", convert=bool),
            },
        )
    }
)

_LINE = re.compile(r'href="(.*?)">(.*?)</a> <span class="price">(.*?)<.*"summary">(.*)</p>')


class _Expected:
    """Finds the right answers without the engine, from the fact that each row is one line."""

    def __init__(self, row_count: int) -> None:
        self.rows: deque[dict[str, Any]] = deque()
        self.totals = {"products": 0, "bargains": 0, "last": row_count - 1}
        self._row_count = row_count
        self._unfinished_line = b""

    def feed(self, chunk: bytes) -> None:
        lines, _, self._unfinished_line = (self._unfinished_line + chunk).rpartition(b"\n")
        for url, name, price, summary in _LINE.findall(lines.decode()):
            self.totals["products"] += 1
            self.totals["bargains"] += price.endswith(".99")
            self.rows.append(
                {
                    "links": [{"url": url, "name": name}],
                    "prices": [price],
                    "summary": unescape(summary),
                    "is_last": self.totals["products"] == self._row_count,
                }
            )


def read_feed(gauge: Gauge, row_count: int = ROWS) -> dict[str, str]:
    """Both queries read each chunk, because making the feed takes longer than either."""
    expected = _Expected(row_count)
    session = TOTALS.session()

    def shared(chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            expected.feed(chunk)
            session.feed(chunk)
            yield chunk

    found = 0
    for row in PRODUCTS.iter_rows("products", shared(gauge.watching(generate_feed(row_count)))):
        if row != expected.rows.popleft():
            raise SystemExit(f"Row {found} of the feed is wrong: {row}")
        found += 1
    if found != row_count or session.close() != expected.totals:
        raise SystemExit(f"The feed gave {found} rows and {session.close()}: {expected.totals}")
    return {"rows": f"{found:,}"}


def run(setup: Setup) -> None:
    report_growth("`Query`, one long feed counted and turned into rows", read_feed)
