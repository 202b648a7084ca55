"""Setting rel="noopener" on every link, against python-lolhtml."""

import lolhtml

from benchmarks.harness import OURS, Engine, Setup, compare
from benchmarks.pages import Page
from streamhtml import Element, Rewriter, tokenize


def add_rel(element: Element, state: None) -> None:
    element.set_attribute("rel", "noopener")


class AddRel:
    def element(self, element: lolhtml.Element) -> None:
        element.set_attribute("rel", "noopener")


def _with_lolhtml(page: Page) -> bytearray:
    """As its README does it. One of its rewriters serves one page only."""
    output = bytearray()
    rewriter = lolhtml.HTMLRewriter(output.extend)
    rewriter.on("a[href]", AddRel())
    rewriter.write(page.body)
    rewriter.end()
    return output


def _tokens(engine: Engine) -> Engine:
    """The bytes differ, because lol-html respaces a tag that it edits."""
    return lambda page: list(tokenize(engine(page), encoding="utf-8"))


def run(setup: Setup) -> None:
    # Both read UTF-8, and the content of <noscript> as text.
    rewriter = Rewriter(scripting=True).on("a[href]", element=add_rel)
    engines: dict[str, Engine] = {
        OURS: lambda page: rewriter.rewrite(page.body, encoding="utf-8"),
        "python-lolhtml": _with_lolhtml,
    }
    values = {name: _tokens(engine) for name, engine in engines.items()}
    compare("`Rewriter`, an attribute set on every link", setup, engines, values)
