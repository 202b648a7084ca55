import json

import pytest

from streamhtml._cli.main import main

PAGE = """<script type=application/ld+json>{"a": 1,}</script><p itemscope><a itemprop=u href=x>"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(page, *options):
        (tmp_path / "page.html").write_text(page)
        return main(["--structured-data", "page.html", *options]), *capsys.readouterr()

    return run


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_a_page_is_one_line_of_json_and_a_broken_block_is_named(run, tree):
    broken = "<script type=application/ld+json>{</script>"
    status, output, errors = run(broken + PAGE, "--url", "http://a.test/", "--tree", tree)
    assert status == 0
    assert json.loads(output) == {
        "json-ld": [{"a": 1}],
        "microdata": [{"properties": {"u": "http://a.test/x"}}],
        "opengraph": [],
        "twitter": [],
    }
    assert errors.startswith("streamhtml: page.html: ")
    assert "block 1" in errors


def test_numbers_that_json_lacks_are_null(run):
    _, output, _ = run('<script type=application/ld+json>{"NaN": [NaN, -Infinity, 1e999]}</script>')
    assert json.loads(output)["json-ld"] == [{"NaN": [None, None, None]}]


@pytest.mark.parametrize(
    ("page", "options", "expected", "reason"),
    [
        (PAGE, ["--count"], 2, "takes no selector"),
        (PAGE, ["--limit", "max_result=5"], 1, "max_result"),
        ("<b itemscope itemprop=a>" * 50_000, [], 1, "nested too deeply"),
    ],
    ids=["count", "limit", "deep"],
)
def test_errors(run, page, options, expected, reason):
    status, output, errors = run(page, *options)
    assert (status, output) == (expected, "")
    assert reason in errors
