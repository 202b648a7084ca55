"""Real pages, real spiders' calls and public suites give what stock Scrapy gives."""

import json

import pytest

from benchmarks.traces import replay
from streamhtml import Query, first
from tests.support import shared
from tests.support.oracle import needs_libxml2_2_14, outcome, responses

pytestmark = needs_libxml2_2_14


def assert_same_content(body, **kwargs):
    stock, ours, stats = responses(body, **kwargs)
    assert ours.selector.get() == stock.selector.get(), body[:200]
    # Before 1.12, parsel takes a page such as "12" for JSON.
    assert ours.selector.type == stock.selector.type
    for query in ("//text()", "//@*") if stock.selector.type == "html" else ():
        assert ours.xpath(query).getall() == stock.xpath(query).getall(), (query, body[:200])
    assert not stats


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
def test_real_pages(path):
    assert_same_content(shared.unzip(path), encoding="utf-8")


@shared.needs("html5lib-tests")
def test_html5lib_inputs():
    inputs = shared.html5lib_inputs()
    assert len(inputs) > 8500
    for text in inputs:
        if text.startswith("<test attribute" + "-" * 100):
            # lxml cuts the name to 100 bytes, a loss that is not reproduced.
            assert text in responses(text)[1].selector.get()
        else:
            assert_same_content(text.encode("utf-8", "surrogatepass"), encoding="utf-8")


@pytest.mark.parametrize("path", shared.files("traces/*/*.json.gz"))
def test_traces(path):
    trace = json.loads(shared.unzip(path))
    body = shared.unzip(path.with_name(path.name.replace(".json", ".html")))
    stock, ours, stats = responses(body, url=trace["url"], encoding=trace["encoding"])
    assert replay(ours, trace["calls"], read_all=True) == replay(
        stock, trace["calls"], read_all=True
    )
    assert not stats


@shared.needs("reports.jsonl")
@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_reports(tree):
    reports = [report for report in shared.reports() if report["tree"] in (tree, "both")]
    assert reports
    for report in reports:
        body = report["body"].encode(report["body_encoding"])
        stock, ours, stats = responses(body, headers={"Content-Type": report["content_type"]})
        kind, query, expected = report["kind"], report["query"], report["expected"]
        # Older libraries guess some encodings wrongly, and take a JSON body for JSON.
        is_misread = "charset" not in report["content_type"] and stock.text != report["body"]
        if is_misread or (tree == "lxml" and stock.selector.type == "json"):
            expected = outcome(getattr(stock.replace(), kind), query)
        assert outcome(getattr(ours.replace(tree=tree), kind), query) == expected
        assert not stats


TEXT = "<title>Čaj – 日本 €</title>\r\n<p class=é>a\0b</p>"


@pytest.mark.parametrize(
    ("body", "kwargs"),
    [
        (b"", {}),
        (b"\xef\xbb\xbf", {}),
        (b"\xef\xbb\xbf" * 2 + b" <p>a", {}),
        (TEXT.encode("utf-8-sig"), {"headers": {"Content-Type": "text/html; charset=koi8-r"}}),
        (TEXT.encode("utf-8-sig"), {"encoding": "cp1252"}),
        (TEXT.encode("utf-16"), {}),
        (TEXT.encode("utf-16"), {"encoding": "utf-8"}),
        (TEXT.encode("gb18030"), {"headers": {"Content-Type": "text/html; charset=gbk"}}),
        (TEXT.encode(), {"headers": {"Content-Type": "text/html; charset=latin-1"}}),
        (TEXT.encode(), {"encoding": "cp437"}),
        (TEXT.encode()[:-20], {}),
        (b"<p>\x81\xe9", {}),
        (b"<meta charset=shift_jis><p>" + "日本".encode("cp932"), {}),
        (b'{"a": "<b>c</b>"}', {}),
        (b'<?xml version="1.0" encoding="latin1"?><a><B/>\xe9</a>', {}),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), {}),
    ],
)
def test_encodings_are_scrapys(body, kwargs):
    assert_same_content(body, **kwargs)


def test_a_page_whose_encoding_scrapy_cannot_guess_has_scrapys_base_url_and_fields():
    """Before 2.19, it reads such a page as ASCII, though that label means cp1252."""
    stock, ours, _ = responses(b"<base href='/\xe9/'><p>\x81\xe9")
    assert ours.urljoin("a") == stock.urljoin("a")
    assert ours.extract(Query({"text": first("p::text")})) == {"text": stock.css("p::text").get()}
