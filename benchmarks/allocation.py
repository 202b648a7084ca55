"""Each engine's allocations for a page, counted by memray, and the page's longest token."""

import statistics
from bisect import bisect_left
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

from memray import AllocatorType, FileReader, Tracker

from benchmarks import css, query, rewrite
from benchmarks.harness import Engine, Setup, print_table
from benchmarks.lanes import LANES
from benchmarks.pages import LARGE, LINKS, TWELVE_FIELDS, Page
from streamhtml import Limits, TokenTooLarge

_RELEASES = (AllocatorType.FREE, AllocatorType.MUNMAP, AllocatorType.PYMALLOC_FREE)


def _allocations(engine: Engine, page: Page) -> tuple[int, int, int]:
    """The number of allocations, their total bytes and their peak, the result's included."""
    with TemporaryDirectory() as folder:
        log = Path(folder, "allocations")
        with Tracker(log, trace_python_allocators=True):
            engine(page)
        with FileReader(log) as reader:
            records = reader.get_allocation_records()
            sizes = [record.size for record in records if record.allocator not in _RELEASES]
            return len(sizes), sum(sizes), reader.metadata.peak_memory


def _allocation_row(label: str, engine: Engine, pages: list[Page]) -> list[str]:
    engine(max(pages, key=lambda page: len(page.body)))
    counts, totals, peaks = zip(*(_allocations(engine, page) for page in pages), strict=True)
    sizes = statistics.median(totals), statistics.median(peaks), max(peaks)
    return [label, f"{statistics.median(counts):,.0f}", *(f"{size / 1e3:,.0f}" for size in sizes)]


def _longest_token(lane: Callable[[Limits], Engine], page: Page) -> int:
    """The smallest `max_token` with which the page can be read."""

    def suffices(max_token: int) -> bool:
        try:
            lane(Limits(max_token=max_token))(page)
        except TokenTooLarge:
            return False
        return True

    return 1 + bisect_left(range(1, len(page.body) + 1), True, key=suffices)


def run(setup: Setup) -> None:
    pages = [page for page in setup.pages if len(page.body) >= LARGE] or list(setup.pages)
    sizes = [len(page.body) / 1e3 for page in pages]
    print_table(
        f"Allocation for a page: {statistics.median(sizes):,.0f} kB at the median, "
        f"{max(sizes):,.0f} kB at most",
        ["", "allocations", "kB allocated", "peak kB", "highest peak kB"],
        [
            _allocation_row(f"{work}, {name}", engine, pages)
            for work, engines in {**LANES, "response.css": css.CALLBACKS}.items()
            for name, engine in engines.items()
        ],
    )

    streams: dict[str, Callable[[Limits], Engine]] = {
        "links": lambda limits: query.in_chunks(query.query_of({"links": LINKS}, limits)),
        "twelve fields": lambda limits: query.in_chunks(query.query_of(TWELVE_FIELDS, limits)),
        "rewrite": rewrite.with_streamhtml,
    }
    rows = []
    for work, lane in streams.items():
        tokens = [_longest_token(lane, page) / 1e3 for page in pages]
        rows.append([work, f"{statistics.median(tokens):,.1f}", f"{max(tokens):,.1f}"])
    print_table("The longest tag or value that a stream holds", ["", "median kB", "most kB"], rows)
