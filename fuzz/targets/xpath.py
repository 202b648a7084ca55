"""Any text, used as a query, gives parsel's answer or raises a ValueError."""

import re
from random import Random

from fuzz.inputs import pack, unpack_query
from fuzz.parity import stock_selector
from streamhtml import Node, parse
from streamhtml._xpath.checker import Checker
from streamhtml._xpath.compiler import DEFAULT_NAMESPACES, types_of
from streamhtml._xpath.parser import parse_xpath
from streamhtml._xpath.syntax import can_fail
from tests.support import queries

DICTIONARY = "xpath.dict"
VARIABLES = {"a": "a b", "n": 2.0, "t": True}
# The last two are what the re: functions raise, here as in lxml.
ERRORS = (ValueError, TypeError, re.error)
# The differences that docs/trees.md lists, and has-class(), which can crash lxml.
KNOWN_TO_DIFFER = re.compile(
    r"has-class|@.*following\s*::|attribute.*following\s*::|namespace\s*::.*following"
    r"|\(.*\|.*\)\s*\[|\bid\s*\(|(?<![\w*.)\]])\s*/[\s./]*[=!<>]|\.\.\s*!?=|=\s*(/[\s./]*$|\.\.)"
)


def example(rng: Random) -> bytes:
    return pack(rng, queries.page(rng, 20), queries.xpath(rng))


def check(data: bytes) -> None:
    rng, query, page = unpack_query(data)
    if rng.random() < 0.2:
        query = queries.after_much_walking(query)
    page = b"<html>" + page  # lxml loses the comments of a page without elements.
    answer(parse(page, encoding="utf-8").root, query)
    found = answer(parse(page, tree="lxml", encoding="utf-8").xpath("/*")[0], query)
    if KNOWN_TO_DIFFER.search(query) or (stock := stock_selector(page)) is None:
        return
    try:
        expected = stock.xpath(query, **VARIABLES).getall()
    except ERRORS:
        # libxml2 allows fewer letters in names, and lxml refuses a result with control characters.
        if not query.isascii() or "re:replace" in query or "re:match" in query:
            return
        expected = None
    # lxml skips some predicates that cannot matter, and so never meets the mistakes in them.
    assert found == expected or (found is None and has_mistake(query)), (query, found, expected)


def has_mistake(query: str) -> bool:
    """Whether a query that is well-formed would fail if all of it were evaluated."""
    checker = Checker(dict(DEFAULT_NAMESPACES), dict(types_of(VARIABLES)), False)
    return can_fail(checker.check(parse_xpath(query)))


def answer(context: Node, query: str) -> list[str] | None:
    try:
        found = context.xpath(query, **VARIABLES)
    except ERRORS:
        return None
    return [item.html if isinstance(item, Node) else item for item in found]
