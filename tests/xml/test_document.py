"""The xml tree as a Document, and its limits."""

import pytest

from streamhtml import (
    BudgetExceeded,
    InputTooLarge,
    Limits,
    Parser,
    Query,
    ResultTooLarge,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
    count,
    every,
    parse,
)
from tests.support.fields import in_chunks, on_each_lane

PAGE = (
    "<?xml version='1.0'?>\n<?p a?><!--b--><Shop>\x0b\n <g:Item Id='1'/><![CDATA[<]]>\ud800</Shop>"
)


def test_nodes():
    document = parse(PAGE, tree="xml")
    item = document.css_first("g|Item")
    assert (item.name, item.namespace, item.attrs) == ("g:Item", None, {"Id": "1"})
    assert document.html == '<?p a?><!--b--><Shop>\n <g:Item Id="1"/>&lt;\ud800</Shop>'


def test_profiles():
    assert [node.name for node in parse(PAGE, tree="xml", profile="minimal").root.children] == [
        "Shop"
    ]
    item = parse(PAGE, tree="xml", profile="source_mapped").css_first("g|Item")
    assert (item.position.offset, item.position.line) == (PAGE.index("<g:"), 3)
    assert item.attribute_positions["Id"].offset == PAGE.index("Id")
    with pytest.raises(ValueError, match="cannot read XML"):
        Parser(tree="xml", profile="diagnostic")


def test_a_parser_takes_chunks():
    parser = Parser(tree="xml")
    for byte in "<?xml version='1.0' encoding='koi8-r'?><Чай/>".encode("koi8-r"):
        parser.feed(bytes([byte]))
    assert parser.close().html == "<Чай/>"


@pytest.mark.parametrize(
    "method",
    "inner_text markdown table records structured_data schema_objects script_data article".split(),
)
def test_the_readers_of_html_refuse_it(method):
    arguments = ["Product"] if method in ("schema_objects", "script_data") else []
    document = parse("<table><tr><td>a</td></tr></table>", tree="xml")
    for owner in (document, document.root, document.css_first("table")):
        if hasattr(owner, method):
            with pytest.raises(ValueError, match="reads only HTML, and the document is XML"):
                getattr(owner, method)(*arguments)


@on_each_lane
@pytest.mark.parametrize(
    ("limits", "inside", "error"),
    [
        (Limits(max_depth=9), "<a>" * 9, TooDeep),
        (Limits(max_token=99), f"<a b='{'c' * 99}'/>", TokenTooLarge),
        (Limits(max_token=99), f"<a b='{'c' * 99}", TokenTooLarge),
        (Limits(max_token=99), f"<!--{'c' * 99}", TokenTooLarge),
        (Limits(max_token=99), f"<?p {'c' * 99}", TokenTooLarge),
        (Limits(max_result=999), "<b>words" * 99, ResultTooLarge),
        (Limits(budget=1e-6), "<a/>" * 200_000, BudgetExceeded),
    ],
    ids=lambda value: str(value)[:12],
)
def test_limits_apply(query_on_lane, limits, inside, error):
    query = query_on_lane({"all": count("*"), "markup": every("b")}, limits=limits)
    page = f"<rss>{inside}</rss>"
    with pytest.raises(error):
        query.extract(page)
    with pytest.raises(error):
        in_chunks(query, (page[start : start + 50] for start in range(0, len(page), 50)))


@pytest.mark.parametrize(
    ("limits", "error"),
    [(Limits(max_input=99), InputTooLarge), (Limits(max_nodes=9), TooManyNodes)],
)
def test_a_trees_size_is_limited_and_a_streams_is_not(limits, error):
    page = f"<rss>{'<a/>' * 99}</rss>"
    with pytest.raises(error):
        parse(page, tree="xml", limits=limits)
    assert Query({"all": count("a")}, limits=limits).extract(page) == {"all": 99}


def test_text_and_cdata_that_no_field_wants_are_not_held():
    page = f"<rss>{'a' * 999}<![CDATA[{'b' * 999}]]><c/></rss>"
    assert in_chunks(Query({"it": count("c")}, limits=Limits(max_token=20)), page) == {"it": 1}
