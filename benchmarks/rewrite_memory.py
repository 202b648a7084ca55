"""How much resident memory grows while a stream of 1 GB is rewritten."""

import mmap
import multiprocessing
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from benchmarks.harness import Setup, print_table
from benchmarks.rewrite import add_rel
from streamhtml import Rewriter

STATM = Path("/proc/self/statm")
SIZE = 10**9
ROW = '<li class="row"><a href="/items/{0}">Café {0}</a><x-{0}>{1}</x-{0}><!-- row -->\n'
ROWS_IN_CHUNK = 200
FILLER = "Some words that stand for the rest of a row. " * 5


def _stream() -> Iterator[bytes]:
    """Rows with names that never repeat, then one text node and one removed element of 100 MB."""
    size = first = 0
    yield b"<ul>"
    while size < SIZE * 0.8:
        rows = (ROW.format(number, FILLER) for number in range(first, first + ROWS_IN_CHUNK))
        chunk = "".join(rows).encode()
        first += ROWS_IN_CHUNK
        size += len(chunk)
        yield chunk
    for start, unit in (b"</ul><p>", b"long text "), (b"<aside>", b"<b>old</b>"):
        yield start
        for _ in range(SIZE // 10 // 50_000):
            yield unit * 5000


def _resident() -> int:
    return int(STATM.read_text().split()[1]) * mmap.PAGESIZE


def _measure() -> list[str]:
    rewriter = Rewriter().on("a[href]", element=add_rel)
    rewriter.on("p", text=lambda text, _: text.replace(text.text.upper()))
    rewriter.on("aside", element=lambda element, _: element.remove())
    read = written = missed = 0
    before = peak = _resident()
    started = time.perf_counter()
    session = rewriter.session()
    for chunk in _stream():
        output = session.feed(chunk)
        read += len(chunk)
        written += len(output)
        missed += chunk.count(b"<a ") - output.count(b"noopener")
        peak = max(peak, _resident())
    written += len(session.close())
    if missed:
        raise SystemExit("Not every link of the stream was rewritten.")
    seconds = time.perf_counter() - started
    return [
        f"{read / 1e6:,.0f}",
        f"{written / 1e6:,.0f}",
        f"{seconds:.1f}",
        f"{(peak - before) / 1e6:.2f}",
    ]


def run(setup: Setup) -> None:
    if not STATM.exists():
        print(f"The 1 GB rewrite is skipped: it reads resident memory from {STATM}.\n")
        return
    # In this process, memory that other benchmarks have freed would hide any growth.
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        row = pool.submit(_measure).result()
    print_table(
        "`Rewriter`, one long stream",
        ["", "MB in", "MB out", "seconds, with making it", "growth in resident MB"],
        [["chunks of about 64 kB", *row]],
    )
