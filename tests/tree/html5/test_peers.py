"""The tree against two other parsers of the standard, wherever those agree."""

import random

import pytest
import turbohtml
from selectolax.lexbor import LexborHTMLParser

import streamhtml
from tests.support import shared
from tests.support.soup import soup

# Few names and no noise, so that the rules of one area meet each other often.
THEMES = {
    "formatting": "a a b b i nobr font em p div li button span object form address table td",
    "tables": "table table tr td th tbody tfoot caption col colgroup template b a form input p",
    "foreign": "svg math mi desc title foreignObject annotation-xml g mglyph p a b font table td",
    "selects": "select option optgroup hr input button div b table td textarea datalist ruby rt rb",
    "selected": "select select selectedcontent option option optgroup button b datalist template",
    "frames": "html head body frameset frame noframes noscript meta template title p b pre br",
    "lists": "ul ol li dl dd dt p div h1 h2 form section span b marquee x-y",
}
ATTRIBUTES = [
    *("", "", "", "", "", "", " id=1", " id=2", " type=hidden color=x", " encoding=text/html"),
    *("/", " selected", " disabled"),
]
TEXTS = ["x", "y z", " ", "\n", "\0", "<!--c-->", "</>", "&#32;", "<![CDATA[d]]>"]


def themed_soup(rng, names):
    def piece():
        roll = rng.random()
        if roll < 0.55:
            return f"<{rng.choice(names)}{rng.choice(ATTRIBUTES)}>"
        return f"</{rng.choice(names)}>" if roll < 0.82 else rng.choice(TEXTS)

    doctype = rng.choice(["", "<!doctype html>"])
    return doctype + "".join(piece() for _ in range(rng.randint(1, 45)))


def count_agreements(pages, scripting=False):
    agreements = 0
    for page in pages:
        expected = LexborHTMLParser(page, scripting=scripting).html
        if expected == turbohtml.parse(page, scripting=scripting).html:
            assert streamhtml.parse(page, scripting=scripting).html == expected, page
            agreements += 1
    return agreements


@pytest.mark.parametrize("scripting", [False, True])
def test_tag_soup(scripting):
    rng = random.Random(scripting)
    pages = (soup(rng).lstrip("\ufeff") for _ in range(5000))
    assert count_agreements(pages, scripting) > 4000


@pytest.mark.parametrize("theme", THEMES)
def test_tag_soup_on_one_theme(theme):
    rng = random.Random(theme)
    names = THEMES[theme].split()
    assert count_agreements(themed_soup(rng, names) for _ in range(4000)) > 3000


@shared.needs_data
def test_real_pages():
    paths = sorted(shared.DATA.glob("pages/*.html.gz"))
    pages = (shared.unzip(path).decode("utf-8-sig", "replace") for path in paths)
    assert count_agreements(pages) > 35
