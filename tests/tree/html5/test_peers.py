"""The tree against two other parsers of the standard, wherever those agree."""

import random

import pytest
from selectolax.lexbor import LexborHTMLParser

import streamhtml
from tests.support import shared
from tests.support.sanitizer import slow_when_sanitized, trials
from tests.support.soup import THEMES, soup, themed_soup

turbohtml = pytest.importorskip("turbohtml", "1.16", reason="turbohtml 1.16 needs Python 3.11")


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
    pages = [soup(rng).lstrip("\ufeff") for _ in trials(5000)]
    assert count_agreements(pages, scripting) > 0.8 * len(pages)


@pytest.mark.parametrize("theme", THEMES)
def test_tag_soup_on_one_theme(theme):
    rng = random.Random(theme)
    names = THEMES[theme].split()
    pages = [themed_soup(rng, names) for _ in trials(4000)]
    assert count_agreements(pages) > 0.75 * len(pages)


@shared.needs("pages")
@slow_when_sanitized
def test_real_pages():
    paths = sorted(shared.DATA.glob("pages/*.html.gz"))
    pages = (shared.unzip(path).decode("utf-8-sig", "replace") for path in paths)
    assert count_agreements(pages) > 35
