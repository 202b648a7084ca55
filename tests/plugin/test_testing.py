"""make_response() and the pytest plugin."""

import gzip
import os
import subprocess
import sys

import pytest
from scrapy.http import HtmlResponse, JsonResponse, XmlResponse
from scrapy.settings import Settings

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse
from scrapy_streamhtml.testing import make_response
from streamhtml import Query, Rewriter, TooDeep, every
from tests.support.crawl import crawling, fetch
from tests.support.shared import PROJECT
from tests.support.streaming import OFFERS, STREAM, STREAMING, offers, table

URL = "https://shop.example/tea"
PAGE = "<head><meta charset=koi8-r></head><table><tr><td>чай</table><script>1</script>"
NO_SCRIPTS = Rewriter().on("script", element=lambda element, _: element.remove())
CASES = {
    "plain": ({}, {}, {}),
    "tree": ({"STREAMHTML_TREE": "html5"}, {}, {}),
    "tree in meta": ({}, {"streamhtml_tree": "html5"}, {}),
    "off": ({"STREAMHTML_ENABLED": False}, {}, {}),
    "off in meta": ({}, {"streamhtml": False}, {}),
    "cut": ({}, {"streamhtml_stop_after": "head"}, {}),
    "rewritten": ({"STREAMHTML_REWRITER": NO_SCRIPTS}, {}, {}),
    "charset": ({}, {}, {"Content-Type": "text/html; charset=cp1251"}),
    "gzip": ({}, {}, {"Content-Encoding": "gzip"}),
}


@pytest.mark.parametrize("case", CASES)
@crawling
async def test_it_is_the_response_that_a_callback_gets(serve, case):
    settings, meta, headers = CASES[case]
    headers = {"Content-Type": "text/html"} | headers
    body = gzip.compress(PAGE.encode("koi8-r")) if case == "gzip" else PAGE.encode("koi8-r")
    url = serve({"/": Reply(body, content_type=None, headers=headers)}).url()
    real = (await fetch(url, settings=settings, meta=meta)).response
    made = make_response(body, url=url, settings=settings, headers=headers, meta=meta)
    for response in (real, made):
        assert response.meta.items() >= meta.items()
    seen = [(type(x), x.body, x.encoding, x.flags, x.css("html").get()) for x in (real, made)]
    assert seen[0] == seen[1]


def test_a_str_keeps_its_text_and_a_path_is_read(tmp_path):
    (saved := tmp_path / "page").write_bytes(PAGE.encode("koi8-r"))
    legacy = {"Content-Type": "text/html; charset=cp1251"}
    for body, headers in [(PAGE, None), (PAGE, legacy), (saved, None)]:
        response = make_response(body, url=URL, headers=headers, settings=Settings())
        assert response.css("td::text").get() == "чай"
    with pytest.raises(TypeError, match="bytes, a str or a Path"):
        make_response(None, url=URL)


@pytest.mark.parametrize(
    ("body", "url", "cls"),
    [
        ("<p>a", f"{URL}.txt", StreamHtmlResponse),
        ("", URL, StreamHtmlResponse),
        ("<?xml version='1.0'?><a/>", URL, XmlResponse),
        ("[]", f"{URL}.json", JsonResponse),
        ('{"a": 1}', URL, JsonResponse),
        (b" [1]", URL, JsonResponse),
        ("[b]bold[/b]", URL, StreamHtmlResponse),
        ("<rss version='2.0'><link>a</link></rss>", URL, XmlResponse),
        ("<?xml version='1.0'?><html><p>a</html>", URL, StreamHtmlResponse),
    ],
)
def test_without_a_type_it_is_html_unless_it_is_xml_or_json(body, url, cls):
    assert isinstance(make_response(body, url=url), cls)


def test_a_saved_file_is_read_as_its_name_says(tmp_path):
    (packed := tmp_path / "offers.XML.gz").write_bytes(gzip.compress(b"<a><B>1</B></a>"))
    assert make_response(packed, url=URL).xpath("//B/text()").get() == "1"
    assert make_response(packed, url=f"{URL}.xml.gz").body == packed.read_bytes()
    assert make_response(packed, url=URL, headers={"Content-Encoding": "gzip"}).xpath("//B")


@pytest.mark.parametrize("url", [f"{URL}/package.json", f"{URL}/pom.xml"])
def test_a_pages_content_and_name_count_for_more_than_its_url(tmp_path, url):
    (saved := tmp_path / "page.html").write_text("<p>a")
    for body in (saved, "<!DOCTYPE html><p>a"):
        assert make_response(body, url=url).css("p::inner-text").get() == "a"


@pytest.mark.parametrize("coding", ["br", "gzip"])
def test_a_page_that_was_saved_decompressed_is_not_decompressed_again(tmp_path, coding):
    (saved := tmp_path / "page.html").write_text("\n<p>a", encoding="utf-8-sig")
    for body in (saved, b"\n<p>a", "\n<p>a"):
        assert make_response(body, url=URL, headers={"Content-Encoding": coding}).text == "\n<p>a"


def test_xml_can_be_queried_and_the_limits_hold():
    feed = make_response("<a><B>1</B></a>", url=URL, headers={"Content-Type": "text/xml"})
    assert feed.extract(Query({"b": every("B::text")})) == {"b": ["1"]}
    with pytest.raises(TooDeep):
        make_response("<b>" * 9, url=URL, settings={"STREAMHTML_MAX_DEPTH": 5}).css("b")


@crawling
async def test_a_callback_for_streams_can_be_tested():
    response = make_response(table(3), url=URL, settings=STREAMING, meta=STREAM)
    assert [each async for each in response.aiter_rows(OFFERS, "offers")] == offers(3)


SUITE = """
from unittest.mock import MagicMock, Mock
import pytest
from scrapy import Request
from scrapy.http import HtmlResponse, JsonResponse, TextResponse, XmlResponse
from scrapy_streamhtml.testing import make_response
from streamhtml import Query, first
from conftest import EARLY

PAGE = b'<meta property=og:title content=Tea><table><td>a <i>b</i><u>c</u></table>'

def test_what_is_made_before_collection():
    assert EARLY.css("p::inner-text").get() == "a b"

def test_a_response_of_the_tests_own():
    response = HtmlResponse("https://shop.example/", body=PAGE)
    response.css("u").drop()
    assert response.css("tbody td::inner-text").get() == "a b"
    assert response.extract(Query({"a": first("tbody td", text=True)})) == {"a": "a b"}
    assert response.structured_data()["opengraph"]
    with pytest.raises(AttributeError, match="not tied to any request"):
        response.meta

def test_each_kind_of_response_has_what_it_would_in_a_crawl():
    url, query = "https://shop.example/", Query({"a": first("i::text")})
    page = TextResponse(url, body=PAGE)
    assert (page.tree, page.extract(query)) == ("html5", {"a": "b"})
    xml = b"<rss><I>a</I><i>b</i></rss>"
    for feed in (XmlResponse(url, body=xml), make_response(xml, url=url)):
        assert feed.extract(query) == {"a": "b"} and not hasattr(feed, "article")
    left_alone = HtmlResponse(url, body=PAGE, request=Request(url, meta={"streamhtml": False}))
    assert not hasattr(left_alone, "extract") and not hasattr(JsonResponse(url), "extract")

def test_a_request_may_be_a_mock():
    for request in (Mock(), MagicMock(spec=Request), object()):
        response = HtmlResponse("https://shop.example/", body=PAGE, request=request)
        assert (response.css("i::inner-text").get(), response.tree) == ("b", "html5")

def test_the_projects_settings_are_the_default():
    assert make_response(PAGE, url="https://shop.example/").tree == "html5"
"""


def test_an_existing_suite_runs_on_the_engine_under_the_projects_settings(tmp_path):
    (tmp_path / "scrapy.cfg").write_text("[settings]\ndefault = shop_settings")
    (tmp_path / "shop_settings.py").write_text("STREAMHTML_TREE = 'html5'")
    (tmp_path / "conftest.py").write_text("import parsel\nEARLY = parsel.Selector('<p>a <b>b')")
    (tmp_path / "test_shop.py").write_text(SUITE)
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("SCRAPY", "PYTEST"))}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "scrapy_streamhtml.testing"],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(PROJECT), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
        capture_output=True,
        text=True,
    )
    assert "5 passed" in done.stdout, done.stdout + done.stderr


def test_importing_it_changes_nothing():
    assert not hasattr(HtmlResponse(URL), "extract")
