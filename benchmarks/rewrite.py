"""Setting rel="noopener" on every link, against python-lolhtml."""

import lolhtml

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import Page
from streamhtml import Element, Limits, Rewriter, tokenize


def add_rel(element: Element, state: None) -> None:
    element.set_attribute("rel", "noopener")


class AddRel:
    def element(self, element: lolhtml.Element) -> None:
        element.set_attribute("rel", "noopener")


def _with_lolhtml(page: Page) -> bytearray:
    """Follows python-lolhtml's README. Its rewriter cannot be reused for a second page."""
    output = bytearray()
    rewriter = lolhtml.HTMLRewriter(output.extend)
    rewriter.on("a[href]", AddRel())
    rewriter.write(page.body)
    rewriter.end()
    return output


def _tokens(engine: Engine) -> Engine:
    """Outputs are compared as tokens, since lol-html changes the spaces in a tag that it edits."""
    return lambda page: list(tokenize(engine(page), encoding="utf-8"))


def with_streamhtml(limits: Limits | None = None) -> Engine:
    """Like lol-html, it reads UTF-8, and the content of <noscript> as text."""
    rewriter = Rewriter(scripting=True, limits=limits).on("a[href]", element=add_rel)
    return lambda page: rewriter.rewrite(page.body, encoding="utf-8")


REWRITERS: dict[str, Engine] = {OURS: with_streamhtml(), "python-lolhtml": _with_lolhtml}


def run(setup: Setup) -> None:
    values = {name: _tokens(engine) for name, engine in REWRITERS.items()}
    compare("`Rewriter`, an attribute on every link", setup, REWRITERS, values)
