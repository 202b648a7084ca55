"""Time per byte from 100 kB to 100 MB, on one generated page with its content repeated."""

from functools import partial

from benchmarks.harness import OURS, Engine, Setup, print_table, race
from benchmarks.lanes import LANES
from benchmarks.pages import LINKS, Page
from corpus import generate_page

COPIES = (1, 10, 100, 1000)


def _page(copies: int) -> Page:
    start, opening, rest = generate_page(100_000).partition(b"<main>")
    content, closing, end = rest.partition(b"</main>")
    return Page(f"{copies} copies", start + opening + content * copies + closing + end)


def _check(page: Page) -> None:
    """Every lane must have read to the end: each finds as many links as Frostwork."""
    expected = LANES["links"]["Frostwork"](page)["links"]
    counts = {
        *(len(LANES[tree][OURS](page).css(LINKS)) for tree in ("lxml tree", "html5 tree")),
        *(len(LANES[query][OURS](page)["links"]) for query in ("links", "twelve fields")),
        LANES["rewrite"][OURS](page).count(b'rel="noopener"'),
    }
    if counts != {len(expected)}:
        raise SystemExit(f"The page of {page.name} has {len(expected)} links, not {counts}.")


def _read_and_free(engine: Engine, page: Page) -> None:
    """Ends with a large allocation, because glibc puts off freeing small blocks until then."""
    engine(page)
    bytearray(4096)


def run(setup: Setup) -> None:
    pages = [_page(copies) for copies in COPIES]
    for page in pages:
        _check(page)
    rows = []
    for work, engines in LANES.items():
        names = list(engines)[:2]
        seconds = [
            race(
                {name: partial(_read_and_free, engines[name], page) for name in names},
                setup.rounds if len(page.body) < 50e6 else 1,
            )
            for page in pages
        ]
        for name in names:
            costs = (each[name] / len(page.body) for each, page in zip(seconds, pages, strict=True))
            rows.append([f"{work}, {name}", *(f"{cost * 1e9:.2f}" for cost in costs)])
    sizes = (f"{len(page.body) / 1e6:.2g} MB" for page in pages)
    print_table("Nanoseconds per byte", ["", *sizes], rows)
