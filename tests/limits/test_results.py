"""max_result allows exactly what a call returns, in every lane and however the page is split."""

import random
from functools import partial

import pytest

from streamhtml import (
    Limits,
    Query,
    ResultTooLarge,
    Rewriter,
    Scanner,
    count,
    every,
    first,
    parse,
    rows,
)
from tests.support import fields, memory
from tests.support.fields import in_chunks, on_each_lane
from tests.support.sanitizer import trials
from tests.support.soup import soup, split


def size_of(value):
    """The bytes in which Python stores the characters of a result's strings."""
    if isinstance(value, str):
        widest = max(map(ord, value), default=0)
        return len(value) * (1 if widest < 2**8 else 2 if widest < 2**16 else 4)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(size_of, value)) if isinstance(value, list) else 0


def assert_needs(needed, read):
    """`read` takes the limits."""
    assert read(Limits(max_result=needed)) == read(None)
    with pytest.raises(ResultTooLarge, match="STREAMHTML_MAX_RESULT") as caught:
        read(Limits(max_result=needed - 1))
    assert caught.value.size > caught.value.limit == needed - 1


def extract(make_query, field, page, limits):
    return make_query({"it": field}, limits=limits).extract(page)


@pytest.mark.parametrize("word", ["tea", "thé", "чай", "🍵!"])
@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(
    "read",
    [
        lambda document: document.html,
        lambda document: document.text,
        lambda document: document.css("p")[0].inner_html,
        lambda document: document.css("b::text"),
        lambda document: document.css("b::attr(id)"),
        lambda document: document.xpath("string(//p)"),
    ],
)
def test_a_document(read, tree, word):
    page = f"<p><b id={word}>{word}</b><b id=1>&amp;</b>"
    needed = size_of(read(parse(page, tree=tree)))
    assert_needs(needed, lambda limits: read(parse(page, tree=tree, limits=limits)))


@on_each_lane
@pytest.mark.parametrize("word", ["tea", "thé", "чай", "🍵!"])
@pytest.mark.parametrize(
    "field",
    [
        every("b"),
        every("b", text=True),
        every("b::text"),
        first("b"),
        rows("b", {"html": first("b"), "ids": every("::attr(id)")}),
    ],
    ids=repr,
)
def test_a_query(query_on_lane, field, word):
    read = partial(extract, query_on_lane, field, f"<b id={word}>{word}  &amp; <b id=1>a <b>b")
    assert_needs(size_of(read(None)), read)


@on_each_lane
def test_very_many_results_count_for_their_objects_too(query_on_lane):
    page = "<i>a</i>" * 10_005
    assert_needs(10_005 + 5 * 128, partial(extract, query_on_lane, every("i::text"), page))
    assert_needs(5 * 128, partial(extract, query_on_lane, rows("i", {"n": count("b")}), page))
    assert_needs(5 * 128, lambda limits: len(parse(page, limits=limits).css("i")))


@on_each_lane
def test_what_is_not_returned_is_not_counted(query_on_lane):
    page = f"<p>{'long ' * 50}</p>" * 99 + "<p>last<b></b></p>"
    wanted = {"n": count("p::text"), "rows": rows("p:has(b)", {"text": first("::text")})}
    result = query_on_lane(wanted, limits=Limits(max_result=300)).extract(page)
    assert (result["n"], result["rows"]) == (100, [{"text": "last"}])


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize("text", [False, True])
def test_overlapping_results_that_are_measured_first(tree, text):
    rng = random.Random(text)
    for _ in trials(10):
        page = f"<x-y>{'many  words ' * 50}" * 100 + soup(rng, 60)
        root = parse(page, tree=tree).css("html")[0]
        query = partial(Query, tree=tree)
        both = {"it": every("*", text=text), "up": count(xpath="..")}

        def read(limits, query=query, both=both, page=page):
            return query(both, limits=limits).extract(page)["it"]

        expected = [
            node.xpath("normalize-space()")[0] if text else node.html for node in root.css("*")
        ]
        assert read(None) == expected
        assert_needs(size_of(expected), read)


@pytest.mark.parametrize("text", ["  a", "\t\n a  b", "a  ", "   ", " \f a \f", "<b>  </b>  a"])
def test_spaces_that_normalizing_removes_are_not_measured(text):
    page = f"<x-y>{'many words ' * 50}" * 100 + f"<i>{text}</i>" * 3
    both = {"it": every("*", text=True), "up": count(xpath="..")}

    def read(limits):
        return Query(both, limits=limits).extract(page)["it"]

    assert_needs(size_of(read(None)), read)


def outcome(read):
    try:
        return read()
    except ResultTooLarge as error:
        return error.size


def items_and_error(query, chunks):
    items = []
    return items, outcome(lambda: items.extend(query.iter_rows("it", chunks, encoding="utf-8")))


def test_chunks_do_not_matter():
    rng = random.Random(0)
    refusals = 0
    for _ in trials(300):
        field = rng.choice([every("*"), rows("*", {"it": fields.field(rng, 1)})])
        query = Query({"it": field}, limits=Limits(max_result=rng.choice([10, 100, 1000])))
        page = soup(rng).encode()
        whole = outcome(partial(query.extract, page, encoding="utf-8"))
        assert outcome(partial(in_chunks, query, split(rng, page))) == whole
        assert items_and_error(query, split(rng, page)) == items_and_error(query, [page])
        refusals += isinstance(whole, int)
    assert refusals


@pytest.mark.parametrize("selector", ["p", "p:not(:last-child)"])
def test_an_iterator_may_be_endless(selector):
    query = Query({"it": rows(selector, {"text": first("::text")})}, limits=Limits(max_result=20))
    assert sum(1 for _ in query.iter_rows("it", "<p>0123456789</p>" * 20_000)) >= 19_999


@pytest.mark.parametrize(("xpath", "item"), [("1 + 1", "2.0"), ("count(//p)", "1.0")])
def test_an_iterator_over_a_computed_field(xpath, item):
    assert list(Query({"it": every(xpath=xpath)}).iter_rows("it", "<p>a")) == [item]


def test_an_iterator_refuses_the_items_that_come_at_once():
    query = Query({"it": every("b", text=True)}, limits=Limits(max_result=5))
    page = b"<b>12345</b><b>12345</b><b>12<b>34</b></b><b>1</b>"
    assert items_and_error(query, [page]) == (["12345", "12345"], 6)


@on_each_lane
@pytest.mark.parametrize(
    "xpath", ["concat(//p, //p, //p)", "re:replace(string(//p), '.', 'g', string(//p))"]
)
def test_a_computed_string(query_on_lane, xpath):
    assert_needs(9, partial(extract, query_on_lane, first(xpath=xpath), "<p>abc"))


@pytest.mark.parametrize(
    "xpath",
    [
        "re:replace(//p, '.', 'g', string(.))",
        "re:replace(//p, '(?=(.*))', 'g', '\\1')",
        "re:match(//p, '(?=(.*))', 'g')",
        "//p[re:replace(., '.', 'g', string(.)) = 'a']",
    ],
)
def test_a_regular_expression_is_refused_before_it_multiplies_the_page(xpath):
    document = parse("<p>" + "a" * 500_000)
    with memory.at_most(100 * 2**20), pytest.raises(ResultTooLarge):
        document.xpath(xpath)


@on_each_lane
def test_the_string_values_of_rows_that_overlap(query_on_lane):
    field = rows("b", {"text": first(xpath="string(.)"), "inner": first("b b", text=True)})
    found = extract(query_on_lane, field, "<b>é&amp;12345678" * 800, None)["it"]
    assert [row["text"] for row in found] == ["é&12345678" * n for n in range(800, 0, -1)]
    assert [row["inner"] for row in found] == [row["text"] for row in found[1:]] + [None]


@on_each_lane
@pytest.mark.parametrize("css", ["b", "::text", "i", "b::attr(id)", "*"])
def test_the_first_match_in_each_of_very_many_rows(query_on_lane, css):
    field = rows("p", {"first": first(css), "inner": rows("b", {"id": first("::attr(id)")})})
    page = "<p>a<b id=1>b<b id=2></b></b><p><i>c</i>"
    few = extract(query_on_lane, field, page, None)["it"]
    assert extract(query_on_lane, field, page * 500, None)["it"] == few * 500


def test_rows_inside_nested_rows_are_counted_before_any_is_read():
    field = rows("b", {"inner": rows("b", {"fails": first(xpath="re:test(., .)")})})
    with pytest.raises(ResultTooLarge):
        Query({"it": field}, tree="html5", limits=Limits(max_result=10**6)).extract("<b>(" * 300)


def test_a_stream_that_only_counts_its_many_results_gives_and_refuses_the_same():
    """The rows without an <i> are gathered too, and refunded."""
    field = rows("p:has(i)", {"cells": rows("b", {"id": first("::attr(id)")}), "n": count("b")})
    page = ("<p>" + "<b id=7></b>" * 100 + "<i></i><p>" + "<b id=8></b>" * 100) * 2000
    row = {"cells": [{"id": "7"}] * 100, "n": 100}
    size = 128 * (2000 * 202 - 10_000)
    roomy, tight = (Query({"it": field}, limits=Limits(max_result=size + n)) for n in (10**6, -1))
    assert roomy.streamable
    session = roomy.session()
    for start in range(0, len(page), 65_536):
        session.feed(page[start : start + 65_536])
    assert session.close() == {"it": [row] * 2000}
    with pytest.raises(ResultTooLarge):
        tight.extract(page)


def test_matches_that_wait_are_bounded():
    query = Query({"it": rows("b", {"all": every("b")})}, limits=Limits(max_result=2**25))
    with memory.at_most(100 * 2**20), pytest.raises(ResultTooLarge):
        query.extract("<b>" * 100_000)


def collected(page, limits):
    scanner = Scanner(limits=limits)
    scanner.on("b", end=lambda b, found: found.append(b.text or b.text), collect_text=True)
    return scanner.scan(page, [])


def test_the_collected_texts_of_nested_elements_count_together():
    assert_needs(6, partial(collected, "<b>12<b>34</b></b>" * 9))


def test_a_rewritten_page():
    def read(limits):
        rewriter = Rewriter(limits=limits).on("b", element=lambda b, _: b.append("12345"))
        return rewriter.rewrite("<b></b><i>")

    assert_needs(15, read)


def test_the_limit_may_be_above_two_gigabytes():
    assert parse("<p>a", limits=Limits(max_result=2**40)).text == "a"
