"""Main content and metadata: scores on the held-out sites, and CPU time with the parse included.

The speed is that on the pages that still have their scripts, which leaves out WCXB's. We write
text, Markdown and metadata. resiliparse writes only text, and so does trafilatura in one row.
"""

import gc
import logging
import time
from collections.abc import Callable, Sequence

import trafilatura
import turbohtml
from resiliparse.extract.html2text import extract_plain_text

import streamhtml
from benchmarks.harness import OURS, Setup, print_table
from training.dataset import FOLDER, Page, split_pages
from training.metrics import SCORES, Result, score

PEER = "trafilatura"
TEXT_SCORES = list(SCORES)[:3]


def ours(page: Page) -> Result:
    return Result.of(streamhtml.parse(page.html, tree="lxml", url=page.url).article())


def ours_on_html5(page: Page) -> Result:
    return Result.of(streamhtml.parse(page.html, tree="html5", url=page.url).article())


def trafilaturas(page: Page) -> Result:
    found = trafilatura.bare_extraction(
        page.html, url=page.url, with_metadata=True, include_comments=False
    )
    return Result(found.text or "", found.title, found.author, found.date) if found else Result("")


def trafilaturas_text(page: Page) -> Result:
    return Result(trafilatura.extract(page.html, url=page.url, include_comments=False) or "")


def resiliparses(page: Page) -> Result:
    return Result(extract_plain_text(page.html, main_content=True, alt_texts=False))


def turbohtmls(page: Page) -> Result:
    found = turbohtml.parse(page.html).article()
    return Result(found.text or "", found.title, found.byline, (found.date or "")[:10])


ENGINES: dict[str, Callable[[Page], Result]] = {
    OURS: ours,
    f"{OURS}, html5 tree": ours_on_html5,
    PEER: trafilaturas,
    f"{PEER}, text only": trafilaturas_text,
    "resiliparse": resiliparses,
    "turbohtml": turbohtmls,
}


def read_in_turns(
    pages: Sequence[Page],
) -> tuple[dict[str, dict[Page, Result]], dict[str, dict[Page, float]]]:
    """Each engine's result and CPU seconds for each page. They take turns of twenty pages."""
    results: dict[str, dict[Page, Result]] = {name: {} for name in ENGINES}
    seconds: dict[str, dict[Page, float]] = {name: {} for name in ENGINES}
    for engine in ENGINES.values():
        engine(pages[0])
    for start in range(0, len(pages), 20):
        for name, engine in ENGINES.items():
            gc.collect()  # so that no engine pays for another's garbage
            for page in pages[start : start + 20]:
                started = time.process_time()
                results[name][page] = engine(page)
                seconds[name][page] = time.process_time() - started
    return results, seconds


def run(setup: Setup) -> None:
    if not FOLDER.is_dir():
        print(f"Left out article(), because there are no labelled pages in {FOLDER}\n")
        return
    logging.getLogger("trafilatura").disabled = True
    _, pages = split_pages()
    results, seconds = read_in_turns(pages)
    timed = [page for page in pages if page.source != "wcxb"]
    mean = {name: sum(seconds[name][page] for page in timed) / len(timed) for name in ENGINES}
    rows = []
    for name in ENGINES:
        has_metadata = any(result.title for result in results[name].values())
        scores = [
            f"{value:.3f}" if has_metadata or metric in TEXT_SCORES else ""
            for metric, value in score(results[name]).items()
        ]
        rows.append([name, *scores, f"{mean[name] * 1e3:.2f}", f"{mean[PEER] / mean[name]:.1f}x"])
    title = f"Main content, on {len(pages)} pages of sites that the model has not seen"
    print_table(title, ["", *SCORES, "ms for a page", "speed"], rows)
