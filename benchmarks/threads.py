"""The same pages read by one thread and by two."""

import zlib
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from benchmarks.harness import OURS, Engine, Setup, print_table, race
from benchmarks.lanes import LANES
from benchmarks.pages import LARGE, Page

#: Each half of the work reads this much, which makes the cost of waking a thread negligible.
_BYTES = 50e6

WORK: dict[str, Engine] = {
    **{work: engines[OURS] for work, engines in LANES.items()},
    # This releases the GIL while it runs, so it shows the most that two cores can gain.
    "control: zlib's CRC-32": lambda page: zlib.crc32(page.body),
}


def _read(engine: Engine, pages: list[Page]) -> None:
    deque(map(engine, pages), maxlen=0)


def _in_halves(pool: ThreadPoolExecutor, engine: Engine, pages: list[Page]) -> None:
    list(pool.map(partial(_read, engine), [pages, pages[::-1]]))


def run(setup: Setup) -> None:
    pages = [page for page in setup.pages if len(page.body) >= LARGE] or list(setup.pages)
    pages *= 1 + int(_BYTES // (1 + sum(len(page.body) for page in pages)))
    rows = []
    with ThreadPoolExecutor(1) as one, ThreadPoolExecutor(2) as two:
        for work, engine in WORK.items():
            seconds = race(
                {
                    "one": partial(_in_halves, one, engine, pages),
                    "two": partial(_in_halves, two, engine, pages),
                },
                setup.rounds,
            )
            times = (f"{each * 1e3:,.0f}" for each in seconds.values())
            rows.append([work, *times, f"{seconds['one'] / seconds['two']:.2f}x"])
    print_table("Two threads against one", ["", "one thread ms", "two threads ms", "speed"], rows)
