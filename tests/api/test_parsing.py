import codecs
import random
import tracemalloc

import pytest

import streamhtml
from streamhtml import Limits, Parser, parse, parse_fragment
from tests.support.sanitizer import trials
from tests.support.soup import soup, split

both_trees = pytest.mark.parametrize("tree", ["html5", "lxml"])


@both_trees
@pytest.mark.parametrize(
    ("page", "encoding"),
    [
        ("<p>Чай", None),
        ("\ufeff<p>Чай", None),
        ("<p>Чай".encode(), None),
        (bytearray("<p>Чай".encode()), None),
        ("<p>Чай".encode("cp1251"), "windows-1251"),
        ("<meta charset=koi8-r><p>Чай".encode("koi8-r"), None),
        ("<meta charset=koi8-r><p>Чай".encode("cp1251"), "cp1251"),
        ("<meta charset=koi8-r><p>Чай".encode("utf-16"), "cp1251"),
        (codecs.BOM_UTF8 + "<p>Чай".encode(), "cp1251"),
    ],
)
def test_a_byte_order_mark_comes_first_then_the_option_then_the_page(tree, page, encoding):
    assert parse(page, tree=tree, encoding=encoding).text == "Чай"


@both_trees
def test_lone_surrogates_survive(tree):
    assert parse("<p>\ud800", tree=tree).text == "\ud800"


def test_changing_a_buffer_does_not_change_its_document():
    page = bytearray(b"<p>kept")
    document = parse(page)
    page.clear()
    assert document.text == "kept"


def test_the_trees_differ():
    page = "<table><td>1"
    assert "<table><tbody><tr><td>" in parse(page).html
    assert "<table><td>" in parse(page, tree="lxml").html


def test_scripting_makes_noscript_raw_text_when_parsing_and_when_writing():
    page = "<p><noscript><b>&lt;</b></noscript>"
    for scripting, text in [(False, "<"), (True, "<b>&lt;</b>")]:
        document = parse(page, scripting=scripting)
        assert document.text == text
        assert page in document.html


@both_trees
@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-16", "shift_jis"])
def test_a_parser_builds_what_parse_does_however_the_page_is_split(tree, encoding):
    rng = random.Random(encoding)
    for _ in trials(200):
        page = soup(rng).encode(encoding, "replace") if encoding else soup(rng)
        parser = Parser(tree=tree, profile="diagnostic")
        for chunk in split(rng, page):
            parser.feed(chunk)
        streamed, whole = parser.close(), parse(page, tree=tree, profile="diagnostic")
        assert (streamed.html, streamed.errors) == (whole.html, whole.errors)


def test_a_parser_takes_nothing_after_close():
    parser = Parser()
    assert parser.close() is parser.close()
    with pytest.raises(ValueError, match="is closed"):
        parser.feed("<p>")


def test_a_parser_refuses_a_chunk_of_the_other_type_and_goes_on():
    parser = Parser()
    parser.feed("a")
    with pytest.raises(TypeError, match="all str or all bytes"):
        parser.feed(b"b")
    assert parser.close().text == "a"


def test_a_parser_refuses_too_much_input_as_it_comes():
    parser = Parser(limits=Limits(max_input=4))
    parser.feed("éé")
    with pytest.raises(streamhtml.InputTooLarge):
        parser.feed("a")
    with pytest.raises(ValueError, match="earlier error"):
        parser.close()


def test_a_parser_neither_encodes_nor_keeps_what_it_refuses():
    parser, chunk = Parser(limits=Limits(max_input=3_000_000)), "é" * 2_000_000
    tracemalloc.start()
    try:
        parser.feed(chunk[:1_000_000])
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.reset_peak()
        with pytest.raises(streamhtml.InputTooLarge):
            parser.feed(chunk)
        left, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert peak < held + 100_000
    assert left < 100_000


@both_trees
@pytest.mark.parametrize(
    ("limit", "error"),
    [
        ({"max_nodes": 10}, streamhtml.TooManyNodes),
        ({"max_depth": 10}, streamhtml.TooDeep),
        ({"max_token": 10}, streamhtml.TokenTooLarge),
        ({"budget": 1e-9}, streamhtml.BudgetExceeded),
    ],
)
def test_a_parser_meets_the_other_limits_when_it_is_closed(tree, limit, error):
    parser = Parser(tree=tree, limits=Limits(**limit))
    parser.feed("<div class=long>a" * 50_000)
    with pytest.raises(error):
        parser.close()
    with pytest.raises(ValueError, match="earlier error"):
        parser.close()


@pytest.mark.parametrize(
    ("markup", "options", "expected"),
    [
        ("<td>a", {"context": "tr"}, "<td>a</td>"),
        ("<td>a", {"context": "TABLE"}, "<tbody><tr><td>a</td></tr></tbody>"),
        ("<td>a", {}, "a"),
        ("<b></textarea>", {"context": "textarea"}, "&lt;b&gt;&lt;/textarea&gt;"),
        ("<clippath/>a", {"context": "g", "namespace": "svg"}, "<clipPath></clipPath>a"),
        ("<p>a", {"context": "my-card"}, "<p>a</p>"),
    ],
)
def test_a_fragment_is_read_as_inside_its_context(markup, options, expected):
    root = parse_fragment(markup, **options).root
    assert (root.kind, root.html) == ("fragment", expected)


@pytest.mark.parametrize(
    ("limit", "enough", "error"),
    [
        ("max_input", 24, streamhtml.InputTooLarge),
        ("max_token", 14, streamhtml.TokenTooLarge),
        ("max_depth", 4, streamhtml.TooDeep),
        ("max_nodes", 4, streamhtml.TooManyNodes),
    ],
)
def test_each_limit_allows_exactly_its_value(limit, enough, error):
    markup = "<p class=long><b><i>xyz!"
    assert parse_fragment(markup, limits=Limits(**{limit: enough})).text == "xyz!"
    with pytest.raises(error):
        parse_fragment(markup, limits=Limits(**{limit: enough - 1}))


@both_trees
def test_the_budget_ends_a_parse(tree):
    with pytest.raises(streamhtml.BudgetExceeded):
        parse("<p>x" * 100_000, tree=tree, limits=Limits(budget=1e-6))


@both_trees
def test_the_minimal_profile_has_no_comments_or_instructions(tree):
    document = parse("<p>a<!--b-->c<?d e?>f</p></body><!--g-->", tree=tree, profile="minimal")
    leaves = [node for node in document.root.descendants if node.kind != "element"]
    assert [(node.kind, node.text) for node in leaves] == [("text", "acf")]


def test_asking_for_what_a_profile_lacks_names_the_one_that_has_it():
    with pytest.raises(streamhtml.NotInProfile, match="profile='source_mapped'"):
        _ = parse("").root.position
    with pytest.raises(streamhtml.NotInProfile, match="profile='diagnostic'"):
        _ = parse("", profile="source_mapped").errors


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: parse(None), TypeError, "str or bytes"),
        (lambda: parse("", tree="html"), ValueError, "'lxml', 'html5' or 'xml'"),
        (lambda: parse("", profile="full"), ValueError, "navigable"),
        (lambda: parse(b"", encoding="klingon"), LookupError, "klingon"),
        (lambda: Parser(tree="html"), ValueError, "'lxml', 'html5' or 'xml'"),
        (lambda: Parser(limits=5), TypeError, "Limits"),
        (lambda: parse_fragment("", context="<tr>"), ValueError, "name of an element"),
        (lambda: parse_fragment("", context=None), TypeError, "name of an element"),
        (lambda: parse_fragment("", namespace="xml"), ValueError, "'svg'"),
    ],
)
def test_a_wrong_option_is_named(call, error, message):
    with pytest.raises(error, match=message):
        call()
