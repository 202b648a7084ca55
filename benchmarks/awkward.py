"""What each awkward page costs at 10 MB, and how much more that is than at 1 MB."""

import multiprocessing
import resource
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

from benchmarks.harness import Setup, print_table
from corpus.awkward import MARKER, SHAPES, SWALLOWS_MARKER
from streamhtml import LimitExceeded, Parser, Query, Rewriter, every, parse

SIZES = (10**6, 10**7)
MEMORY_CAP = 2 * 2**30
CHUNK = 256
# Below these, a ratio shows only noise.
SHORTEST, SMALLEST = 1e-3, 1e6

LINKS = Query({"links": every("a::attr(href)")})
REWRITER = Rewriter().on("a[href]", element=lambda a, _: a.set_attribute("rel", "x"))


def _chunks(page: bytes) -> Iterator[bytes]:
    return (page[start : start + CHUNK] for start in range(0, len(page), CHUNK))


def _fed(session: Any, page: bytes) -> Any:
    for chunk in _chunks(page):
        session.feed(chunk)
    return session.close()


LANES: dict[str, Callable[[bytes], object]] = {
    "lxml": lambda page: parse(page, tree="lxml").css("a::attr(href)"),
    "lxml, chunks": lambda page: _fed(Parser(tree="lxml"), page).css("a::attr(href)"),
    "html5": lambda page: parse(page).css("a::attr(href)"),
    "html5, chunks": lambda page: _fed(Parser(), page).css("a::attr(href)"),
    "Query": lambda page: LINKS.extract(page)["links"],
    "Query, chunks": lambda page: _fed(LINKS.session(), page)["links"],
    "Rewriter": REWRITER.rewrite,
    "Rewriter, chunks": lambda page: b"".join(REWRITER.iter_rewrite(_chunks(page))),
}


def outcome(lane: str, page: bytes) -> object:
    try:
        return LANES[lane](page)
    except LimitExceeded:
        return LimitExceeded


def right_outcome(shape: str, lane: str, page: bytes) -> object:
    if shape == "reopened_formatting" and lane.startswith("html5"):
        return LimitExceeded
    if shape in SWALLOWS_MARKER:
        return page if lane.startswith("Rewriter") else []
    if lane.startswith("Rewriter"):
        return page.removesuffix(MARKER) + b'<a href="/marker" rel="x">end</a>'
    return ["/marker"]


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def _measure(shape: str, lane: str, file: Path, rounds: int) -> tuple[float, int]:
    """The least seconds, and the growth in peak resident bytes."""
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP))
    outcome(lane, MARKER)
    page = file.read_bytes()
    before = _peak()
    found = outcome(lane, page)
    growth = _peak() - before
    if found != right_outcome(shape, lane, page):
        raise SystemExit(f"{shape} has the wrong result in the lane {lane!r}.")
    seconds = []
    for _ in range(rounds):
        started = time.process_time()
        outcome(lane, page)
        seconds.append(time.process_time() - started)
    return min(seconds), growth


def _measure_lanes(shape: str, size: int, rounds: int) -> Iterator[tuple[float, int]]:
    """Each in a new process, where no freed memory can hide a growth."""
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload([__name__])
    with NamedTemporaryFile() as file:
        Path(file.name).write_bytes(SHAPES[shape](size))
        for lane in LANES:
            with ProcessPoolExecutor(1, context) as pool:
                yield pool.submit(_measure, shape, lane, Path(file.name), rounds).result()


def _cell(small: float, large: float, unit: float) -> str:
    ratio = f"{large / small:.1f}x" if small >= unit else "-"
    return f"{large / unit:,.0f} ({ratio})"


def run(setup: Setup) -> None:
    if sys.platform != "linux":
        print("The awkward pages are skipped: their memory is capped and measured as on Linux.\n")
        return
    times, sizes = [], []
    for shape in SHAPES:
        pairs = list(zip(*(_measure_lanes(shape, n, setup.rounds) for n in SIZES), strict=True))
        times.append([shape, *(_cell(small, large, SHORTEST) for (small, _), (large, _) in pairs)])
        sizes.append([shape, *(_cell(small, large, SMALLEST) for (_, small), (_, large) in pairs)])
    note = f"at 10 MB, and against 1 MB; chunks of {CHUNK} bytes"
    print_table(f"Awkward pages: CPU milliseconds {note}", ["", *LANES], times)
    print_table(f"Awkward pages: growth in resident MB {note}", ["", *LANES], sizes)
