"""The cost of a query whose text is new. The page is tiny, so running it is cheap."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from typing import Any

import frostwork
from scrapy.http import HtmlResponse

from benchmarks.harness import OURS, Setup, print_table, race
from benchmarks.pages import TWELVE_FIELDS
from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import Query, every

#: Makes a query, or runs one, for a number that it has not been given before.
Call = Callable[[int], Any]

PAGE = b'<title>Tea</title><ul><li><a href="/tea">Tea</a><li><a href="/cake">Cake</a></ul>'
#: A new number in the braces makes a new query. Each row takes its forms in turn.
FORMS = {
    ("xpath", "new strings"): [
        '//li[not(@id="c{0}")]/a/@href',
        '//a[contains(., "page {0}") or starts-with(@href, "/t")]/text()',
    ],
    ("xpath", "new numbers and positions"): ["//ul/li[{0}]/a", "(//a)[position() < {0}]/@href"],
    ("xpath", "new names"): ["//ul/x{0}/@y{0}", "//li[not(x{0})]/a/@href"],
    ("css", "new classes and ids"): ["ul > li:not(.c{0}) a::attr(href)", "#i{0} a::text"],
    ("css", "new attribute values"): ['a[href^="/{0}"]', 'a[href$=".{0}"]', "a[rel~=r{0}]"],
    ("css", "new places and texts"): ["li:nth-child({0}) a", 'a:contains("page {0}")::text'],
}
_CALLS = 60
_numbers = count(100_000)


def _selecting(cls: type[HtmlResponse], kind: str, query: Callable[[int], str]) -> Call:
    select = getattr(cls("https://shop.example/", body=PAGE, encoding="utf-8"), kind)
    return lambda number: select(query(number)).getall()


def _in_turn(forms: list[str]) -> Callable[[int], str]:
    return lambda number: forms[number % len(forms)].format(number)


def _in_a_new_shape(query: str) -> Callable[[int], str]:
    """Whitespace is part of a query's shape, so the number is spelled in spaces and tabs."""
    spelling = str.maketrans("01", " \t")
    return lambda number: query.format(number) + f"{number:b}".translate(spelling)


def _fields(number: int) -> dict[str, str]:
    return {name: f"{css}, .c{number}::text" for name, css in TWELVE_FIELDS.items()}


def _with_query(number: int) -> Any:
    return Query({name: every(css) for name, css in _fields(number).items()}).extract(PAGE)


def _with_frostwork(number: int) -> Any:
    selectors = _fields(number)
    return dict(zip(selectors, frostwork.extract(PAGE, selectors.values()), strict=True))


def _repeat(call: Call) -> None:
    for _ in range(_CALLS):
        call(next(_numbers))


def _row(label: str, calls: Mapping[str, Call], rounds: int) -> list[str]:
    for number in range(6):
        ours, theirs = (call(number) for call in calls.values())
        if ours != theirs:
            raise SystemExit(f"{label}: {ours} is not {theirs}.")
    work = {name: partial(_repeat, call) for name, call in calls.items()}
    ours, theirs = (seconds / _CALLS * 1e6 for seconds in race(work, rounds).values())
    return [label, f"{ours:,.1f}", f"{theirs:,.1f}", f"{theirs / ours:.2f}x"]


def _against_scrapy(kind: str, label: str, query: Callable[[int], str], rounds: int) -> list[str]:
    classes = {OURS: StreamHtmlResponse, "peer": HtmlResponse}
    calls = {name: _selecting(cls, kind, query) for name, cls in classes.items()}
    return _row(f"`{kind}()`, {label}", calls, rounds)


def run(setup: Setup) -> None:
    rows = [
        _against_scrapy(kind, label, _in_turn(forms), setup.rounds)
        for (kind, label), forms in FORMS.items()
    ]
    for kind, label in [("xpath", "new strings"), ("css", "new classes and ids")]:
        form = FORMS[kind, label][0]
        rows.append(_against_scrapy(kind, "seen before", form.format(0).format, setup.rounds))
    new_shape = _in_a_new_shape(FORMS["xpath", "new strings"][0])
    rows.append(_against_scrapy("xpath", "a new shape", new_shape, setup.rounds))
    calls = {OURS: _with_query, "peer": _with_frostwork}
    rows.append(_row("A new `Query` of twelve fields, against Frostwork", calls, setup.rounds))
    print_table("The cost of a new query", ["", f"{OURS} µs", "peer µs", "speed"], rows)
