"""Building lxml's tree, against lxml."""

from lxml import etree, html

import streamhtml
from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import Page


def _with_lxml(body: bytes) -> etree._Element:
    """Makes a parser for each page, as parsel does. That also lets threads run in parallel."""
    parser = html.HTMLParser(recover=True, encoding="utf-8", huge_tree=True)
    return etree.fromstring(body or b"<html>", parser)


PARSERS: dict[str, Engine] = {
    OURS: lambda page: streamhtml.parse(page.body, tree="lxml", encoding="utf-8"),
    "lxml": lambda page: _with_lxml(page.body),
}


def _our_html(page: Page) -> str:
    return PARSERS[OURS](page).xpath("/*[1]")[0].html


def _lxml_html(page: Page) -> str:
    # parsel strips whitespace from the page. That step is timed for us, but not for lxml.
    root = _with_lxml(page.body.strip())
    return etree.tostring(root, method="html", encoding="unicode", with_tail=False)


def run(setup: Setup) -> None:
    compare("Parse, lxml tree", setup, PARSERS, values={OURS: _our_html, "lxml": _lxml_html})
