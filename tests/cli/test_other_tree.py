"""The hint for a selector that would match in the other tree."""

import shlex
from pathlib import Path

import pytest

from streamhtml._cli import other_tree
from streamhtml._cli.main import main

PAGE = "<title>Tides</title><table><tr><td>06:10</table>"
PASTED = "'table > tbody > tr' matches nothing in the lxml tree, but does with --tree html5"


@pytest.fixture
def errors_of(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    Path("page.html").write_text(PAGE)

    def run(line):
        assert main([*shlex.split(line), "page.html"]) == 0
        return capsys.readouterr().err.splitlines()

    return run


@pytest.mark.parametrize(
    "line",
    [
        "'table > tbody > tr'",
        "--first 'table > tbody > tr'",
        "--count 'table > tbody > tr'",
        "--field t=title --list 'r=table > tbody > tr'",
        "--rows 'table > tbody > tr' --field c=td",
        "--rows body --field t=table --field 'r=table > tbody > tr'",
    ],
)
def test_a_pasted_selector_gets_a_hint(errors_of, line):
    assert errors_of(line) == [f"streamhtml: page.html: {PASTED}"]


def test_the_hint_works_both_ways_and_for_xpath(errors_of):
    (hint,) = errors_of("--tree html5 //table/tr")
    assert hint.endswith("nothing in the html5 tree, but does with --tree lxml")


@pytest.mark.parametrize(
    "line",
    ["td", ".absent", "--tree html5 tbody", "'p:nth-child(2 n)'", "--limit max_nodes=2 tbody"],
)
def test_there_is_no_hint_without_a_match_that_only_the_other_tree_has(errors_of, line):
    assert errors_of(line) == []


def test_a_page_too_large_to_keep_gets_no_hint(errors_of, monkeypatch):
    monkeypatch.setattr(other_tree, "_LARGEST_KEPT", len(PAGE) - 1)
    assert errors_of("tbody") == []
