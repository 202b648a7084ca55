"""Both columns of the tables in docs/trees.md of where the engine departs from lxml."""

import parsel
import pytest

from scrapy_streamhtml import Selector
from streamhtml import Query, every
from tests.support.oracle import needs_libxml2_2_14, outcome

pytestmark = needs_libxml2_2_14

PAGE = "<p><b id=a><u>x</u></b>y<i>z</i>"


@pytest.mark.parametrize(
    ("page", "query", "in_lxml", "here"),
    [
        pytest.param("<b>" * 2047 + "<p>x", "//p/text()", [], ["x"], id="deep"),
        pytest.param(
            f"<{'a' * 101}>", "string-length(name(body/*))", ["100.0"], ["101.0"], id="long"
        ),
        ("<!--a-->", "//comment()", [], ["<!--a-->"]),
        ("<b>1</b><p><b>2</b></p><b>3</b>", "string((//b[2]|//b[last()])[1])", ["1"], ["2"]),
        (PAGE, "id(' a')/@id", [], ["a"]),
        (PAGE, "name(//@id/following::*)", ["i"], ["u"]),
        (PAGE, "/ = 'xyz'", ["0"], ["1"]),
        (PAGE, "//text()[has-class('a')]", AssertionError, []),
        (PAGE, "//@id[has-class('a')]", AssertionError, []),
        ("<p>a\fb", "re:replace(string(//p), 'a', '', 'c')", ValueError, ["c\fb"]),
        (PAGE, "1/.", ["1.0"], ValueError),
        pytest.param(PAGE, "p" + "[b" * 300 + "]" * 300, [], ValueError, id="nested"),
    ],
)
def test_queries(page, query, in_lxml, here):
    assert outcome(parsel.Selector(page).xpath, query) == in_lxml
    assert outcome(Selector(page).xpath, query) == here


@pytest.mark.parametrize("name", ["{{x}}", "a\x01"])
def test_attrib_with_a_name_that_lxml_refuses(name):
    with pytest.raises((ValueError, KeyError)):
        _ = parsel.Selector(f"<p {name}>").css("p").attrib
    assert Selector(f"<p {name}>").css("p").attrib == {name: ""}


@pytest.mark.parametrize("query", ["//nope[foo()]", "//nope[$x]", "//nope[x:y]"])
def test_only_a_query_raises_for_a_mistake_that_is_never_evaluated(query):
    assert Selector(PAGE).xpath(query) == parsel.Selector(PAGE).xpath(query) == []
    with pytest.raises(ValueError, match="invalid selector"):
        Query({"it": every(xpath=query)}, tree="lxml")


@pytest.mark.parametrize(
    ("query", "in_lxml", "here"),
    [
        (".//text()", ["x"], ["x"]),
        ("//p/text()", ["y"], ["y"]),
        ("following-sibling::text()", ["y"], []),
        ("following::text()", ["y"], []),
        ("name(../*)", ["html"], [""]),
        ("id('a')/@id", ["a"], []),
    ],
)
def test_queries_from_a_dropped_element(query, in_lxml, here):
    for selector, expected in ((parsel.Selector(PAGE), in_lxml), (Selector(PAGE), here)):
        bold = selector.css("b")
        bold.drop()
        assert bold.xpath(query).getall() == expected
