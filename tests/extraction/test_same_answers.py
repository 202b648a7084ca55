"""Stream = DOM = parsel."""

import json
import random

import parsel
import pytest
from w3lib.encoding import http_content_type_encoding

from benchmarks.pages import TWELVE_FIELDS
from scrapy_streamhtml._document.lxml.fields import find_with_selectors
from streamhtml import Query, count, every, first
from streamhtml.extraction._results import build_result
from streamhtml.extraction.query import result_of
from tests.support import queries, shared
from tests.support.fields import field, in_chunks
from tests.support.oracle import needs_libxml2_2_14, responses
from tests.support.sanitizer import slow_when_sanitized, trials
from tests.support.soup import soup, split

pytestmark = needs_libxml2_2_14


def assert_all_lanes_agree(rng, query, page):
    expected = result_of(
        query, find_with_selectors(query, responses(page, encoding="utf-8")[0].selector)
    )
    start = 3 if page.startswith(b"\xef\xbb\xbf") else 0
    on_dom = build_result(query._fields, query._read_as_tree(page, start, from_str=False))
    for found in (
        on_dom,
        query.extract(page, encoding="utf-8"),
        in_chunks(query, split(rng, page)),
    ):
        for name in expected:
            assert found[name] == expected[name], (query.fields[name], page)
    return expected


@pytest.mark.parametrize("seed", range(5))
def test_generated_queries_on_generated_pages(seed):
    rng = random.Random(seed)
    for _ in trials(60):
        query = Query({str(n): field(rng) for n in range(rng.randint(1, 4))})
        assert query.streamable
        for _ in range(5):
            assert_all_lanes_agree(rng, query, queries.page(rng, 60).encode())


WAITING = {
    "markup": every(":nth-last-child(2)"),
    "text": every("body :has(~ p)", text=True),
    "first": first("body :last-child"),
}


@pytest.mark.parametrize("seed", range(3))
def test_long_values_that_wait_for_their_turn(seed):
    rng = random.Random(seed)
    for _ in trials(60):
        query = Query({str(n): field(rng) for n in range(3)} | WAITING)
        page = queries.page(rng, 60).replace("1e2", "long " * 250).replace("A", "wide" * 300)
        assert_all_lanes_agree(rng, query, page.encode())


EVERYTHING = Query(
    {
        "markup": every(xpath="//*"),
        "texts": every(xpath="//text()"),
        "comments": every(xpath="/html//comment()"),
        "links": every("::attr(href)"),
        "checked": every("[checked=checked]::attr(checked)"),
        "words": every("p", text=True),
    }
)


@pytest.mark.parametrize("seed", range(4))
def test_tag_soup_however_it_is_split(seed):
    rng = random.Random(seed)
    strays = [b"", b"", b"\xc3", b"\xc3\0\xa9", b"\xe2\x80", b"\xef\xbb\xbf", b"\xc2", b" \0 "]
    for _ in trials(1000):
        page = rng.choice(strays) + soup(rng, 12).encode() + rng.choice(strays)
        assert_all_lanes_agree(rng, EVERYTHING, page)


@pytest.mark.parametrize("seed", range(3))
def test_once_done_no_later_byte_changes_the_result(seed):
    rng = random.Random(seed)
    stops = 0
    for _ in range(1000):
        query = Query({"it": field(rng)})
        page = queries.page(rng, 60).encode()
        session = query.session(encoding="utf-8")
        length = 0
        while length < len(page) and not session.done:
            session.feed(page[length : length + 1])
            length += 1
        if session.done:
            stops += 1
            other = (page[:length] + queries.page(rng).encode()).decode(errors="replace")
            expected = result_of(
                query, find_with_selectors(query, parsel.Selector(other, type="html"))
            )
            assert session.close() == query.extract(page) == expected, (query, page)
            if stops == 35:
                return
    pytest.fail(f"only {stops} of the queries were done before their page ended")


TWELVE = Query({name: every(css) for name, css in TWELVE_FIELDS.items()})


@pytest.mark.parametrize("path", shared.files("pages/*.html.gz"))
@slow_when_sanitized
def test_real_pages(path):
    page = shared.unzip(path)
    query = Query({**TWELVE.fields, "root": first(":root"), "last": count("li:last-child:has(a)")})
    assert query.streamable
    expected = result_of(
        query, find_with_selectors(query, responses(page, encoding="utf-8")[0].selector)
    )
    assert query.extract(page, encoding="utf-8") == expected
    assert in_chunks(query, (page[i : i + 997] for i in range(0, len(page), 997))) == expected


@shared.needs("workloads.json")
def test_the_workloads_are_the_benchmarks_and_stream():
    workloads = json.loads((shared.DATA / "workloads.json").read_text())
    assert workloads["twelve_fields"] == TWELVE_FIELDS
    selectors = [workloads["links"], workloads["rewrite"]["selector"], *TWELVE_FIELDS.values()]
    assert Query({css: every(css) for css in selectors}).streamable


@shared.needs("traces")
@slow_when_sanitized
def test_the_traces_root_queries_agree_and_nearly_all_stream():
    streams = {}
    for path in shared.DATA.glob("traces/*/*.json.gz"):
        trace = json.loads(shared.unzip(path))
        body = shared.unzip(path.with_name(path.name.replace(".json", ".html")))
        stock = responses(body, encoding=trace["encoding"])[0]
        for kind, text in {(c["kind"], c["query"]) for c in trace["calls"] if c["on"] == -1}:
            query = Query({"it": every(**{kind: text})})
            streams[kind, text] = query.streamable
            found = query.extract(body, encoding=trace["encoding"])["it"]
            assert found == getattr(stock, kind)(text).getall(), (path.name, text)
    assert sum(streams.values()) >= 0.98 * len(streams)


@shared.needs("reports.jsonl")
def test_reports():
    for report in shared.reports():
        body = report["body"].encode(report["body_encoding"])
        # Without a header, only the newest libraries find the right encoding.
        encoding = http_content_type_encoding(report["content_type"]) or report["body_encoding"]
        for tree in ["lxml", "html5"] if report["tree"] == "both" else [report["tree"]]:
            query = Query({"it": every(**{report["kind"]: report["query"]})}, tree=tree)
            session = query.session(encoding=encoding)
            for index in range(len(body)):
                session.feed(body[index : index + 1])
            assert session.close() == {"it": report["expected"]}, report["name"]
            assert query.extract(body, encoding=encoding) == session.close()
