"""Text and Markdown are the same in a stream as on the DOM, and Markdown holds no stray HTML."""

import re
from contextlib import suppress
from random import Random
from typing import Literal

from fuzz.inputs import pack, split, unpack
from streamhtml import LimitExceeded, Limits, Query, count, every, parse
from tests.support.content import blocks, tokens_of
from tests.support.soup import THEMES, soup, themed_soup

DICTIONARY = "html.dict"
TREES: tuple[Literal["lxml", "html5"], ...] = ("lxml", "html5")
URL = "http://a.test/b/c"
LIMITS = Limits(max_result=1_000_000)
FIELDS = {"text": every("*::inner-text"), "markdown": every("*::markdown")}
STREAMED = Query(FIELDS)
ON_DOM = Query({**FIELDS, "dom": count(xpath="/*/..")})
SPANS = "<table><tr><td rowspan=0><th colspan=2 rowspan=3><base href=/x/><a href=../y>"


def example(rng: Random) -> bytes:
    names = THEMES[rng.choice(["formatting", "tables", "foreign", "selects", "lists"])].split()
    parts = [soup(rng), themed_soup(rng, names), blocks(rng, 1), SPANS]
    return pack(rng, "".join(rng.sample(parts, 2)))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    expected = ON_DOM.extract(page, encoding="utf-8", url=URL)
    session = STREAMED.session(encoding="utf-8", url=URL)
    for chunk in split(rng, page):
        session.feed(chunk)
    assert session.close() == {name: expected[name] for name in FIELDS}

    with suppress(LimitExceeded):
        tree = rng.choice(TREES)
        document = parse(page, tree=tree, encoding="utf-8", url=URL, limits=LIMITS)
        document.inner_text()
        for token in tokens_of(document.markdown()):
            assert "html" not in token.type or re.fullmatch("</?(su[bp]|ins|code)>", token.content)
        for table in document.css("table"):
            widths = {len(row) for row in table.table()}
            assert len(widths) <= 1
            assert widths >= {len(record) for record in table.records()}
