"""`Query` against the other streaming extractors, on whole pages and in chunks."""

from collections.abc import Mapping
from functools import cache

import frostwork
import lolhtml
import parsel

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import LINKS, TWELVE_CLASSES, TWELVE_FIELDS, Page
from streamhtml import Limits, Query, every

CHUNK = 4096


def query_of(fields: Mapping[str, str], limits: Limits | None = None) -> Query:
    return Query({name: every(selector) for name, selector in fields.items()}, limits=limits)


def on_whole_pages(query: Query) -> Engine:
    return lambda page: query.extract(page.body, encoding="utf-8")


def in_chunks(query: Query) -> Engine:
    def extract(page: Page) -> object:
        session = query.session(encoding="utf-8")
        for chunk in _chunks(page):
            session.feed(chunk)
        return session.close()

    return extract


@cache
def _chunks(page: Page) -> list[bytes]:
    """Cached when the values are checked, so cutting the page is not timed."""
    return [page.body[start : start + CHUNK] for start in range(0, len(page.body), CHUNK)]


def with_frostwork(fields: Mapping[str, str]) -> Engine:
    """Compiles the selectors once. Frostwork takes no chunks, so it gets the whole body."""
    schema = frostwork.Page()
    for name, selector in fields.items():
        schema = schema.field_all(name, selector)
    return lambda page: schema.extract(page.body, encoding="utf-8").to_dict()


class _Hrefs(list[str]):
    def element(self, element: lolhtml.Element) -> None:
        self.append(element.get_attribute("href"))


def with_lolhtml(page: Page) -> list[str]:
    """Returns the values as they stand in the source, so lol-html is not timed decoding them."""
    hrefs = _Hrefs()
    rewriter = lolhtml.HTMLRewriter(len)
    rewriter.on("a[href]", hrefs)
    rewriter.write(page.body)
    rewriter.end()
    return hrefs


def _links_by_lolhtml(page: Page) -> dict[str, list[str]]:
    hrefs = (href.replace('"', "&quot;") for href in with_lolhtml(page))
    tags = "".join(f'<a href="{href}">' for href in hrefs)
    return {"links": parsel.Selector(tags, type="html").css(LINKS).getall()}


def run(setup: Setup) -> None:
    for label, fields in ("links", {"links": LINKS}), ("twelve fields", TWELVE_FIELDS):
        query, peer = query_of(fields), {"Frostwork": with_frostwork(fields)}
        compare(f"`Query`, {label}", setup, {OURS: on_whole_pages(query), **peer})
        compare(f"`Query`, {label}, in 4 KiB chunks", setup, {OURS: in_chunks(query), **peer})

    by_class = on_whole_pages(query_of(TWELVE_CLASSES))
    peer = {"Frostwork": with_frostwork(TWELVE_CLASSES)}
    compare("`Query`, twelve fields by class", setup, {OURS: by_class, **peer})

    # A separate comparison: lol-html reads <noscript> as text, so some pages are left out.
    ours = on_whole_pages(query_of({"links": LINKS}))
    compare(
        "`Query`, links",
        setup,
        {OURS: ours, "python-lolhtml": with_lolhtml},
        values={OURS: ours, "python-lolhtml": _links_by_lolhtml},
    )
