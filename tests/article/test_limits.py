"""Outcomes only. Quadratic work on these pages would pass the default budget."""

import pytest

from corpus.awkward import SHAPES
from streamhtml import BudgetExceeded, Limits, ResultTooLarge, parse
from tests.support import memory
from tests.support.articles import PARAGRAPHS, TEXT, TREES, json_ld, page, paragraphs
from tests.support.effort import LONG, QUICK
from tests.support.sanitizer import SANITIZED

SIZE = 50_000 if QUICK or SANITIZED else 4_000_000 if LONG else 200_000
LIMITS = Limits(budget=None) if SANITIZED else Limits()


def repeated(piece, start=""):
    return lambda size: start + piece * (size // len(piece))


OWN_SHAPES = {
    "paragraphs": repeated("<p>x"),
    "nested lists": repeated("<ul><li>x"),
    "nested cells": repeated("<table><tr><td>x"),
    "nested figures": repeated("<div class=figure>x<img src=a>", paragraphs()),
    "nested bylines": repeated("<span class='author date'>By 1 ", "<h1>a</h1>"),
    "headings": repeated("<h2>x</h2>", paragraphs()),
    "metas": repeated("<meta name=author content='a, b'><meta name=pubdate content=11>"),
    "digits in a byline": repeated("1 ", "<p class='byline date'>"),
    "separators in a title": repeated(" | a", "<title>"),
    "stories": repeated(json_ld(author={"@id": "a"}, datePublished="11 " * 30)),
}


@pytest.mark.parametrize("shape", [*SHAPES, *OWN_SHAPES])
def test_an_awkward_page_is_read_to_the_end(shape):
    markup = (SHAPES | OWN_SHAPES)[shape](SIZE)
    # The html5 tree refuses this page, since it would copy too many elements.
    for tree in ["lxml"] if shape == "reopened_formatting" else TREES:
        document = parse(markup, tree=tree, limits=LIMITS)
        with memory.at_most(2**30):
            assert len(document.article().text) <= len(markup)


def test_the_budget_ends_a_long_reading():
    document = parse("<p>word</p>" * 200_000, limits=Limits(budget=10))
    document._limits = Limits(budget=0.001)
    with pytest.raises(BudgetExceeded):
        document.article()


def test_the_text_and_the_markdown_share_max_result():
    assert parse(page(), limits=Limits(max_result=5 * len(TEXT))).article().text == TEXT
    with pytest.raises(ResultTooLarge):
        parse(page(), limits=Limits(max_result=3 * len(TEXT))).article()


def test_what_is_left_out_does_not_count_against_max_result():
    markup = page() + "<footer>" + "<a href=/>A link</a>" * 5000
    assert parse(markup, limits=Limits(max_result=10_000)).article().text.startswith(PARAGRAPHS[0])
