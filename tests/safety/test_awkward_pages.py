"""Outcomes only: benchmarks/awkward.py has the times. Quadratic work would take hours here."""

import pytest

from corpus.awkward import SHAPES, SWALLOWS_MARKER, XML_SHAPES
from streamhtml import BudgetExceeded, Limits, Query, count, every, first, parse
from tests.support import memory
from tests.support.effort import LONG, QUICK
from tests.support.fields import on_each_lane
from tests.support.oracle import needs_libxml2_2_14, responses
from tests.support.sanitizer import SANITIZED, slow_when_sanitized

awkward = pytest.importorskip("benchmarks.awkward", reason="needs the resource module")

SIZE = 100_000 if QUICK or SANITIZED else 1_000_000 if LONG else 400_000


@pytest.mark.parametrize("size", awkward.SIZES if LONG else [SIZE])
@pytest.mark.parametrize("shape", SHAPES)
def test_every_lane_reads_to_the_end(shape, size):
    page = SHAPES[shape](size)
    for lane in awkward.LANES:
        with memory.at_most(awkward.MEMORY_CAP):
            is_right = awkward.outcome(lane, page) == awkward.right_outcome(shape, lane, page)
        assert is_right, lane


@pytest.mark.parametrize("shape", XML_SHAPES)
def test_every_lane_reads_xml_to_the_end(shape):
    page = XML_SHAPES[shape](SIZE)
    for lane in awkward.XML_LANES:
        with memory.at_most(awkward.MEMORY_CAP):
            assert awkward.outcome(lane, page) == ["/marker"], lane


FIELDS = {
    "all": count("*"),
    "nested": count("div div div a"),
    "pairs": count(xpath="//*//*"),
    "holders": count(":has(a)"),
    "from the end": count(":nth-last-child(2)"),
    "later": count("* ~ *"),
    "empty": count(":empty"),
    "ending": count(":contains(end)"),
    "starting": count(xpath="//*[starts-with(., 'x')]"),
    "outermost": first("body :has(a)"),
    "last": first("body :last-child", text=True),
    "none": every(":has(nav)"),
}


@needs_libxml2_2_14
@pytest.mark.parametrize("shape", SHAPES)
def test_a_small_one_gives_what_scrapy_gives(shape):
    stock, ours, _ = responses(SHAPES[shape](3000))
    assert ours.selector.get() == stock.selector.get()


@pytest.mark.parametrize("shape", SHAPES)
@slow_when_sanitized
def test_the_stream_and_the_tree_answer_alike(shape):
    page = SHAPES[shape](SIZE)
    streamed, on_dom = Query(FIELDS), Query({**FIELDS, "up": count(xpath="..")})
    assert streamed.streamable
    with memory.at_most(awkward.MEMORY_CAP):
        found, expected = streamed.extract(page), on_dom.extract(page)
    assert [name for name in FIELDS if found[name] != expected[name]] == []
    assert (found["holders"] == 0) == (shape in SWALLOWS_MARKER)


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_a_tree_100_000_deep_is_written_out(tree):
    body = parse("<div>" * 100_000 + "x", tree=tree).css("body")[0]
    assert body.inner_html == "<div>" * 100_000 + "x" + "</div>" * 100_000
    assert body.text == "x"


@on_each_lane
def test_the_budget_ends_an_output_that_is_quadratic(query_on_lane):
    query = query_on_lane({"it": every("div")}, limits=Limits(budget=0.1, max_result=2**50))
    with pytest.raises(BudgetExceeded):
        query.extract(SHAPES["deep_divs"](1_000_000))
