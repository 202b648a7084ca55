"""To retake the manual's screenshot, run this with READER_SCREENSHOT=docs/images/reader.png."""

import os
import threading
from html import escape
from pathlib import Path

import pytest

from corpus.server import Reply, Site
from example_project.sample_helpers import news_site
from tests.support.browser import chromium
from tests.support.samples import PATIENCE, started


@pytest.fixture(scope="module")
def tab(tmp_path_factory):
    with chromium(tmp_path_factory.mktemp("profile")) as tab:
        yield tab


@pytest.fixture(scope="module")
def servers(tab):
    with Site({}).running() as site, started("reader", site.url()) as reader:
        yield site, reader


def show(tab, servers, routes, **size):
    site, reader = servers
    tab.visit("about:blank")
    site.routes, site.visits = routes, []
    tab.visit(reader, **size)
    return site


def row(title, href="/a"):
    link = f'<span class=titleline><a href="{href}">{escape(title)}</a></span>'
    return f"<tr class=athing><td>{link}<tr><td class=subtext></td>".encode()


def test_the_command_shows_the_bundled_site(tab):
    with started("reader") as reader:
        tab.visit(reader, height=1104)
        tab.wait_for_element("#more:not([hidden])")
        tab.wait_for_element(".story:nth-child(6)[data-state=failed]")
        tab.wait_for("[...document.images].filter((image) => image.naturalWidth).length >= 5")
        assert tab.each("h1") == ["The Daily Packet"]
        assert tab.each(".description")[0].startswith("It wakes twice an hour")
        assert tab.each(".description")[5] == "No preview. 127.0.0.1 answered with status 404."
        if path := os.environ.get("READER_SCREENSHOT"):
            tab.wait_for("getComputedStyle(document.querySelector('.story')).opacity === '1'")
            Path(path).write_bytes(tab.screenshot())
        tab.evaluate("document.querySelector('#more').click()")
        tab.wait_for("document.querySelector('#status').textContent === '16 stories'")
        assert tab.each("#more", "hidden") == [True]


def test_a_row_gets_its_preview_when_it_scrolls_into_view(tab, servers):
    routes = {path: "".join(parts).encode() for path, parts in news_site.documents().items()}
    site = show(tab, servers, routes, width=360, height=600)
    tab.wait_for_element("#more:not([hidden])")
    tab.wait_for_element(".story:first-child[data-state=ready]")
    assert "/articles/tram-font" not in [visit.path for visit in site.visits]
    assert tab.evaluate("document.documentElement.scrollWidth") == 360
    tab.evaluate("document.querySelector('.story:last-child').scrollIntoView()")
    tab.wait_for_element(".story:last-child[data-state=ready]")
    assert tab.each(".description")[-1].startswith("With five columns a letter")


def test_a_story_is_shown_while_the_list_still_downloads(tab, servers):
    seen = threading.Event()

    def chunks():
        yield row("One")
        seen.wait(PATIENCE)
        yield row("Two")

    show(tab, servers, {"/": Reply(chunks())})
    tab.wait_for_element(".story")
    assert tab.each(".headline") == ["One"]
    seen.set()
    tab.wait_for_element(".story:nth-child(2)")


def test_page_text_stays_text(tab, servers):
    text = "<i id=injected>\"'&amp;</i>"
    names = ("title", "description", "site_name")
    head = "".join(f'<meta property=og:{name} content="{escape(text)}">' for name in names)
    page = f"<title>{escape(text)}</title>".encode() + row(f"{text}!") + row("b", "javascript:x()")
    show(tab, servers, {"/": page, "/a": head.encode()})
    tab.wait_for_element("[data-state=ready]")
    tab.wait_for("document.title !== 'Reader'")
    shown = tab.each("h1, .story:first-child :is(.site, .headline, .title, .description)")
    assert shown == [text, text, f"{text}!", text, text]
    assert tab.each("#injected") == []
    assert tab.each(".headline", "href")[1] == ""


def test_a_failed_list_is_explained_and_can_be_tried_again(tab, servers):
    site = show(tab, servers, {"/": Reply(b"", 503)})
    tab.wait_for_element("#problem:not([hidden])")
    assert tab.each("#problem") == ["127.0.0.1 answered with status 503."]
    site.routes = {"/": row("One")}
    tab.evaluate("document.querySelector('#more').click()")
    tab.wait_for_element(".story")
    assert tab.each("#problem", "hidden") == [True]
