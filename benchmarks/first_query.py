"""The cost of a query whose text is new. The page is tiny, so running it is cheap."""

import random
import statistics
import subprocess
import sys
from collections.abc import Callable, Mapping
from functools import partial
from itertools import count, product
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
COMPOUNDS = """
    ul li a .c{0} li.c{0} .c{0}.d #i{0} ul#i{0} a[href] [rel="r{0}"] a[href^="/t"] li:nth-child(2)
""".split()
COMBINATORS = [" ", " > ", ">"]
ENDINGS = ["::text", " ::text", "::attr(href)"]
#: For each engine, its import and then the statement that is timed in a fresh process.
FIRST_CALLS = {
    OURS: (
        "from streamhtml import Query, every",
        "Query({name: every(css) for name, css in fields.items()}).extract(page)",
    ),
    "peer": ("from frostwork import extract", "extract(page, fields.values())"),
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


def _with_new_classes(number: int) -> dict[str, str]:
    return {name: f"{css}, .c{number}::text" for name, css in TWELVE_FIELDS.items()}


def _in_new_shapes() -> Callable[[int], dict[str, str]]:
    """Deals out some 46,000 forms of selector, twelve at a time."""
    parts = product(COMPOUNDS, COMBINATORS, COMPOUNDS, COMBINATORS, COMPOUNDS, ENDINGS)
    forms = ["".join(each) for each in parts]
    random.Random(0).shuffle(forms)
    return lambda number: {
        name: forms[index % len(forms)].format(number)
        for index, name in enumerate(TWELVE_FIELDS, number * len(TWELVE_FIELDS))
    }


def _with_query(selectors: dict[str, str]) -> Any:
    return Query({name: every(css) for name, css in selectors.items()}).extract(PAGE)


def _with_frostwork(selectors: dict[str, str]) -> Any:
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
    return _cells(label, *(seconds / _CALLS for seconds in race(work, rounds).values()))


def _cells(label: str, ours: float, theirs: float) -> list[str]:
    return [label, f"{ours * 1e6:,.1f}", f"{theirs * 1e6:,.1f}", f"{theirs / ours:.2f}x"]


def _against_scrapy(kind: str, label: str, query: Callable[[int], str], rounds: int) -> list[str]:
    classes = {OURS: StreamHtmlResponse, "peer": HtmlResponse}
    calls = {name: _selecting(cls, kind, query) for name, cls in classes.items()}
    return _row(f"`{kind}()`, {label}", calls, rounds)


def _against_frostwork(
    label: str, fields: Callable[[int], dict[str, str]], rounds: int
) -> list[str]:
    calls = {
        OURS: lambda number: _with_query(fields(number)),
        "peer": lambda number: _with_frostwork(fields(number)),
    }
    return _row(f"A `Query` of twelve fields, {label}, against Frostwork", calls, rounds)


def _seconds_in_a_fresh_process(imports: str, statement: str) -> float:
    script = [
        imports,
        "from time import perf_counter",
        f"page, fields = {PAGE!r}, {TWELVE_FIELDS!r}",
        "started = perf_counter()",
        statement,
        "print(perf_counter() - started)",
    ]
    return float(subprocess.check_output([sys.executable, "-c", "\n".join(script)]))


def _first_in_a_process(rounds: int) -> list[str]:
    if _with_query(TWELVE_FIELDS) != _with_frostwork(TWELVE_FIELDS):
        raise SystemExit("Frostwork gives other values for the twelve fields.")
    samples = [
        [_seconds_in_a_fresh_process(*code) for code in FIRST_CALLS.values()] for _ in range(rounds)
    ]
    medians = map(statistics.median, zip(*samples, strict=True))
    return _cells("The first such `Query` in a process, against Frostwork", *medians)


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
    rows.append(_against_frostwork("new classes", _with_new_classes, setup.rounds))
    rows.append(_against_frostwork("new shapes", _in_new_shapes(), setup.rounds))
    rows.append(_first_in_a_process(setup.rounds))
    print_table("The cost of a new query", ["", f"{OURS} µs", "peer µs", "speed"], rows)
