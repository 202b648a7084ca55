"""Building a browser's tree, against the other parsers that build one."""

import turbohtml
from selectolax.lexbor import LexborHTMLParser

import streamhtml
from benchmarks.harness import OURS, Engine, Setup, compare

# Each is told the encoding, and none is asked for positions.
PARSERS: dict[str, Engine] = {
    OURS: lambda page: streamhtml.parse(page.body, encoding="utf-8"),
    "turbohtml": lambda page: turbohtml.parse(
        page.body, encoding="utf-8", positions=False, allow_declarative_shadow_roots=False
    ),
    "selectolax": lambda page: LexborHTMLParser(page.body),
}


def _serialized(parse: Engine) -> Engine:
    return lambda page: parse(page).html


def run(setup: Setup) -> None:
    values = {name: _serialized(parse) for name, parse in PARSERS.items()}
    compare("Parse, html5 tree", setup, PARSERS, values)
