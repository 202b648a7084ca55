"""The README and every page under docs/."""

import re
import sys
from textwrap import dedent
from types import ModuleType

import pytest

import streamhtml
from tests.support.shared import PROJECT

EXAMPLE = re.compile(r"^ *```py(?:thon)?\n(?P<code>.*?)^ *```", re.DOTALL | re.MULTILINE)
PAGES_WITH_EXAMPLES = [
    page
    for page in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]
    if EXAMPLE.search(page.read_text(encoding="utf-8"))
]


def test_the_table_of_differences_is_true():
    text = (PROJECT / "docs" / "trees.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(<.*)` \| `(.*)` \| `(.*)` \|$", text, re.MULTILINE)
    assert len(rows) > 10
    for page, *expected in rows:
        bodies = [streamhtml.parse(page, tree=tree).css("body")[0] for tree in ("lxml", "html5")]
        assert [body.inner_html for body in bodies] == expected


@pytest.mark.parametrize("page", PAGES_WITH_EXAMPLES, ids=lambda page: page.name)
def test_the_examples_run(page, tmp_path, monkeypatch):
    """In order, as one module for each page, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    module = ModuleType("example")
    # Dataclasses and pickle look a class's module up.
    monkeypatch.setitem(sys.modules, module.__name__, module)
    text = page.read_text(encoding="utf-8")
    for example in EXAMPLE.finditer(text):
        # So that a traceback shows the page's own lines.
        lines_before = "\n" * text.count("\n", 0, example.start("code"))
        exec(compile(lines_before + dedent(example["code"]), page, "exec"), vars(module))


def test_the_examples_are_found():
    assert {"queries.md", "trees.md"} <= {page.name for page in PAGES_WITH_EXAMPLES}
