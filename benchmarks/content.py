"""Reading a page as text, as Markdown and for its structured data, parse included.

No two of these libraries write the same string, so they are checked by the words that they find.
Our structured data must equal extruct's, which has no Twitter cards.
turbohtml has shapes of its own, and always reads RDFa and Dublin Core too, which we do not.
"""

import re
import statistics
from collections.abc import Mapping

import extruct
import html_text
from markdownify import markdownify
from w3lib.html import get_base_url

import streamhtml
from benchmarks.harness import OURS, Engine, Setup, print_table, race
from benchmarks.html5 import PARSERS
from benchmarks.pages import LARGE, Page

URL = "https://example.com/"
#: The share of our inner text's words that an engine must find on a page, for the page to count.
AGREEMENT = 0.7

TEXT: dict[str, Engine] = {
    OURS: lambda page: PARSERS[OURS](page).inner_text(),
    "turbohtml": lambda page: PARSERS["turbohtml"](page).to_text(),
    "html-text": lambda page: html_text.extract_text(page.body.decode()),
}
MARKDOWN: dict[str, Engine] = {
    OURS: lambda page: streamhtml.parse(page.body, encoding="utf-8", url=URL).markdown(),
    "turbohtml": lambda page: PARSERS["turbohtml"](page).to_markdown(),
    "markdownify": lambda page: markdownify(page.body.decode(), bs4_options="lxml"),
}
SYNTAXES = ["json-ld", "microdata", "opengraph"]
STRUCTURED: dict[str, Engine] = {
    OURS: lambda page: streamhtml.parse(page.body, encoding="utf-8", url=URL).structured_data(),
    "turbohtml": lambda page: PARSERS["turbohtml"](page).structured_data(URL),
    "extruct": lambda page: extruct.extract(page.body, base_url=URL, syntaxes=SYNTAXES),
}


def _agree_on_data(page: Page) -> bool:
    ours, theirs = STRUCTURED[OURS](page), STRUCTURED["turbohtml"](page)
    base_url = get_base_url(page.body, URL)
    names = {name for found in ours["opengraph"] for name, _ in found["properties"]}
    del ours["twitter"]
    return ours == extruct.extract(page.body, base_url=base_url, syntaxes=SYNTAXES) and all(
        name in theirs.opengraph for name in names if name.startswith("og:")
    )


def _words(text: str) -> set[str]:
    return set(re.findall(r"[^\W_]+", text))


def _finds_the_text(engine: Engine, page: Page) -> bool:
    words = _words(TEXT[OURS](page))
    return len(words & _words(engine(page))) >= AGREEMENT * len(words)


def _seconds(engines: Mapping[str, Engine], page: Page, rounds: int) -> dict[str, float]:
    """A slow library's garbage would slow whatever ran next, so it is timed on its own."""
    work = {name: lambda engine=engine: engine(page) for name, engine in engines.items()}
    compiled = {name: work.pop(name) for name in (OURS, "turbohtml")}
    return race(compiled, rounds) | race(work, 1)


def report(title: str, setup: Setup, engines: Mapping[str, Engine], pages: list[Page]) -> None:
    """Times the engines, and prints how many times as fast we are as each."""
    large = [_seconds(engines, page, setup.rounds) for page in pages if len(page.body) >= LARGE]
    small = [_seconds(engines, page, setup.rounds) for page in pages if len(page.body) < LARGE]
    for label, timed in ("large pages", large), ("pages under 100 kB", small):
        if not timed:
            continue
        rows = []
        for name in engines:
            ratios = [seconds[name] / seconds[OURS] for seconds in timed]
            milliseconds = statistics.median(seconds[name] for seconds in timed) * 1e3
            ratio = statistics.median(ratios)
            rows.append([name, f"{milliseconds:.2f}", f"{ratio:.2f}x", f"{min(ratios):.2f}x"])
            if name == "turbohtml" and timed is large:
                setup.headlines[f"{title}, against turbohtml"] = ratio
        header = ["", "ms for a page", "median", "worst"]
        print_table(f"{title}, on {len(timed)} {label}", header, rows)


def run(setup: Setup) -> None:
    for title, engines in ("Parse and read text", TEXT), ("Parse and write Markdown", MARKDOWN):
        pages = [
            p for p in setup.pages if all(_finds_the_text(each, p) for each in engines.values())
        ]
        report(title, setup, engines, pages)
        if left_out := [page.name for page in setup.pages if page not in pages]:
            print(f"Left out, because an engine misses most of the text: {', '.join(left_out)}\n")

    pages = [page for page in setup.pages if _agree_on_data(page)]
    report("Parse and read structured data", setup, STRUCTURED, pages)
    if left_out := [page.name for page in setup.pages if page not in pages]:
        print(f"Left out, because the engines' values differ: {', '.join(left_out)}\n")
