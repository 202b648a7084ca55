"""The README and every page under docs/."""

import re
import sys
from types import ModuleType

import pytest

import streamhtml
from tests.support.shared import PROJECT
from tools.check_examples import code_of, pages

PAGES_WITH_EXAMPLES = list(pages())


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
    exec(compile(code_of(page), page, "exec"), vars(module))


def test_the_examples_are_found():
    assert {"queries.md", "trees.md"} <= {page.name for page in PAGES_WITH_EXAMPLES}
