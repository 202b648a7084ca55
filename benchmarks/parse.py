"""Building lxml's tree, against lxml."""

from lxml import etree, html

from benchmarks.harness import OURS, Setup, compare
from benchmarks.pages import Page
from streamhtml.dom.inspection import outer_html
from streamhtml.tree.lxml_builder import build_lxml_tree


def run(setup: Setup) -> None:
    parser = html.HTMLParser(recover=True, encoding="utf-8", huge_tree=True)

    def our_html(page: Page) -> str:
        arena = build_lxml_tree(page.body)
        return outer_html(arena, arena.root_element)

    def lxml_html(page: Page) -> str:
        # parsel strips the page. The timing leaves that out for lxml, though not for us.
        root = etree.fromstring(page.body.strip() or b"<html>", parser)
        return etree.tostring(root, method="html", encoding="unicode", with_tail=False)

    compare(
        "Parse, lxml tree",
        setup,
        {
            OURS: lambda page: build_lxml_tree(page.body),
            "lxml": lambda page: etree.fromstring(page.body or b"<html>", parser),
        },
        values={OURS: our_html, "lxml": lxml_html},
    )
