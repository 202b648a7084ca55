"""Runs of ordinary tags have a fast path. Input that comes byte by byte never takes it."""

import random

import pytest

from streamhtml import Limits, Text, TokenTooLarge, parse
from tests.support.sanitizer import trials
from tests.support.soup import soup
from tests.support.tokens import Collector, read

MODES = {"script": "script", "title": "rcdata"}
STRETCH = 2048
PIECES = [
    *(
        "<a",
        "<div",
        "</a",
        "</div",
        "<DIV",
        "<noscript",
        "<my-very-long-element",
        "<a\0",
        "<",
        "</",
    ),
    *(' b="c"', ' b="c"', ' b=""', " b='c'", ' b="', " b='", " b=c", " b= ", " b", '"', "'", "="),
    *(">", ">", ">", '">', "/>", " >", "/", " ", "\n", "\x0b", "\0", "x", "&amp;", "é", "y" * 70),
    *("<p>", "</p>", "<script>", "</script>", "<title>", "</title>", "<!--", "-->"),
]


def tokens(chunks, **options):
    return read(Collector(MODES), chunks, **options).tokens


@pytest.mark.parametrize("make", [soup, lambda rng, size: "".join(rng.choices(PIECES, k=size))])
def test_a_whole_page_gives_the_tokens_of_its_single_characters(make):
    for seed in trials(1200):
        page = make(random.Random(seed), 60) + " " * 70
        assert tokens([page]) == tokens(page), seed


@pytest.mark.parametrize("markup", ['a<p b="c">d</p>', "<p b='\">'>", '<p b="<>"/>', "it's < 2<b>"])
def test_the_end_of_a_stretch_may_fall_anywhere(markup):
    rest = markup + "<i>" + "z" * 70
    expected = tokens("<b></b>" + rest)
    for padding in range(STRETCH - len(markup) - 12, STRETCH):
        first, text, *others = tokens([f"<b>{'x' * padding}</b>{rest}"])
        assert text == Text("x" * padding)
        assert [first, *others] == expected


def test_a_stretch_may_be_nothing_but_marks():
    assert tokens(["<b>" + "'>" * STRETCH + "<i>"])[1] == Text("'>" * STRETCH)


@pytest.mark.parametrize("tag", ['<p a="bcdefg">', "<p a='bcdefg'>", '<p a="bcdef"/>'])
def test_max_token_applies_within_a_run_after_the_text_before_the_tag(tag):
    page = f"<b>text{tag}{' ' * 100}"
    assert len(tokens([page], limits=Limits(max_token=len(tag)))) == 4
    sink = Collector()
    with pytest.raises(TokenTooLarge):
        read(sink, [page], limits=Limits(max_token=len(tag) - 1))
    assert sink.tokens[1:] == [Text("text")]


def test_the_html5_tree_drops_a_nul_between_ordinary_tags():
    assert parse("<p>a</p><p>b\0c</p>" + " " * 100).xpath("string(//p[2])") == ["bc"]


def test_the_html5_trees_short_cuts_build_what_its_rules_build():
    """A diagnostic parse gives every token to the rules."""
    names = ["a", "b", "i", "nobr", "p", "div", "li", "span", "img", "br", "td", "table", "form"]
    names += ["object", "svg", "button", "frameset"]
    pieces = [
        *(f"<{name}>" for name in names),
        *(f"</{name}>" for name in names),
        "x",
        " ",
        "<br />",
    ]
    for seed in trials(2400):
        page = "".join(random.Random(seed).choices(pieces, k=40)) + " " * 20
        assert parse(page).html == parse(page, profile="diagnostic").html, page
