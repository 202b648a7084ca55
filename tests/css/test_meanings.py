"""What each part of Selectors Level 4 matches, and whose meaning a selector has on each tree."""

import parsel
import pytest
from cssselect import ExpressionError, SelectorError, SelectorSyntaxError

from streamhtml import Query, first, parse

LIST = """<main><p id=a class=x><p id=b><b id=c class='x\fy'></b></p><u id=d></u><a id=e></a></main>
<aside><p id=f class=x title='a&#1;"&#39;'></aside>"""
RADIOS = """<form><input id=a type=radio name=r checked><input id=b type=RADIO name=r checked>
<input id=c type=radio name=R><input id=d type=checkbox checked></form><form id=other></form>
<input id=e type=radio name=r checked><input id=f type=radio name=r form=other>"""
SELECTS = """<select><option id=a disabled><option id=b><option id=c></select>
<select><option id=d selected><option id=e selected></select><select size=2><option id=f></select>
<select multiple disabled><option id=g selected><option id=h selected></select>"""
RANGES = """<input id=a type=number min=1 value=0><input id=b type=number max=10 value=1e1>
<input id=c type=date max=2020-02-29 value=12020-01-01><input id=d type=week min=2020-W53
value=2021-W01><input id=e type=time min=22:00 max=02:00 value=12:00><input id=f type=range>
<input id=g type=number min=1 value=0 readonly><input id=h type=number value=1>"""
LANGUAGES = """<meta http-equiv=content-language content=fr><p id=a><p id=b lang=DE-ch>
<p id=c lang=de-Latn-CH><p id=d lang=de_CH><p id=e lang=''><svg id=f lang=de xml:lang=it></svg>"""
DIRECTIONS = """<div id=a dir=auto>1 <bdi id=b>x</bdi> \u05d0<i id=c></i><input id=d type=tel></div>
<input id=e dir=auto value=\u05d0><p id=f dir=auto>\U0001fae9\u05d0<p id=g dir=x>"""


def ids(page, css, tree="html5"):
    found = parse(f"<!doctype html>{page}", tree=tree).css(css)
    return "".join(node.get("id", "") for node in found)


@pytest.mark.parametrize(
    ("page", "css", "expected"),
    [
        (LIST, ":is(main > p, aside p)", "abf"),
        (LIST, "main > :not(.x, u + *)", "bd"),
        (LIST, "p:has(> b, ~ p ~ u)", "ab"),
        (LIST, ":is(:unknown, 1, , ::before, b)", "c"),
        (LIST, "p:nth-child(1 of :not(.x))", "b"),
        (LIST, "main > :nth-last-child(-N + 2 of p,u)", "bd"),
        (LIST, ".x:last-of-type", "cf"),
        (LIST, "main > :nth-of-type(2)", "b"),
        (LIST, ".y, *|u, |p, p::before, p:hover", "cd"),
        (LIST, "u+a", "e"),
        (LIST, "/* c */ #\\61/**/, [id='f", "af"),
        (LIST, "[title='a\\1\"\\'']", "f"),
        (LIST, "& > body > aside > p", "f"),
        (RADIOS, ":checked", "bde"),
        (RADIOS, ":default", "abde"),
        (RADIOS, ":indeterminate", "cf"),
        (SELECTS, ":checked", "begh"),
        (SELECTS, "option:disabled", "agh"),
        (RANGES, ":in-range", "bdf"),
        (RANGES, ":out-of-range", "ace"),
        (LANGUAGES, "p:lang(fr)", "a"),
        (LANGUAGES, ":lang(de)", "bc"),
        (LANGUAGES, ":lang(de-CH, 'it')", "bf"),
        (LANGUAGES, ":lang('*-CH')", "bc"),
        (DIRECTIONS, ":dir(rtl)", "acef"),
        ("<form><button id=a type=button></button><button id=b></button><button>", ":default", "b"),
        ("<input id=a required><input id=b type=range required>", ":required", "a"),
        ("<input id=a><input id=b readonly><p id=c contenteditable><b id=d>", ":read-write", "acd"),
        ("<input id=a placeholder=p><input placeholder=p id=b value=v>", ":placeholder-shown", "a"),
        ("<x-y id=a></x-y><p id=b is=x-y><p id=c><svg><x-y id=d>", ":defined", "cd"),
        ("<a id=a xlink:href=u></a><svg><a id=b xlink:href=u>", "[*|href], :any-link", "b"),
        ("<input id=a type=TEXT><svg><g id=b type=TEXT>", "[type=text]", "a"),
    ],
    ids=lambda value: value[:40],
)
def test_a_selector_matches_as_in_a_browser(page, css, expected):
    assert ids(page, css) == expected


def test_more_radio_groups_than_are_scanned_one_by_one():
    page = "".join(
        f"<input id={n} type=radio name={name} checked>" for n in "12" for name in range(20)
    )
    assert ids(page, ":checked") == "2" * 20


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("body > :scope > p", "ab"),
        ("aside > :scope > p", ""),
        (":is(:scope > *):not(p, a)", "d"),
        (":is(body p):not(.x, .y)", "b"),
    ],
)
def test_scope_is_the_element_that_is_asked(tree, css, expected):
    main = parse(LIST, tree=tree).css_first("main")
    assert "".join(node.get("id") for node in main.css(css)) == expected


@pytest.mark.parametrize(
    "css", ["::text", "p ::text", "p *::text", "main > ::text", "p::text", "main ::attr(id)"]
)
def test_text_and_attributes_are_read_as_in_parsel(css):
    page = "<main id=a>1<p id=b>2<b>3</b></p></main>"
    assert parse(page).css(css) == parsel.Selector(page).css(css).getall()


def test_on_lxmls_tree_parsels_meaning_holds_unless_it_refuses():
    stock = parsel.Selector(RADIOS).css(":checked::attr(id)").getall()
    assert ids(RADIOS, ":checked", "lxml") == "".join(stock) == "ade"
    assert ids(RADIOS, ":checked:nth-child(n of *)", "lxml") == "bde"
    assert ids(LIST, "[title*='\\1']", "lxml") == "f"


@pytest.mark.parametrize("css", ["p >", "p:unknown", "p:not(a, b):valid", "p::texts", ":lang()"])
def test_on_lxmls_tree_a_selector_that_both_refuse_gets_parsels_error(css):
    with pytest.raises(SelectorError) as stock:
        parsel.Selector(LIST).css(css)
    with pytest.raises(stock.type) as ours:
        ids(LIST, css, "lxml")
    assert str(ours.value) == f"{stock.value} in {css!r}"
    assert isinstance(ours.value.__cause__, SelectorError)


@pytest.mark.parametrize(
    ("css", "error", "message"),
    [
        ("", SelectorSyntaxError, "Expected a selector"),
        ("[a=1]", SelectorSyntaxError, "a name or a quoted string, got '1'"),
        ("og|title", SelectorSyntaxError, "Undefined namespace prefix 'og'"),
        (":not(a, )", SelectorSyntaxError, "Expected a selector"),
        (":has(:not(:has(a)))", SelectorSyntaxError, "not allowed inside :has"),
        ("a::text b", SelectorSyntaxError, "to end after ::text"),
        (f":nth-child({'1' * 5000})", SelectorSyntaxError, "too many digits"),
        (":nth-child(n-)", ExpressionError, r"An\+B"),
        (":is(a, :valid)", ExpressionError, ":valid is not supported"),
        (":is(a::text)", ExpressionError, "::text is not allowed"),
        (":not(" * 5000 + "a", ExpressionError, "nested too deeply"),
        (":nth-child(2n+5 of " * 30 + "a", ExpressionError, "nested too deeply"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_refusal_names_its_cause(css, error, message):
    with pytest.raises(error, match=message):
        ids(LIST, css)


def test_a_query_names_the_part_of_a_selector_that_is_at_fault():
    with pytest.raises(ValueError, match=r"field 'a' .*:chekced is unknown"):
        Query({"a": first("p:not(.a, .b):chekced")})
    with pytest.raises(ValueError, match=r"field 'a' .*inside :has"):
        Query({"a": first("p:has(b:has(i))")}, tree="html5")


def test_css_first_and_get():
    document = parse(LIST)
    assert document.css_first("aside p, u") == document.css("u")[0]
    assert document.css_first("main").css_first("b::attr(id)") == "c"
    assert document.css_first("table") is None
    node = document.css_first("p")
    assert (node.get("class"), node.get("href"), node.get("href", "-")) == ("x", None, "-")
    assert document.root.get("id", default=0) == 0
