"""The memory that trees take beyond their input, with all the large pages held at once.

Each engine runs in a new process, and the measure is the C heap in use as glibc counts it. So it
includes pooled blocks and room that was reserved but never written.
"""

import ctypes
import gc
import multiprocessing
import platform
from collections.abc import Sequence

from benchmarks import parse
from benchmarks.harness import OURS, Engine, Setup, print_table
from benchmarks.html5 import PARSERS
from benchmarks.pages import LARGE, Page

ENGINES: dict[str, Engine] = {
    f"{OURS}, html5 tree": PARSERS[OURS],
    f"{OURS}, lxml tree": parse.PARSERS[OURS],
    "lxml": parse.PARSERS["lxml"],
    "turbohtml": PARSERS["turbohtml"],
    "selectolax": PARSERS["selectolax"],
}


class _Mallinfo(ctypes.Structure):
    _names = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
    _fields_ = tuple((name, ctypes.c_size_t) for name in _names.split())


def _heap_in_use() -> int:
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _Mallinfo
    info = mallinfo()
    return int(info.uordblks + info.hblkhd)


def _bytes_for_trees(engine: str, pages: Sequence[Page]) -> int:
    before = _heap_in_use()
    trees = [ENGINES[engine](page) for page in pages]
    after = _heap_in_use()
    del trees
    return after - before


def run(setup: Setup) -> None:
    pages = [page for page in setup.pages if len(page.body) >= LARGE]
    if not pages or platform.libc_ver()[0] != "glibc":
        print("Tree memory is skipped: it needs glibc, and pages of 100 kB or more.\n")
        return
    size = sum(len(page.body) for page in pages)
    rows = []
    for engine in ENGINES:
        with multiprocessing.get_context("spawn").Pool(1) as pool:
            taken = pool.apply(_bytes_for_trees, (engine, pages))
        rows.append([engine, f"{taken / 1e6:,.1f}", f"{taken / size:.2f}x"])
    title = f"Memory of the trees of {len(pages)} large pages, {size / 1e6:,.1f} MB"
    print_table(title, ["", "MB", "of the input"], rows)
