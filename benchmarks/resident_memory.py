"""Measures how much resident memory grows while a long stream is read."""

import mmap
import multiprocessing
import time
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import print_table

STATM = Path("/proc/self/statm")


class Gauge:
    """Samples resident memory after each chunk has been processed."""

    def __init__(self) -> None:
        self.bytes_read = 0
        self.growth = 0
        self._before = _resident()

    def watching(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        for chunk in chunks:
            yield chunk
            self.bytes_read += len(chunk)
            self.growth = max(self.growth, _resident() - self._before)


#: Reads a stream through the gauge, checks the outcome, and returns its own columns of the table.
Work = Callable[[Gauge], dict[str, str]]


def report_growth(title: str, work: Work, label: str = "chunks of about 64 kB") -> None:
    if not STATM.exists():
        print(f"Skipped, because it reads resident memory from {STATM}: {title}\n")
        return
    # In this process, memory that other benchmarks have freed would hide any growth.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        columns = pool.submit(_measure, work).result()
    print_table(title, ["", *columns], [[label, *columns.values()]])


def _measure(work: Work) -> dict[str, str]:
    gauge = Gauge()
    started = time.perf_counter()
    columns = work(gauge)
    return {
        "MB in": f"{gauge.bytes_read / 1e6:,.0f}",
        **columns,
        "seconds, with making it": f"{time.perf_counter() - started:.1f}",
        "growth in resident MB": f"{gauge.growth / 1e6:.2f}",
    }


def _resident() -> int:
    return int(STATM.read_text().split()[1]) * mmap.PAGESIZE
