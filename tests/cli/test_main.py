"""The command, run in this process."""

import gzip
import json
import random
import re
import shlex
from pathlib import Path

import brotli
import pytest

from streamhtml._cli.main import main
from tests.support import memory
from tests.support.shared import PROJECT

PAGE = """<title>Thés</title><h1>Green <b>tea</b></h1>
<ul><li class=offer><a href=/1>a</a><i class=price>4 €</i><li class=offer><a href=/2>b</a></ul>"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Gives the exit status and the lines of both outputs."""
    monkeypatch.chdir(tmp_path)

    def run(line, page=PAGE):
        Path("page.html").write_bytes(page.encode() if isinstance(page, str) else page)
        status = main(shlex.split(line))
        output = capsys.readouterr()
        return status, output.out.splitlines(), output.err.splitlines()

    return run


@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("'a::attr(href)'", ["/1", "/2"]),
        ("h1", ["<h1>Green <b>tea</b></h1>"]),
        ("h1 --text", ["Green tea"]),
        ("--first a::text", ["a"]),
        ("--first .absent", []),
        ("--first --json .absent", ["null"]),
        ("--count li", ["2"]),
        ("--count .absent page.html", ["0", "0"]),
        ("--json title::text", ['"Thés"']),
        ("//a/@href", ["/1", "/2"]),
        ("'.//b/text()'", ["tea"]),
        ("'(//a)[2]/text()'", ["b"]),
        ("'normalize-space(//h1)'", ["Green tea"]),
        ("'head/title/text()'", ["Thés"]),
        ("--xpath --count 'body[ul]'", ["1"]),
        ("'a[href=\"/2\"]::text'", ["b"]),
        ("--field t=title::text --list a=a::text", ['{"t": "Thés", "a": ["a", "b"]}']),
        ("--text --field 'x=[class=price]' --field y=q", ['{"x": "4 €", "y": null}']),
        ("--rows li --field u=a/@href", ['{"u": "/1"}', '{"u": "/2"}']),
        ("--rows //a/.. --list p=i::text", ['{"p": ["4 €"]}', '{"p": []}']),
        ("--explain 'li:has(a)'", ["Streamed in one pass.", "  values: every 'li:has(a)' streams"]),
    ],
)
def test_what_is_printed(run, line, printed):
    assert run(f"{line} page.html") == (0, printed, [])


def test_the_commands_in_the_docs_print_something(run):
    text = (PROJECT / "docs" / "command.md").read_text(encoding="utf-8")
    lines = re.findall(r"^\| `streamhtml (.*?)` \|", text, re.MULTILINE)
    assert len(lines) > 3
    for status, printed, errors in map(run, lines):
        assert (status, errors) == (0, [])
        assert printed


def test_the_tree_can_be_chosen(run):
    assert run("--count tbody page.html", "<table><tr>")[1] == ["0"]
    assert run("--count tbody page.html --tree html5", "<table><tr>")[1] == ["1"]


def test_a_value_keeps_to_its_line_and_gives_the_terminal_no_orders(run):
    value = "a\nb\x1b[2J\x7f\x9b\u2028\t\\n"
    page = f"<p>{value}</p>"
    assert run("p::text page.html", page)[1] == ["a\\nb\\u001b[2J\\u007f\\u009b\\u2028\t\\n"]
    [line] = run("--json p::text page.html", page)[1]
    assert line.isprintable()
    assert json.loads(line) == value


TEXT = "Привет, как ваши дела сегодня вечером?"


@pytest.mark.parametrize(
    ("start", "encoding", "option"),
    [
        ("", "utf-8", ""),
        ("", "cp1251", ""),
        ("\ufeff<meta charset=koi8-r>", "utf-8", ""),
        ("\ufeff<meta charset=utf-8>", "utf-16-le", ""),
        ("\ufeff", "utf-16-be", "--encoding latin1"),
        ("", "utf-16-le", "--encoding UTF-16LE"),
        ("<meta charset=windows-1251>\r\n", "cp1251", ""),
        ("<meta charset=iso-2022-jp>", "iso2022_jp", ""),
        ("<meta charset=utf-8>", "koi8-r", "--encoding koi8-r"),
    ],
)
def test_files_as_they_are_saved(run, start, encoding, option):
    page = f"{start}<p>{TEXT}</p>".encode(encoding)
    assert run(f"p::text page.html {option}", page) == (0, [TEXT], [])


@pytest.mark.parametrize("start", ["\ufeff", "<meta charset=utf-8>é"])
def test_a_bad_byte_in_utf8_is_replaced(run, start):
    assert run("p::text page.html", start.encode() + b"<p>\xe9</p>") == (0, ["\ufffd"], [])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "it is empty"),
        (gzip.compress(PAGE.encode()), "compressed with gzip; pipe it through zcat"),
        (brotli.compress(random.Random(0).randbytes(999).hex().encode()), "it is binary"),
        (b"\x89PNG\r\n\x1a\n", "an image"),
        (b"RIFF\x24\0\0\0WEBPVP8 \x18\0\0\0", "it is binary"),
        (b"%PDF-1.7", "a PDF"),
        (PAGE.encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (PAGE.encode("utf-32"), "UTF-32"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_page_is_named(run, content, cause):
    status, printed, [error] = run("--count p page.html", content)
    assert (status, printed) == (1, [])
    assert error.startswith("streamhtml: page.html: ")
    assert cause in error


@pytest.mark.parametrize("name", ["page.html.gz", "PAGE.GZ"])
def test_a_gzipped_file_is_read(run, name):
    Path(name).write_bytes(gzip.compress(PAGE.encode()) + gzip.compress(b"<i class=price>5"))
    assert run(f".price::text {name}") == (0, ["4 €", "5"], [])


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[:-20], lambda data: data[:10] + b"\xff" + data[11:], gzip.decompress],
    ids=["truncated", "corrupt", "not compressed"],
)
def test_a_damaged_gzipped_file_is_named(run, damage):
    Path("page.gz").write_bytes(damage(gzip.compress(PAGE.encode())))
    status, printed, [error] = run("--count li page.gz page.html")
    assert (status, printed) == (1, ["2"])
    assert error.startswith("streamhtml: page.gz: it cannot be decompressed with gzip: ")


FEED = """<?xml version="1.0"?><rss><item><link>/1</link><g:price><![CDATA[4 €]]></g:price></item>
<item><link>/2</link><pubDate>Monday</pubDate></item></rss>"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("line", "printed"),
    [
        ("link::text", ["/1", "/2"]),
        ("--first //pubDate", ["<pubDate>Monday</pubDate>"]),
        ("--rows item --field 'p=g|price::text'", ['{"p": "4 €"}', '{"p": null}']),
        ("--field p=//g:price --text", ['{"p": "4 €"}']),
        ("pubdate", []),
        ("--tree lxml pubdate::text", ["Monday"]),
    ],
)
def test_xml_is_read_as_xml(run, line, printed, encoding):
    assert run(f"{line} page.html", FEED.encode(encoding)) == (0, printed, [])


def test_xml_that_does_not_start_as_such_needs_its_tree_named(run):
    page = "<shop><link>/1</link></shop>"
    status, printed, [hint] = run("link::text page.html", page)
    assert (status, printed) == (0, [])
    assert hint.endswith("but does with --tree xml")
    assert run("link::text --tree xml page.html", page) == (0, ["/1"], [])


def test_xml_that_is_cut_short_fails_after_its_complete_rows(run):
    status, printed, [error] = run("link::text page.html", FEED[: FEED.index("2<")])
    assert (status, printed) == (1, ["/1"])
    assert error.endswith("ends before its root element <rss> closes")


@pytest.mark.parametrize(
    "line", ["item --records", "--structured-data", "--article", "item::markdown"]
)
def test_what_reads_only_html_fails_on_xml(run, line):
    status, printed, [error] = run(f"{line} page.html", FEED)
    assert (status, printed) == (1, [])
    assert "XML" in error


def test_too_large_a_result_is_refused(run):
    status, printed, [error] = run("b page.html --limit max_result=999", "<b>words" * 99)
    assert (status, printed) == (1, [])
    assert error.endswith("add --limit max_result=NUMBER")


def test_a_stray_control_character_does_not_make_a_page_binary(run):
    assert run("--count p page.html", b"\0<p>") == (0, ["1"], [])


def test_a_file_that_cannot_be_read_does_not_stop_the_others(run):
    status, printed, errors = run("--count li 'no\nfile' http://127.0.0.1/ page.html")
    assert (status, printed) == (1, ["2"])
    assert errors == [
        "streamhtml: no\\nfile: No such file or directory",
        "streamhtml: http://127.0.0.1/: No such file or directory; to read a URL, pipe it in from "
        "curl",
    ]


def test_a_limit_keeps_the_values_before_it_and_says_how_to_raise_it(run):
    page = "<p>a</p>" + "<b>" * 9
    status, printed, [error] = run("p::text page.html --limit max_depth=5", page)
    assert (status, printed) == (1, ["a"])
    assert error.endswith("deeper than max_depth, 5; to allow more, add --limit max_depth=NUMBER")
    assert run("p::text page.html --limit max_depth=11 --limit budget=9.5", page) == (0, ["a"], [])


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("", "give a selector"),
        ("'a[' page.html", "cannot use 'a[' as CSS"),
        ("'a[href=/1]' page.html", "as CSS (for XPath, add --xpath)"),
        ("'//a[' page.html", "cannot use '//a[' as XPath"),
        ("--rows li page.html", "--rows needs at least one --field"),
        ("--rows li::text --field a=a page.html", "needs a selector of elements"),
        ("--field 'a[b=c]' page.html", "expected NAME=SELECTOR, not 'a[b=c]'"),
        ("--field a=a --list a=b page.html", "two fields are named 'a'"),
        ("--count --field a=a page.html", "are for a lone selector"),
        ("--count --first a page.html", "not allowed with"),
        ("--encoding klingon a page.html", "'klingon' is no encoding"),
        ("--tree oak a page.html", "invalid choice"),
        ("--limit size=1 a page.html", "sets one of max_input"),
        ("--limit max_depth=0 a page.html", "max_depth must be from 1"),
        ("--limit max_depth=1k a page.html", "--limit max_depth=1k: "),
        ("--colour a page.html", "--colour"),
    ],
)
def test_wrong_arguments_get_one_line(run, line, cause):
    status, printed, [error] = run(line)
    assert (status, printed) == (2, [])
    assert cause in error


def test_a_pattern_that_the_page_spoils_gets_one_line(run):
    status, printed, [error] = run("'//p[re:test(., @a)]' page.html", "<p a=(>")
    assert (status, printed) == (1, [])
    assert "page.html: XPath error: Invalid regular expression '('" in error


@memory.needs_glibc
def test_a_lack_of_memory_gets_one_line(run):
    with memory.at_most(100 * 2**20):
        outcome = run("div page.html", "<div>" * 100_000)
    assert outcome == (1, [], ["streamhtml: page.html: there is not enough memory"])
