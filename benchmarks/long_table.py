"""Loops that put one query to a table for each of its rows, against Scrapy.

A loop is linear if its time for each row stays the same as the table grows.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import scrapy

import scrapy_streamhtml
from benchmarks.harness import OURS, Setup, print_table, race

#: Takes the page's selector and its number of rows, and gives what the engines must agree on.
Loop = Callable[[Any, int], Any]

SELECTORS = {OURS: scrapy_streamhtml.Selector, "Scrapy": scrapy.Selector}
LARGER = 8


def _page(rows: int) -> str:
    cells = "".join(f'<tr id="r{row}"><td>{row}</td><td>tea</td></tr>\n' for row in range(rows))
    return f"<h1>Prices</h1><table>\n{cells}</table><p>That is all."


def _look_up(page: Any, rows: int) -> Any:
    return [page.xpath(f"id('r{row}')/td/text()").get() for row in range(rows)]


def _drop_all(kind: str, query: str, page: Any, _: int, *, from_table: bool = False) -> Any:
    select = getattr(page.css("table")[0] if from_table else page, kind)
    while rows := select(query):
        rows[0].drop()
    return page.get()


#: Each loop, with a number of rows for which Scrapy takes no more than about a second.
LOOPS: dict[str, tuple[Loop, int]] = {
    "`id()` of each row": (_look_up, 4000),
    'Drop `css("tr")[0]`': (partial(_drop_all, "css", "tr"), 500),
    "Drop `tr:first-child`": (partial(_drop_all, "css", "tr:first-child"), 300),
    "Drop `(//tr)[1]`": (partial(_drop_all, "xpath", "(//tr)[1]"), 1000),
    "Drop `//table/tr[1]`": (partial(_drop_all, "xpath", "//table/tr[1]"), 1000),
    "Drop the table's `tr[1]`": (partial(_drop_all, "xpath", "tr[1]", from_table=True), 1000),
}


def _on_a_new_page(engine: str, loop: Loop, rows: int) -> Callable[[], Any]:
    text = _page(rows)
    return lambda: loop(SELECTORS[engine](text=text), rows)


def run(setup: Setup) -> None:
    table = []
    for label, (loop, rows) in LOOPS.items():
        work = {engine: _on_a_new_page(engine, loop, rows) for engine in SELECTORS}
        if work[OURS]() != work["Scrapy"]():
            raise SystemExit(f"{label}: the results differ.")
        work["larger"] = _on_a_new_page(OURS, loop, rows * LARGER)
        ours, theirs, larger = (s / rows * 1e6 for s in race(work, min(setup.rounds, 2)).values())
        cells = (f"{each:,.1f}" for each in (ours, larger / LARGER, theirs))
        table.append([label, f"{rows:,}", *cells, f"{theirs / ours:.1f}x"])
    header = ["", "rows", OURS, f"with {LARGER}x the rows", "Scrapy", "speed"]
    print_table("Microseconds for each row of a long table", header, table)
