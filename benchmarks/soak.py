"""Resident memory over 100,000 responses, with errors and early stops among them."""

import gc
import random
from collections.abc import Callable, Iterator
from contextlib import suppress

from benchmarks.harness import Setup
from benchmarks.resident_memory import Gauge, report_growth
from corpus.awkward import SHAPES
from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse
from streamhtml import (
    ConversionError,
    LimitExceeded,
    Limits,
    Query,
    Rewriter,
    every,
    first,
    parse,
    rows,
    tokenize,
)
from streamhtml._stream.head import HeadFinder
from streamhtml.extraction._stopping import StopFinder

RESPONSES = 100_000
WARM_UP = 5_000

ROW = '<li class=row><a href="/{0}">Café {0}</a><x-{0} a{0}=1><b>{1}</li><!--{0}-->'
ROWS = Query({"rows": rows("li:has(a)", {"url": first("a::attr(href)"), "all": every("*")})})
LAST = Query({"last": every(":last-child"), "bad": first("a::text", convert=int)})
FIRST_LINK = Query({"link": first("a")})
EDITS = Rewriter().on("a", element=lambda a, _: a.set_attribute("rel", "x"))
FAILING = Rewriter().on("li", end=lambda li, _: float(li.text), collect_text=True)
TIGHT = [Limits(max_nodes=9), Limits(max_depth=3), Limits(max_token=12), Limits(budget=1e-9)]
DIGITS = b"0123456789"
LINKS = LinkExtractor()

#: What a spider might do with a response. Some of it fails, and some is abandoned halfway.
USES: list[Callable[[StreamHtmlResponse], object]] = [
    lambda response: [(li.attrib, li.css("a").get()) for li in response.css("li")],
    lambda response: response.xpath("//li[re:match(., '\\d')]/preceding::a[$n]", n=1).getall(),
    lambda response: response.xpath("//a[nothing()]"),
    lambda response: (response.css("b").drop(), response.selector.get()),
    # lxml never frees a tag name, so the page that it parses must have no new ones.
    lambda response: response.replace(body=response.body.translate(None, DIGITS)).selector.root,
    lambda response: response.extract(ROWS),
    lambda response: response.extract(LAST),
    LINKS.extract_links,
    lambda response: StopFinder(FIRST_LINK, response.limits).feed(response.body),
    lambda response: HeadFinder(response.limits).feed(response.body),
    lambda response: LAST.session().feed(response.body[:-20]),
    lambda response: next(ROWS.iter_rows("rows", response.body), None),
    lambda response: EDITS.rewrite(response.body),
    lambda response: FAILING.rewrite(response.body),
    lambda response: parse(response.body, profile="diagnostic").root.children[0].position,
    lambda response: next(tokenize(response.body), None),
]


def visit(count: int, seed: int) -> Iterator[bytes]:
    """Uses `count` responses, no two alike, and yields the body of each afterwards."""
    rng = random.Random(seed)
    for _ in range(count):
        numbers = rng.sample(range(10**9), rng.randint(1, 8))
        body = "".join(ROW.format(n, "text " * rng.choice([1, 300])) for n in numbers).encode()
        if rng.random() < 0.1:
            body += rng.choice(list(SHAPES.values()))(500)
        response = StreamHtmlResponse(
            f"https://shop.example/{numbers[0]}",
            body=body,
            encoding="utf-8",
            tree=rng.choice(["lxml", "html5"]),
            limits=rng.choice(TIGHT) if rng.random() < 0.2 else Limits(),
        )
        with suppress(LimitExceeded, ConversionError, ValueError):
            rng.choice(USES)(response)
        yield body


def _soak(gauge: Gauge) -> dict[str, str]:
    columns = {}
    for part, count in enumerate([WARM_UP, *[RESPONSES // 4] * 4]):
        for _ in gauge.watching(visit(count, part)):
            pass
        gc.collect()
        label = f"then {part * count:,}" if part else f"after {WARM_UP:,}"
        columns[f"MB {label}"] = f"{gauge.growth / 1e6:.2f}"
    return columns


def run(setup: Setup) -> None:
    report_growth("A soak of responses", _soak, label="every lane, with errors and early stops")
