"""Checks, times and reports: what every benchmark has in common."""

import gc
import statistics
import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from benchmarks.pages import LARGE, Page

OURS = "streamhtml"

#: One engine's work on one page. The time includes freeing what it returns.
Engine = Callable[[Page], Any]


@dataclass(frozen=True)
class Setup:
    """What the command line chose."""

    pages: Sequence[Page]
    rounds: int
    every_page: bool
    #: A built checkout of another commit.
    baseline: Path | None = None
    #: The main ratio of each benchmark that has run, for the chart.
    headlines: dict[str, float] = field(default_factory=dict)


@dataclass
class Comparison:
    """Seconds by page and engine, and the pages on which the engines disagreed."""

    title: str
    seconds: dict[Page, dict[str, float]] = field(default_factory=dict)
    disagreements: list[Page] = field(default_factory=list)

    def ratio(self, page: Page) -> float:
        """How many times as fast we are as the fastest peer on this page."""
        times = self.seconds[page]
        return min(time for name, time in times.items() if name != OURS) / times[OURS]


def race(
    work: Mapping[str, Callable[[], Any]], rounds: int, *, tidy: bool = False
) -> dict[str, float]:
    """The median seconds of each piece of work, run in the order A B B A within each round.

    With `tidy`, the garbage collector runs between the timings, so that no piece of work pays for
    collecting another's cycles.
    """
    samples: dict[str, list[float]] = {name: [] for name in work}
    gc.collect()
    for _ in range(rounds):
        for name in [*work, *reversed(list(work))]:
            if tidy:
                gc.collect()
            started = time.perf_counter()
            work[name]()
            samples[name].append(time.perf_counter() - started)
    return {name: statistics.median(times) for name, times in samples.items()}


def compare(
    title: str,
    setup: Setup,
    engines: Mapping[str, Engine],
    values: Mapping[str, Engine] | None = None,
) -> None:
    """Times the engines on each page where they agree, and prints the result.

    `values` gives what to compare for each engine, if that is not simply what it returns.
    """
    peers = " and ".join(name for name in engines if name != OURS)
    comparison = Comparison(f"{title}, against {peers}")
    for page in setup.pages:
        first, *others = (value(page) for value in (values or engines).values())
        if any(other != first for other in others):
            comparison.disagreements.append(page)
            continue
        comparison.seconds[page] = race(
            {name: _on(engine, page) for name, engine in engines.items()}, setup.rounds
        )
    _report(comparison, list(engines), setup.every_page)
    if ratios := [comparison.ratio(page) for page in comparison.seconds if len(page.body) >= LARGE]:
        setup.headlines[comparison.title] = statistics.median(ratios)


def _on(engine: Engine, page: Page) -> Callable[[], Any]:
    return lambda: engine(page)


def _report(comparison: Comparison, names: list[str], every_page: bool) -> None:
    def row(label: str, pages: list[Page]) -> list[str]:
        ratios = [comparison.ratio(page) for page in pages]
        speeds = [
            statistics.median(len(page.body) / comparison.seconds[page][name] for page in pages)
            for name in names
        ]
        cells = [f"{speed / 1e6:,.0f}" for speed in speeds]
        return [label, *cells, f"{statistics.median(ratios):.2f}x", f"{min(ratios):.2f}x"]

    timed = list(comparison.seconds)
    groups = {
        "large pages": [page for page in timed if len(page.body) >= LARGE],
        "of those, mostly script and style": [
            page for page in timed if len(page.body) >= LARGE and page.is_mostly_script
        ],
        "pages under 100 kB": [page for page in timed if len(page.body) < LARGE],
    }
    rows = [row(f"{label} ({len(pages)})", pages) for label, pages in groups.items() if pages]
    if every_page:
        rows += [row(f"{page.name}, {len(page.body) / 1e3:,.0f} kB", [page]) for page in timed]
    print_table(comparison.title, ["", *(f"{n} MB/s" for n in names), "median", "worst"], rows)
    if comparison.disagreements:
        left_out = ", ".join(page.name for page in comparison.disagreements)
        print(f"Left out, because the engines' values differ: {left_out}\n")


def print_table(title: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A Markdown table, aligned so that it also reads well in a terminal."""
    lines = [header, *rows]
    widths = [max(len(line[column]) for line in lines) for column in range(len(header))]
    lines.insert(1, ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])])
    print(f"### {title}\n")
    for first, *others in lines:
        cells = (cell.rjust(width) for cell, width in zip(others, widths[1:], strict=True))
        print(f"| {' | '.join([first.ljust(widths[0]), *cells])} |")
    print(flush=True)
