import pytest

FILES = {"a.html": "<div><h1>a</h1><p>b<br>c</div><div><pre>d\\n\x1b[0m</pre></div>"}


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("div::inner-text", ["a", "", "b", "c", "", "d\\n\\u001b[0m"]),
        ("--first div::inner-text", ["a", "", "b", "c"]),
        ("h1::markdown a.html", ["# a", "", "# a"]),
        ("'h1::markdown, p::inner-text'", ["# a", "", "b", "c"]),
        ("--json div::inner-text", ['"a\\n\\nb\\nc"', '"d\\\\n\\u001b[0m"']),
        ("'h1:not([title=\"::markdown\"])::text' a.html", ["a", "a"]),
    ],
)
def test_text_and_markdown_keep_their_line_breaks(command, line, printed):
    assert command(f"{line} a.html", FILES) == (0, printed, [])
