"""Seeded fields that stream, and ways to run a query."""

import pytest
from cssselect import SelectorError

from streamhtml import Query, count, every, first, rows
from tests.support import queries
from tests.support.older_libraries import parsel_runs

FORWARD = ["child", "descendant", "descendant-or-self", "following-sibling", "self"]
PREDICATES = [
    *('[.="a"]', '[contains(., "ab")]', '[normalize-space()="a b"]', '[text()="a"]', "[a]", "[1]"),
    *('[contains(text(), "b")]', '[not(contains(@class, "a"))]', '[starts-with(@href, "a")]'),
    *("[last()]", "[position()>1]", "[position()<last()]", "[last()-1]", "[count(*)>1]", "[2]"),
    *('[a/@href="a"]', "[string-length(@id)>1]", "[following-sibling::*[1][self::p]]", "[.//b]"),
    *("[ancestor::div[@id]]", "[parent::*[b]]", '[preceding-sibling::*[1][.="a"]]', "[.>1]"),
    *('[normalize-space(*[2])!="1"]', '[re:test(., "a|1")]', "[position() mod 2=0]", "[@*]"),
    *('[starts-with(., "a")]', '[not(starts-with(., "ab"))]', '[starts-with(., "")]'),
]
SHAPES = ["{}"] * 8 + ["{} | {}", "{}/@id", "string({})", "count({}) + 1", "{} and not({})"]


def xpath(rng, starts):
    if rng.random() < 0.3:
        return queries.path(rng, 1, FORWARD, starts)
    steps = [
        rng.choice(["", "", "", "following-sibling::"])
        + rng.choice([*queries.NAMES[:4], "*", "*", "*", "node()", "text()"])
        + "".join(rng.choices(PREDICATES, k=rng.choice([0, 1, 1, 2])))
        for _ in range(rng.choice([1, 1, 2]))
    ]
    return rng.choice(starts) + rng.choice(["/", "//"]).join(steps)


def field(rng, depth=0):
    """A field that streams, and that stock Scrapy can answer too."""
    while True:
        starts = ("", ".//") if depth else ("//", "//", ".//", "/*/", "*/")
        selector = {"css": queries.css(rng)}
        if rng.random() < 0.5:
            selector = {"xpath": rng.choice(SHAPES).format(xpath(rng, starts), xpath(rng, starts))}
        kind = rng.choice([first, every, every, count] + [rows] * (depth < 2))
        if kind is rows:
            selector["fields"] = {str(n): field(rng, depth + 1) for n in range(rng.randint(0, 3))}
        elif kind is not count:
            selector["text"] = rng.random() < 0.3
        try:
            if parsel_runs(selector.get("css", "*")) and Query({"it": kind(**selector)}).streamable:
                return kind(**selector)
        except (ValueError, SelectorError):
            continue


def in_chunks(query, chunks, encoding="utf-8"):
    session = query.session(encoding=encoding)
    for chunk in chunks:
        session.feed(chunk)
    return session.close()


def _streamed(fields, **options):
    query = Query(fields, **options)
    assert query.streamable
    return query


def _on_the_dom(fields, **options):
    query = Query({**fields, "needs the DOM": count(xpath="..")}, **options)
    assert not query.streamable
    return query


#: Gives a test `query_on_lane`, which takes the arguments of Query.
on_each_lane = pytest.mark.parametrize(
    "query_on_lane", [_streamed, _on_the_dom], ids=["stream", "dom"]
)
