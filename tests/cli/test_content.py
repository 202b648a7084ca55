import shlex

import pytest

from streamhtml._cli.main import main

PAGE = """<h1>A <a href=b>é</a></h1>
<table><tr><th>c<th>d<tr><td colspan=2>e</table><table><tr><td>f</table>"""


@pytest.fixture
def run(tmp_path, capsys):
    def run(line):
        (page := tmp_path / "page.html").write_text(PAGE, encoding="utf-8")
        status = main([*shlex.split(line), str(page)])
        output = capsys.readouterr()
        return status, output.out.splitlines(), output.err

    return run


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("h1::inner-text", ["A é"]),
        ("h1::markdown --url http://a.test/", ["# A [é](http://a.test/b)"]),
        ("--field t=a::markdown --url http://a.test/", ['{"t": "[é](http://a.test/b)"}']),
        ("table --table", ['[["c", "d"], ["e", "e"]]', '[["f"]]']),
        ("//table --records --first", ['[{"c": "e", "d": "e"}]']),
    ],
)
def test_content(run, line, printed, tree):
    assert run(f"{line} --tree {tree}") == (0, printed, "")


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("h1 --table", 1, "there is no table"),
        ("td::text --table", 1, "an element is needed"),
        ("table --table --count", 2, "--table takes a lone selector"),
        ("--field t=table --records", 2, "--records takes a lone selector"),
        ("h1::markdown --url a.test/b", 2, "not a full address"),
    ],
)
def test_mistakes(run, line, status, message):
    found, printed, error = run(line)
    assert (found, printed) == (status, [])
    assert message in error
