import re

import pytest

import streamhtml
from tests.support.shared import PROJECT


def test_the_table_of_differences_is_true():
    text = (PROJECT / "docs" / "trees.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(<.*)` \| `(.*)` \| `(.*)` \|$", text, re.MULTILINE)
    assert len(rows) > 10
    for page, *expected in rows:
        bodies = [streamhtml.parse(page, tree=tree).css("body")[0] for tree in ("lxml", "html5")]
        assert [body.inner_html for body in bodies] == expected


@pytest.mark.parametrize("name", ["trees.md", "library.md", "tokenizer.md", "rewriting.md"])
def test_the_examples_run(name):
    text = (PROJECT / "docs" / name).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", text, re.DOTALL)
    assert examples
    exec("".join(examples), {})
