"""Folders, `source`, and what every way of naming pages has in common."""

import os
from pathlib import Path

import pytest

from tests.support.articles import page_with
from tests.support.warc import response, url_of, zipped

FEED = "<rss><item><title><![CDATA[Tea]]></title><link>/1</link><g:price>4</g:price></item></rss>"


def test_a_folder_gives_its_pages_at_any_depth_in_sorted_order(command):
    wanted = ["B.HTM", "a/b/c.XHTML", "a/d.html", "b.Html.GZ", "c.html/index.xml", "d é.rss"]
    others = ["a/._d.html", "a/logo.png", "html", "notes.html.bak"]
    files = {f"site/{name}": f"<title>{name}</title>" for name in reversed(wanted + others)}
    files["site/b.Html.GZ"] = zipped(files["site/b.Html.GZ"].encode())
    files["site/e.warc"] = response("saved")
    outcome = command("--field title=title::text site", files)
    assert (outcome.status, outcome.errors) == (0, [])
    assert outcome.objects == [
        *({"source": f"site/{name}", "title": name} for name in wanted),
        {"source": url_of("saved"), "title": "saved"},
    ]


def test_links_and_pipes_in_a_folder(command):
    Path("site").mkdir()
    Path("site/loop").symlink_to(".")
    Path("site/more").symlink_to("../other")
    Path("site/broken.html").symlink_to("absent")
    os.mkfifo("site/pipe.html")
    outcome = command("p::text site", {"other/a.html": "<p>a"})
    assert outcome == (1, ["a"], ["site/broken.html: No such file or directory"])


def test_a_damaged_page_does_not_stop_a_folder(command):
    files = {"s/a.html": "", "s/b.html.gz": zipped(b"<p>b")[:12], "s/c.html": "<p>c"}
    status, lines, errors = command("p::text s", files)
    assert (status, lines) == (1, ["c"])
    assert [error.partition(":")[0] for error in errors] == ["s/a.html", "s/b.html.gz"]


def test_a_folder_without_pages_says_so(command):
    assert command("p s", {"s/a.txt": "<p>"}) == (0, [], ["s: it has no HTML or XML pages"])


@pytest.mark.parametrize(
    ("line", "objects"),
    [
        ("--field p=p::text s/a.html", [{"p": "a"}]),
        ("--field p=p::text --source s/a.html", [{"source": "s/a.html", "p": "a"}]),
        ("--rows p --field p=::text s", [{"source": "s/a.html", "p": p} for p in "ab"]),
        ("--json p::text s", ["a", "b"]),
        ("--source p::text s", [{"source": "s/a.html", "value": p} for p in "ab"]),
        ("--source --count p s", [{"source": "s/a.html", "value": 2}]),
        ("--field source=p::text s/a.html", [{"source": "a"}]),
    ],
)
def test_source(command, line, objects):
    assert command(line, {"s/a.html": "<p>a<p>b"}).objects == objects


@pytest.mark.parametrize("operands", ["s", "s/a.warc", "--source s/b.html"])
def test_a_field_named_source_is_never_overwritten(command, operands):
    files = {"s/a.warc": response("a"), "s/b.html": "<p>"}
    status, lines, [error] = command(f"--field source=p {operands}", files)
    assert (status, lines) == (2, [])
    assert "rename" in error


@pytest.fixture(params=["s", "a.warc.gz", "s --jobs 2", "a.warc.gz --jobs 2"])
def crawl(request, command):
    """Runs a command line on the pages, saved both as a folder and as a WARC file."""

    def run(line, *pages):
        files = {f"s/{n}.{'xml' if page == FEED else 'html'}": page for n, page in enumerate(pages)}
        files["a.warc.gz"] = b"".join(
            zipped(response(name, page.encode(), [f"Content-Type: text/{name.split('.')[1]}"]))
            for name, page in files.items()
        )
        return command(f"{line} {request.param}", files)

    return run


def test_json_has_no_nan(crawl):
    page = '<script type="application/ld+json">{"a": NaN, "b": [1e999]}</script>'
    [found] = crawl("--structured-data", page).objects
    assert found["json-ld"] == [{"a": None, "b": [None]}]
    assert found["source"].endswith("s/0.html")


def test_xml_is_chosen_page_by_page(crawl):
    outcome = crawl("--field t=title::text --field u=link::text", FEED, "<TITLE>a</TITLE>", FEED)
    found = [(each["t"], each["u"]) for each in outcome.objects]
    assert (outcome.status, found) == (0, [("Tea", "/1"), ("a", None), ("Tea", "/1")])


def test_article_passes_over_xml_and_says_so_once(crawl):
    outcome = crawl("--article", FEED, page_with("<p>Sencha is green.</p>"), FEED)
    [article], [note] = outcome.objects, outcome.errors
    assert outcome.status == 0
    assert "Sencha is green." in article["text"]
    assert "s/0.xml: this and any other XML pages are passed over" in note


def test_a_selector_for_xml_passes_over_html(crawl):
    status, lines, [note] = crawl("'g|price::text'", "<p>", FEED, "<p>")
    assert (status, lines) == (0, ["4"])
    assert "HTML pages are passed over" in note


def test_the_hint_of_another_tree_is_given_once(crawl):
    status, lines, [hint] = crawl("tbody", *["<table><tr><td>a"] * 3)
    assert (status, lines) == (0, [])
    assert hint.endswith("but does with --tree html5")


def test_markdown_has_a_blank_line_between_pages(crawl):
    outcome = crawl("body::markdown", "<h1>a</h1><p>b", "<p>c")
    assert outcome == (0, ["# a", "", "b", "", "c"], [])
