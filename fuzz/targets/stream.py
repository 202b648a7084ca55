"""A streamed query gives the same results as the DOM and parsel, however the page is split."""

import re
from functools import lru_cache
from random import Random

from fuzz.inputs import pack, split, unpack_query
from fuzz.parity import stock_selector
from streamhtml import Query, count, every, first, rows
from streamhtml.extraction._stopping import StopFinder
from tests.support import queries
from tests.support.fields import field
from tests.support.older_libraries import parsel_runs
from tests.support.soup import soup

DICTIONARY = "xpath.dict"
FORMS = [
    every,
    first,
    count,
    lambda **selector: every(**selector, text=True),
    lambda **selector: rows(**selector, fields={"all": every("*"), "id": first(xpath="@id")}),
    lambda **selector: rows("*", {"all": every(**selector), "first": first(**selector)}),
]
# Adding a field that cannot stream makes the whole query run on the DOM.
NEEDS_DOM = count(xpath="/*/..")


def example(rng: Random) -> bytes:
    while True:
        selector = field(rng).selector
        if compiled(selector, 0):
            return pack(rng, rng.choice([queries.page, queries.page, soup])(rng, 25), selector)


@lru_cache(maxsize=4096)
def compiled(selector: str, form: int) -> tuple[Query, Query] | None:
    """The streamed query and its twin on the DOM, or None if it is invalid or does not stream."""
    try:
        field = FORMS[form](**{"xpath" if is_xpath(selector) else "css": selector})
        query = Query({"it": field}, tree="lxml")
    except ValueError:
        return None
    if not query.streamable:
        return None
    return query, Query({"it": field, "dom": NEEDS_DOM}, tree="lxml")


def is_xpath(selector: str) -> bool:
    return re.match(r"[\w-]*[/(@]|\./", selector) is not None


def check(data: bytes) -> None:
    rng, selector, page = unpack_query(data)
    page = page.replace(b"A", b"A " * 600)  # Long values take another code path.
    form = rng.randrange(len(FORMS))
    if (pair := compiled(selector, form)) is None:
        return
    query, on_dom = pair
    found = query.extract(page, encoding="utf-8")
    assert found["it"] == on_dom.extract(page, encoding="utf-8")["it"]

    session = query.session(encoding="utf-8")
    for chunk in split(rng, page):
        session.feed(chunk)
    assert session.close() == found

    if (stock := stock_selector(page)) is None:
        return
    # We also take CSS that parsel refuses.
    if FORMS[form] is every and not is_xpath(selector) and parsel_runs(selector):
        assert found["it"] == stock.css(selector).getall()
    if (cut := stop(query, [page])) is not None:
        assert query.extract(page[:cut], encoding="utf-8") == found
    assert stop(query, split(rng, page)) == cut


def stop(query: Query, chunks: list[bytes]) -> int | None:
    finder = StopFinder(query, None)
    return max((finder.feed(chunk) or 0 for chunk in chunks), default=0) or finder.close()
