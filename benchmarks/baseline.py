"""The gain over a built checkout of another commit.

One process cannot import both checkouts, so each gets its own, and the two take turns on each
page. Both run this checkout's benchmarks, which use only the public API.
"""

import hashlib
import multiprocessing
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks.harness import OURS, Setup, print_table
from benchmarks.pages import LARGE, PROJECT, Page

TRACES, CSS = "traces", "response.css"
#: The rows of each benchmark. All but those two are keys of LANES.
ROWS = {
    "parse": ["lxml tree"],
    "html5": ["html5 tree"],
    "query": ["links", "twelve fields"],
    "rewrite": ["rewrite"],
    "css": [CSS],
    "traces": [TRACES],
}
#: The first run of a turn finds the processor's caches filled by the other process.
RUNS_IN_A_TURN = 4

#: In a worker process, the work on each page of each row.
_work: dict[str, list[Callable[[], Any]]] = {}


def _load(checkout: Path, pages: Sequence[Page]) -> None:
    sys.path[:0] = [str(checkout / "engine"), str(checkout)]
    from benchmarks.css import CALLBACKS
    from benchmarks.lanes import LANES
    from benchmarks.traces import load_traces, replay_anew
    from scrapy_streamhtml import StreamHtmlResponse

    for package in "streamhtml", "scrapy_streamhtml":
        if not Path(sys.modules[package].__path__[0]).is_relative_to(checkout):
            raise ImportError(f"{package} was not imported from {checkout}")
    for lane, engines in {**LANES, CSS: CALLBACKS}.items():
        _work[lane] = [partial(engines[OURS], page) for page in pages]
    _work[TRACES] = [partial(replay_anew, StreamHtmlResponse, *trace) for trace in load_traces()]


def _digests(row: str) -> list[bytes]:
    """A digest of the result on each page. A document is compared by its HTML."""
    results = (work() for work in _work[row])
    return [hashlib.sha256(ascii(getattr(r, "html", r)).encode()).digest() for r in results]


def _take_turn(row: str, index: int) -> float:
    times = []
    for _ in range(RUNS_IN_A_TURN):
        started = time.perf_counter()
        _work[row][index]()
        times.append(time.perf_counter() - started)
    return min(times)


def _best_seconds(
    workers: Sequence[ProcessPoolExecutor], row: str, rounds: int
) -> dict[int, list[float]]:
    """Each worker's best time, by the index of each page on which they agree."""
    ours, theirs = (worker.submit(_digests, row).result() for worker in workers)
    best = {i: [float("inf")] * 2 for i in range(len(ours)) if ours[i] == theirs[i]}
    if len(best) < len(ours):
        print(f"Left out of {row}, because the values differ: {len(ours) - len(best)} pages\n")
    for _ in range(rounds):
        for index, times in best.items():
            for side in 0, 1, 1, 0:
                turn = workers[side].submit(_take_turn, row, index)
                times[side] = min(times[side], turn.result())
    return best


def _cells(label: str, times: Sequence[Sequence[float]]) -> list[str]:
    ours, theirs = map(sum, zip(*times, strict=True))
    gains = [before / now for now, before in times]
    ratios = (theirs / ours, statistics.median(gains), min(gains))
    return [
        f"{label} ({len(times)})",
        *(f"{seconds * 1e3:,.2f}" for seconds in (ours, theirs)),
        *(f"{ratio:.2f}x" for ratio in ratios),
    ]


def compare_with_checkout(checkout: Path, benchmarks: Sequence[str], setup: Setup) -> None:
    """Prints the gain over `checkout` for those of `benchmarks` that are in ROWS."""
    start = partial(ProcessPoolExecutor, 1, multiprocessing.get_context("spawn"), _load)
    table = []
    with start((PROJECT, setup.pages)) as ours, start((checkout.resolve(), setup.pages)) as theirs:
        for row in (row for name in benchmarks for row in ROWS.get(name, [])):
            groups: dict[str, list[list[float]]] = {}
            for index, times in _best_seconds([ours, theirs], row, setup.rounds).items():
                if row == TRACES:
                    label = row
                elif len(setup.pages[index].body) >= LARGE:
                    label = f"{row}, large pages"
                else:
                    label = f"{row}, pages under 100 kB"
                groups.setdefault(label, []).append(times)
            table += [_cells(label, groups[label]) for label in sorted(groups)]
    header = ["", "now ms", "baseline ms", "total", "median", "worst"]
    print_table(f"The gain over {checkout}", header, table)
