"""What each awkward page costs at 10 MB, and how much more that is than at 1 MB."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.harness import Setup, print_table
from corpus.awkward import MARKER, SHAPES, SWALLOWS_MARKER, XML_SHAPES
from streamhtml import LimitExceeded, Parser, Query, Rewriter, every, first, parse

SIZES = (10**6, 10**7)
MEMORY_CAP = 2 * 2**30
CHUNK = 256
# A ratio of times (in seconds) or of memory (in bytes) smaller than these is only noise.
SHORTEST, SMALLEST = 1e-3, 1e6

LINKS = Query({"links": every("a::attr(href)")})
XML_LINKS = Query({**LINKS.fields, "markup": every("item")}, tree="xml")
MARKDOWN = Query({"page": first("html::markdown")})
REWRITER = Rewriter().on("a[href]", element=lambda a, _: a.set_attribute("rel", "x"))


class Cost(NamedTuple):
    seconds: float
    #: How many bytes the peak of resident memory grew by.
    growth: int


def _chunks(page: bytes) -> Iterator[bytes]:
    return (page[start : start + CHUNK] for start in range(0, len(page), CHUNK))


def _fed(session: Any, page: bytes) -> Any:
    for chunk in _chunks(page):
        session.feed(chunk)
    return session.close()


def _item_text(page: bytes) -> str:
    """Makes the whole page one item, whose value is then its text."""
    return str(parse(b"<html itemscope>" + page).structured_data()["microdata"][0]["value"])


LANES: dict[str, Callable[[bytes], object]] = {
    "lxml": lambda page: parse(page, tree="lxml").css("a::attr(href)"),
    "lxml, chunks": lambda page: _fed(Parser(tree="lxml"), page).css("a::attr(href)"),
    "html5": lambda page: parse(page).css("a::attr(href)"),
    "html5, chunks": lambda page: _fed(Parser(), page).css("a::attr(href)"),
    "Query": lambda page: LINKS.extract(page)["links"],
    "Query, chunks": lambda page: _fed(LINKS.session(), page)["links"],
    "html5, text": lambda page: parse(page).inner_text().endswith("end"),
    "html5, microdata": lambda page: _item_text(page).endswith("end"),
    "Markdown, chunks": lambda page: "end](/marker)" in _fed(MARKDOWN.session(), page)["page"],
    "Rewriter": REWRITER.rewrite,
    "Rewriter, chunks": lambda page: b"".join(REWRITER.iter_rewrite(_chunks(page))),
}
XML_LANES: dict[str, Callable[[bytes], object]] = {
    "xml": lambda page: parse(page, tree="xml").css("a::attr(href)"),
    "xml, Query": lambda page: XML_LINKS.extract(page)["links"],
    "xml, Query, chunks": lambda page: _fed(XML_LINKS.session(), page)["links"],
}


def outcome(lane: str, page: bytes) -> object:
    try:
        return (LANES | XML_LANES)[lane](page)
    except LimitExceeded:
        return LimitExceeded


def right_outcome(shape: str, lane: str, page: bytes) -> object:
    if lane in XML_LANES:
        return ["/marker"]
    if shape == "reopened_formatting" and lane.startswith("html5"):
        return LimitExceeded
    if lane in ("html5, text", "html5, microdata", "Markdown, chunks"):
        return shape not in SWALLOWS_MARKER
    if shape in SWALLOWS_MARKER:
        return page if lane.startswith("Rewriter") else []
    if lane.startswith("Rewriter"):
        return page.removesuffix(MARKER) + b'<a href="/marker" rel="x">end</a>'
    return ["/marker"]


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def _measure(shape: str, lane: str, file: Path) -> Cost:
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    outcome(lane, MARKER)
    page = file.read_bytes()
    before, started = _peak(), time.process_time()
    found = outcome(lane, page)
    cost = Cost(time.process_time() - started, _peak() - before)
    if found != right_outcome(shape, lane, page):
        raise SystemExit(f"{shape} has the wrong result in the lane {lane!r}.")
    return cost


def _in_new_process(shape: str, lane: str, file: Path) -> Cost:
    """Measures in a new process, which has no freed memory to reuse.

    Reused memory would hide growth, and would let the small page alone avoid page faults.
    """
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with ProcessPoolExecutor(1, context) as pool:
        return pool.submit(_measure, shape, lane, file).result()


def _measure_lanes(
    shape: str, make: Callable[[int], bytes], lanes: Iterable[str], rounds: int
) -> Iterator[list[list[Cost]]]:
    """For each lane, the cost of each size in each round. The sizes alternate."""
    with TemporaryDirectory() as folder:
        files = [Path(folder, str(size)) for size in SIZES]
        for file, size in zip(files, SIZES, strict=True):
            file.write_bytes(make(size))
        for lane in lanes:
            yield [[_in_new_process(shape, lane, file) for file in files] for _ in range(rounds)]


def _cell(pairs: list[tuple[float, float]], unit: float) -> str:
    cost = f"{median(large for _, large in pairs) / unit:,.0f}"
    if min(small for small, _ in pairs) < unit:
        return f"{cost} (-)"
    return f"{cost} ({median(large / small for small, large in pairs):.1f}x)"


def run(setup: Setup) -> None:
    if sys.platform != "linux":
        print("The awkward pages are skipped: their memory is capped and measured as on Linux.\n")
        return
    _report("Awkward pages", SHAPES, list(LANES), setup.rounds)
    _report("Awkward XML", XML_SHAPES, list(XML_LANES), setup.rounds)


def _report(
    title: str, shapes: Mapping[str, Callable[[int], bytes]], lanes: list[str], rounds: int
) -> None:
    times, sizes = [], []
    for shape, make in shapes.items():
        times.append([shape])
        sizes.append([shape])
        for pairs in _measure_lanes(shape, make, lanes, rounds):
            times[-1].append(_cell([(a.seconds, b.seconds) for a, b in pairs], SHORTEST))
            sizes[-1].append(_cell([(a.growth, b.growth) for a, b in pairs], SMALLEST))
    note = f"at 10 MB, and against 1 MB; chunks of {CHUNK} bytes"
    print_table(f"{title}: CPU milliseconds {note}", ["", *lanes], times)
    print_table(f"{title}: growth in resident MB {note}", ["", *lanes], sizes)
