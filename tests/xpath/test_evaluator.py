from contextlib import suppress
from enum import Enum

import pytest
from parsel.csstranslator import css2xpath

from scrapy_streamhtml import Selector, StreamHtmlResponse
from streamhtml import BudgetExceeded, Limits, Query, first
from tests.support.oracle import needs_libxml2_2_14, outcome, responses
from tests.support.sanitizer import slow_when_sanitized

PAGE = (
    '<!DOCTYPE html><!--t--><p id=a class="x y" xml:lang=en>1<b name=n>2</b><!--c-->3</p>'
    "<a name=k id=z \ufffd=u>é</a><div>4</div><og:title>T</og:title>"
)

CORNERS = r"""
    / ; // ; p/ ; .[1] ; - - 1 ; --"1" ; 1e ; 1.e1 ; 1..2 ; 1 2 ; $a ; $a:b ; $ a ; a:b ; re:*
    //nope/x:a ; //nope[x:a] ; //nope[$v] ; false() and foo() ; x:foo() ; count() ; count(1) ; 1|2
    "a"/b ; (1)[1] ; position() ; last() ; child :: body ; //@ id ; foo::a ; text(1) ; //text ()
    processing-instruction("a") ; //p[] ; 1 div1 ; 1or 0 ; div div div ; * * * ; //*:p ; 1<2<3 ; "a
    or(1) ; mod(1,2) ; //é ; //-a ; namespace::* ; namespace::xml/.. ; name(namespace::*) ; /and
    string(namespace::*) ; count(//namespace::*) ; //@id/self::* ; //@id/ancestor-or-self::node()
    //@id/descendant-or-self::node() ; //@name/preceding::node() ; //p/attribute::node() ; /node()
    id("a k z") ; id(//@id) ; id("z a")[1] ; (id("z a"))[1] ; //p[lang("en")] ; //@xml:lang ; sum(1)
    round(-0.2) ; round(-2.5) ; round(0.49999999999999994) ; number("-") ; number("1e+") ; 5 mod 0
    substring("12345",0 div 0) ; substring("12345",-1 div 0,1 div 0) ; substring("é23",2,1e10)
    translate("abé","aéa","XY") ; string(1e15) ; string(2147483647) ; string(-1 div 0) ; 0e400
    //*[has-class()] ; //*[has-class(1)] ; //*[has-class("x y")] ; //*[has-class("y", "x")]
    re:test(1,"1.0") ; re:test(true(),"True") ; re:test(/,"1") ; re:test("a") ; re:test("a","(")
    re:match("ab","(a)(x)?")/text() ; re:match("ab","a")/.. ; re:match("abab","(a)(b)","g")
    re:match(//p,"(\d)(\d)")[3] ; count(re:match("ab","(a)")|//p) ; re:match("ab","(a)")[//p]
    //*[re:match(.,"\d")="4"] ; re:replace("aA","a","gi","-") ; re:foo() ; set:leading(//*,//zz)
    set:trailing(//*,//b|//a) ; set:intersection(1,2) ; //*[name()="og:title"] ; //og:title ; //P
    ///b ; ////b ; /////b ; / /html ; / //b ; (//p)///b ; //p///b ; round(4852502607956301)
    //@*[name()="�"] ; //@*[name()="xml:lang"] ; //p[1.5] ; //p[0 div 0] ; count(/*/..) ; / * 2
    translate("abéab","aba","XYZ") ; translate(/,"","") ; translate("ab","ab","X") ; contains(.,"")
    string( ; concat(1, 2, ; string(1
"""


@needs_libxml2_2_14
@pytest.mark.parametrize(
    "query", [query.strip() for line in CORNERS.splitlines() for query in line.split(" ; ")]
)
def test_corners_of_xpath_are_as_in_parsel(query):
    stock, ours, stats = responses(PAGE)
    assert outcome(ours.xpath, query) == outcome(stock.xpath, query)
    assert not stats


@pytest.mark.parametrize(
    "value", ["é", b"a", 1, 2.5, True, None, [], (), ["a"], {}, object(), "\x01"], ids=repr
)
@pytest.mark.parametrize("query", ["$x", "//*[$x]", "//*[@id = $x]", "string($x)", "1"])
def test_variables_are_as_in_parsel(query, value):
    stock, ours, _ = responses(PAGE)
    assert outcome(ours.xpath, query, x=value) == outcome(stock.xpath, query, x=value)


def test_a_variable_stays_text():
    assert Selector(text="<p id=a>").xpath("//p[@id = $x]", x="' or '1'='1") == []


@pytest.mark.parametrize(
    ("page", "query", "expected"),
    [
        ("<b>1</b><p><b>2</b></p><b>3</b>", "(//b[2]|//b[last()])[1]/text()", ["2"]),
        ("<p>1", "/ = '1'", ["1"]),
        ("<p id=a>1", "id(' a')/text()", ["1"]),
        ("<p id=a><b>1</b></p><b>2</b>", "//@id/following::b/text()", ["1", "2"]),
    ],
)
def test_lxmls_wrong_answers_are_not_copied(page, query, expected):
    assert Selector(text=page).xpath(query).getall() == expected


def test_an_error_names_the_query():
    with pytest.raises(ValueError, match=r"XPath error: Invalid predicate in //a\[1"):
        Selector(text=PAGE).xpath("//a[1")


def test_long_and_deep_queries():
    selector = Selector(text=PAGE)
    assert selector.xpath("(" * 400 + "1" + ")" * 400).get() == "1.0"
    assert selector.xpath(" or ".join(["false()"] * 2000 + ["//p"])).get() == "1"
    assert len(selector.css(", ".join(["p"] * 500))) == 1
    with pytest.raises(ValueError, match="Recursion limit"):
        selector.xpath("not(" * 5000 + "1" + ")" * 5000)


@pytest.mark.parametrize("depth", [495, 20_000])
@pytest.mark.parametrize(
    ("opening", "closing"),
    [("not(", ")"), ("a[", "]"), ("(", ")/a"), ("(", ")[1]"), ("../", "")],
)
def test_a_deep_query_runs_or_is_refused_but_never_overflows(opening, closing, depth):
    query = f"//a[{opening * depth}@b{closing * depth}]"
    for run in (Selector(text=PAGE).xpath, lambda _: Query({"a": first(xpath=query)}).extract("")):
        with suppress(ValueError):
            run(query)


def test_a_query_may_be_of_a_subclass_of_str():
    class Paths(str, Enum):
        TEXT = "//q[@lang]/./text()"
        COUNT = "count(//q[@lang]/.) + 1"

    page = "<q lang=en>a</q>"
    assert Selector(text=page).xpath(Paths.TEXT).getall() == ["a"]
    assert Query({"n": first(xpath=Paths.COUNT)}).extract(page) == {"n": "2.0"}


def test_a_query_that_optimizing_makes_too_deep_is_refused():
    with pytest.raises(ValueError, match="Recursion limit"):
        Selector(text=PAGE).xpath("//a" + "[a/a/a/a/a/a/a/a" * 40 + "]" * 40)


DEEP = "<div>" * 100_000 + "<a>x</a>"
WIDE = "<ul>" + "<li><b>x</b></li>" * 100_000 + "<p>"
DEEP_TEXT = "<div>" + "<div>some words and then some more" * 200_000 + "end"
HEAVY_PARENT = "<ul " + " ".join(f"a{n}=1" for n in range(100_000)) + ">" + "<li>" * 100_000
HUGE_CLASS = f"<ul class='{'a ' * 1_000_000}'>" + "<li id=a>" * 100_000
DEEP_LINKS = "<div class=a><a href=x>t</a>" * 50_000
FIELDSETS = "<fieldset disabled><input>" * 50_000 + "<legend><input>"
needs_legends = pytest.mark.skipif(
    "legend" not in css2xpath(":disabled"), reason="cssselect looks for a <legend> from 1.6 on"
)


@pytest.mark.parametrize(
    ("page", "kind", "query", "count"),
    [
        (DEEP, "css", "div div div a", 1),
        (DEEP, "xpath", "//*//*", 100_002),
        (DEEP, "css", "div:has(a)", 100_000),
        (DEEP, "css", "div:has(div b)", 0),
        (DEEP, "css", "div:not(p div)", 100_000),
        (DEEP, "xpath", "//div/ancestor::div", 99_999),
        (DEEP, "xpath", "//div[count(ancestor::*) = 70000]", 1),
        (WIDE, "css", "li:nth-last-child(2n)", 50_000),
        (WIDE, "css", "li:nth-of-type(99999)", 1),
        (WIDE, "css", "li ~ li", 99_999),
        (WIDE, "css", "li + li", 99_999),
        (WIDE, "css", "li:has(~ p)", 100_000),
        (WIDE, "xpath", "//li/preceding-sibling::li", 99_999),
        (WIDE, "xpath", "//li/following::b | //li/preceding::b", 100_000),
        (WIDE, "xpath", "//li/following-sibling::p[1] | //li/preceding-sibling::p[2]", 1),
        (WIDE, "xpath", "//li/following-sibling::li[last()] | //b/preceding::*[last()]", 2),
        (WIDE, "xpath", "//li[following::*[@id] or preceding::p]", 0),
        (WIDE, "xpath", "//li[../p][count(../li) = count(//b)]", 100_000),
        (DEEP, "xpath", "//div/ancestor::body[1] | //div/descendant::*[text()][1]", 2),
        (DEEP, "xpath", "//div/preceding::*[1]", 0),
        (DEEP, "xpath", "//div[.//a = 'x'][. = 'x'][b | .//*[@id] | a]", 1),
        (DEEP, "css", "div:contains(x):not(:lang(en))", 100_000),
        (DEEP_TEXT, "css", "div:contains(end):not(:contains(somewhere))", 200_001),
        (DEEP_TEXT, "xpath", "//div[starts-with(., 'some words')]", 200_001),
        (HEAVY_PARENT, "xpath", "//li[../@a99999][not(../@b)]", 100_000),
        (HEAVY_PARENT, "xpath", "//li[@id = ../@id or count(../@*) < 100000]", 0),
        (HUGE_CLASS, "xpath", "//li/parent::*[has-class('abc')] | //li/ancestor::*[1][@class]", 1),
        (HUGE_CLASS, "xpath", "//li[@id = //@id][//li/@id = string(@id)]", 100_000),
        (WIDE, "xpath", "//li[not(//b < count(b))][count(b) != //b]", 100_000),
        (WIDE, "xpath", "//li[preceding-sibling::li/ancestor::ul]", 99_999),
        (DEEP, "xpath", "//div[(.//*)[last()]][ancestor::*[1]/ancestor::*]", 100_000),
        (DEEP_LINKS, "xpath", "//div[contains(.//a/@href, 'x')][name(ancestor::*/a)]", 49_999),
        (DEEP_LINKS, "xpath", "//a[contains(ancestor::div/@class, 'a')]", 50_000),
        (DEEP_LINKS, "xpath", "//@href[not(ancestor::nav)] | //@href/ancestor::body[1]", 50_001),
        (DEEP_LINKS, "xpath", "//body[.//@href/preceding::nav]", 0),
        (WIDE, "xpath", "//li[string(following-sibling::li/b/text()) = 'x']", 99_999),
        (DEEP_TEXT, "xpath", "//div[. = //div[not(div)]] | //body[//div = string(@id)]", 1),
        (DEEP_LINKS, "xpath", "//@href[ancestor::div/parent::nav] | //div[.//@href/..]", 50_000),
        (HUGE_CLASS, "xpath", "//@id[not(../../h2)][../preceding::li/@id/..]", 99_999),
        pytest.param(FIELDSETS, "css", "input:disabled", 50_000, marks=needs_legends),
        pytest.param(FIELDSETS, "css", ":enabled", 1, marks=needs_legends),
        (HEAVY_PARENT, "css", "li:lang(fr)", 0),
        (f"<a>{'x' * 4_000_000}</a><b>{'x' * 2_000_000}yx", "xpath", "//a[contains(., //b)]", 0),
    ],
    ids=lambda value: value if len(str(value)) < 100 else len(value),
)
@slow_when_sanitized
def test_deep_and_wide_pages_fit_a_budget_that_quadratic_work_would_not(page, kind, query, count):
    response = StreamHtmlResponse("data:,", body=page.encode(), limits=Limits(budget=4))
    assert len(getattr(response, kind)(query)) == count


@pytest.mark.parametrize(
    "call", [lambda divs: divs.getall(), lambda divs: divs.css("[id]"), lambda d: d.xpath(".//*/b")]
)
@slow_when_sanitized
def test_a_call_on_a_list_of_nested_nodes_has_one_budget(call):
    limits = Limits(budget=0.3, max_result=2**50)
    response = StreamHtmlResponse("data:,", body=DEEP.encode(), limits=limits)
    divs = response.css("div")
    with pytest.raises(BudgetExceeded):
        call(divs)


def test_a_path_that_goes_back_and_forth_in_a_dropped_element_visits_each_node_once():
    body = b"<ul>" + b"<li>" * 200
    dropped = StreamHtmlResponse("data:,", body=body, limits=Limits(budget=4)).css("ul")[0]
    dropped.drop()
    assert dropped.xpath("li[../li/../li/../li/../b]") == []


def test_the_budget_ends_a_query_that_is_cubic_by_nature():
    response = StreamHtmlResponse("data:,", body=b"<br>" * 5000, limits=Limits(budget=0.3))
    with pytest.raises(BudgetExceeded, match="STREAMHTML_BUDGET") as caught:
        response.xpath("//*[../*[../*[position() > 1] = .] != .]")
    assert caught.value.budget == 0.3
    assert len(response.css("br")) == 5000
