"""A new Selector for a scrap of HTML, such as a field of some JSON, and one query on it."""

from functools import partial

import scrapy

import scrapy_streamhtml
from benchmarks.harness import OURS, Setup, print_table, race

FRAGMENT = '<p class="price"><b>12.50</b> <i>in stock</i></p>\n'
_CALLS = 500


def _read(cls: type[scrapy.Selector]) -> list[str | None]:
    return [cls(text=FRAGMENT).css("b::text").get() for _ in range(_CALLS)]


def run(setup: Setup) -> None:
    classes = {OURS: scrapy_streamhtml.Selector, "Scrapy": scrapy.Selector}
    work = {name: partial(_read, cls) for name, cls in classes.items()}
    if work[OURS]() != work["Scrapy"]():
        raise SystemExit("The fragment gives another value than in stock Scrapy.")
    ours, stock = (seconds / _CALLS * 1e6 for seconds in race(work, setup.rounds).values())
    print_table(
        "Selector(text=...) and one query",
        ["", f"{OURS} µs", "Scrapy µs", "speed"],
        [[f"{len(FRAGMENT)} bytes", f"{ours:.1f}", f"{stock:.1f}", f"{stock / ours:.2f}x"]],
    )
