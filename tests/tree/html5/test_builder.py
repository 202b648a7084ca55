"""What the public suites leave out, such as pages that are costly for the rules as written."""

import pytest

import streamhtml
from streamhtml import Limits
from tests.support.sanitizer import SANITIZED

COUNT = 10_000 if SANITIZED else 100_000


def numbered(template, count=COUNT):
    return "".join(template.format(number) for number in range(count))


# Each would take minutes if some step walked the stack or the list of formatting elements.
COSTLY = {
    "scope_checks": "<p><button>" + "<div>" * COUNT + "<hr></li></h1></dd>" * COUNT,
    "list_items": "<li><ul>" + "<div>" * COUNT + "<li></li>" * COUNT,
    "unmatched_end_tags": "<x><div>" + "<span>" * COUNT + "</x>" * COUNT,
    "foreign_end_tags": "<svg><x><desc><p><svg>" + "<g>" * COUNT + "</x>" * COUNT,
    "links_in_foreign": "<svg><desc><a>" * COUNT + "</a><svg>" + "<g></x></g>" * COUNT,
    "resets": "<div>" * COUNT + "<table></table>" * COUNT,
    "adoptions": "<b>" + "<span><div>" * COUNT + "</b>" * COUNT,
    "adoptions_across_holes": numbered("<b id={}>") + "<span>" * COUNT + "<p>" + "</b>" * COUNT,
    "adopted_children": numbered("<b id={}>") + "<p>" + "<br>" * COUNT + "</b>" * COUNT,
    "distinct_formatting": numbered("<b id={}>") + "</i>" * COUNT,
    "formatting_attributes": f"<b {numbered('a{} ')}>" * 5,
    "forms": "<form><span></form>" * COUNT,
    "fostered_text": "<table>" + "x<tr>" * COUNT,
    "merged_attributes": numbered("<body a{}=1>") + numbered("<html a{}=1>"),
    "templates": "<template>" * COUNT,
    "selects": "<select><selectedcontent></selectedcontent><table><td>" * COUNT,
}


@pytest.mark.parametrize("shape", COSTLY)
def test_no_rule_is_quadratic(shape):
    document = streamhtml.parse(COSTLY[shape] + "<u>end", limits=Limits(budget=20))
    assert "<u>end</u>" in document.html


def test_a_tree_that_is_quadratic_by_the_standard_meets_max_nodes():
    page = "<p>" + numbered("<b id={}>", 2000) + "<p>x" * 2000
    with pytest.raises(streamhtml.TooManyNodes):
        streamhtml.parse(page, limits=Limits(max_nodes=100_000))


def body(page):
    return streamhtml.parse(page).root.children[-1].children[-1]


@pytest.mark.parametrize(
    ("page", "attrs"),
    [
        ("<body a=><body b=2>", {"a": "", "b": "2"}),
        ("<body a><body =b>", {"a": "", "=b": ""}),
        ("<body a=1/><body a=2 b='&amp;'/>", {"a": "1/", "b": "&"}),
        ("x<body a=1>", {"a": "1"}),
    ],
)
def test_a_repeated_body_tag_adds_only_new_attributes(page, attrs):
    assert body(page).attrs == attrs


@pytest.mark.parametrize(
    ("page", "texts"),
    [
        ("a<table>b&amp;<tr>c\0d</table>e", ["ab&cd", "", "e"]),
        ("&am\0p;\r</>\n", ["&amp;\n\n"]),
        ("<table> </>x", [" x", ""]),
        ("a</body><!--c-->b", ["ab"]),
    ],
)
def test_text_that_ends_up_side_by_side_is_one_node(page, texts):
    assert [
        child.text for child in streamhtml.parse(page).root.children[0].children[1].children
    ] == texts


def test_formatting_elements_are_alike_however_their_attributes_are_written():
    page = "<p><b a=1 c=&amp;><b c='&' A=1><b a=&#49; c=& a=2><b a=1 c=&><p>x"
    assert body(page).children[1].html.count("<b ") == 3


@pytest.mark.parametrize(
    ("attributes", "options", "shown"),
    [
        ("", "<option disabled>a<option>b", "b"),
        ("", "<optgroup disabled><option>a</optgroup><div><option>b</div><option>c", "b"),
        ("", "<option selected>a<option selected>b<option>c", "b"),
        ("size=2", "<option>a", "none"),
        ("multiple", "<option selected>a", "none"),
    ],
)
def test_selectedcontent_shows_the_chosen_option(attributes, options, shown):
    select = body(f"<select {attributes}><selectedcontent>none</selectedcontent>{options}")
    assert select.children[0].children[0].text == shown


@pytest.mark.parametrize(
    "content",
    [
        "<selectedcontent disabled>a</selectedcontent><optgroup><option>b",
        "<selectedcontent><option>a</option></selectedcontent><option>b<option>c",
        "<selectedcontent><option selected>a</option></selectedcontent><option>b<option>c",
    ],
)
def test_selectedcontent_shows_what_chromium_shows(content):
    assert streamhtml.parse(f"<select>{content}").css("selectedcontent::text") == ["b"]


@pytest.mark.parametrize(
    ("doctype", "mode"),
    [
        ("", "quirks"),
        ("<!doctype html>", "no"),
        ("<!DOCTYPE html", "quirks"),
        ("<!DOCTYPE svg>", "quirks"),
        ('<!DOCTYPE html SYSTEM "about:legacy-compat">', "no"),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 3.2 Final//EN">', "quirks"),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">', "quirks"),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN" "a.dtd">', "limited"),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Transitional//EN">', "limited"),
        ('<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN">', "no"),
    ],
)
def test_the_doctype_sets_the_quirks_mode(doctype, mode):
    assert streamhtml.parse(doctype).quirks_mode == mode


@pytest.mark.parametrize(
    "page",
    [
        f"<p><b title={'x' * 100_000}>" + "<p>x" * 1000,
        f"<b title={'x' * 100_000}>" + "<div>" * 1000 + "</b>" * 1000,
    ],
    ids=["reopened", "adopted"],
)
def test_a_small_page_cannot_make_a_tree_of_endless_markup(page):
    with pytest.raises(streamhtml.TooManyNodes, match=r"formatting elements.*max_nodes"):
        streamhtml.parse(page)
    roomy = streamhtml.Limits(max_nodes=40_000_000)
    assert len(streamhtml.parse(page, limits=roomy).css("b")) == 1001
