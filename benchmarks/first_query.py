"""The cost of compiling a query that is not cached. The page is tiny, so running it is cheap."""

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

import frostwork
from scrapy.http import HtmlResponse

from benchmarks.harness import OURS, Setup, print_table, race
from benchmarks.pages import TWELVE_FIELDS
from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import Query, every

PAGE = b'<title>Tea</title><ul><li><a href="/tea">Tea</a><li><a href="/cake">Cake</a></ul>'
#: A new number in the braces defeats the caches, and does not change what is selected.
SELECTORS = {"css": "ul > li:not(.c{}) a::attr(href)", "xpath": '//li[not(@id="c{}")]/a/@href'}
_CALLS = 50
_numbers = count()


def _selecting(cls: type[HtmlResponse], kind: str) -> Callable[[int], Any]:
    select = getattr(cls("https://shop.example/", body=PAGE, encoding="utf-8"), kind)
    return lambda number: select(SELECTORS[kind].format(number)).getall()


def _fields(number: int) -> dict[str, str]:
    return {name: f"{css}, .c{number}::text" for name, css in TWELVE_FIELDS.items()}


def _with_query(number: int) -> Any:
    return Query({name: every(css) for name, css in _fields(number).items()}).extract(PAGE)


def _with_frostwork(number: int) -> Any:
    fields = _fields(number)
    return dict(zip(fields, frostwork.extract(PAGE, fields.values()), strict=True))


def _repeat(call: Callable[[int], Any], is_new: bool) -> None:
    for _ in range(_CALLS):
        call(next(_numbers) if is_new else 0)


def _row(
    label: str, calls: dict[str, Callable[[int], Any]], is_new: bool, rounds: int
) -> list[str]:
    ours, theirs = (call(0) for call in calls.values())
    if ours != theirs:
        raise SystemExit(f"{label}: {ours} is not {theirs}.")
    work = {name: partial(_repeat, call, is_new) for name, call in calls.items()}
    ours, theirs = (seconds / _CALLS * 1e6 for seconds in race(work, rounds).values())
    return [label, f"{ours:,.1f}", f"{theirs:,.1f}", f"{theirs / ours:.2f}x"]


def run(setup: Setup) -> None:
    rows = []
    for kind in SELECTORS:
        calls = {OURS: _selecting(StreamHtmlResponse, kind), "peer": _selecting(HtmlResponse, kind)}
        rows.append(_row(f"`{kind}()`, new, against Scrapy", calls, True, setup.rounds))
        rows.append(_row(f"`{kind}()`, seen before", calls, False, setup.rounds))
    calls = {OURS: _with_query, "peer": _with_frostwork}
    rows.append(
        _row("A new `Query` of twelve fields, against Frostwork", calls, True, setup.rounds)
    )
    print_table("The cost of a first query", ["", f"{OURS} µs", "peer µs", "speed"], rows)
