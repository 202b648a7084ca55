import pytest

from corpus.awkward import SHAPES
from streamhtml import BudgetExceeded, Limits, Query, every, first, parse
from streamhtml.errors import ResultTooLarge
from tests.support.fields import on_each_lane

TREES = ["lxml", "html5"]
METHODS = ["inner_text", "markdown", "table", "records"]
FORMATS = ["inner-text", "markdown"]
TABLE = "<table><tr><th>a" + "<tr><td>0123456789" * 100


@pytest.mark.parametrize("method", METHODS)
def test_a_method_respects_max_result(method):
    def read(max_result):
        return getattr(parse(TABLE, limits=Limits(max_result=max_result)).root, method)()

    assert read(10_000)
    with pytest.raises(ResultTooLarge):
        read(1000)


@on_each_lane
@pytest.mark.parametrize("name", FORMATS)
def test_the_results_of_a_query_count_together(name, query_on_lane):
    def read(max_result):
        query = query_on_lane({"it": every(f"td::{name}")}, limits=Limits(max_result=max_result))
        return query.extract(TABLE)["it"]

    assert read(1500) == ["0123456789"] * 100
    with pytest.raises(ResultTooLarge):
        read(900)


@pytest.mark.parametrize("method", ["table", "records"])
def test_spans_that_would_fill_the_memory_are_refused(method):
    page = "<table><tr>" + "<td colspan=1000 rowspan=65534>a" * 1000 + "<tr>" * 1000
    with pytest.raises(ResultTooLarge):
        getattr(parse(page, limits=Limits(max_result=10**8)).root, method)()


@on_each_lane
@pytest.mark.parametrize("name", FORMATS)
def test_the_budget_ends_the_reading_of_nested_matches(name, query_on_lane):
    query = query_on_lane({"it": every(f"div::{name}")}, limits=Limits(budget=0.05))
    with pytest.raises(BudgetExceeded):
        query.extract("<div>" * 50_000)


@on_each_lane
def test_nested_matches_are_refused_even_without_a_budget(query_on_lane):
    with pytest.raises(ResultTooLarge):
        query_on_lane({"it": every("b::inner-text")}).extract("<b>" * 1000 + f"<br {'a' * 10**7}>")


@on_each_lane
def test_the_first_of_many_nested_matches_is_read_alone(query_on_lane):
    query = query_on_lane({"it": first("div::markdown")})
    assert query.extract("<div>" * 100_000 + "x")["it"] == "x"


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize("tags", ["<div>", "<b><sup>", "<blockquote>", "<table><tr><td>", "<svg>"])
def test_depth_needs_no_recursion(tags, tree):
    document = parse(f"<table><tr><td>{tags * 100_000}<text>x", tree=tree)
    assert document.inner_text() == "x"
    assert document.markdown().count("x") == 1
    assert document.root.table() == [["x"]]


@pytest.mark.parametrize("shape", SHAPES)
def test_awkward_pages_read_alike_in_the_stream_and_on_the_dom(shape):
    page = SHAPES[shape](200_000)
    query = Query({name: first(f"html::{name}") for name in FORMATS})
    document = parse(page, tree="lxml")
    assert query.extract(page) == {
        "inner-text": document.inner_text(),
        "markdown": document.markdown(),
    }
