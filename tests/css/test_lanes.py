"""Level 4 selectors give the same answers on the DOM and in a stream, and take linear time."""

import random

import pytest

from streamhtml import Limits, Query, Scanner, every, parse, rows
from streamhtml.errors import TokenTooLarge
from tests.support import modern_css
from tests.support.sanitizer import slow_when_sanitized, trials


def scanned(page, css, **options):
    scanner = Scanner(**options).on(css, element=lambda tag, ids: ids.append(tag.attrs.get("id")))
    return scanner.scan(page, [])


def on_the_dom(node, css):
    return [each.get("id") for each in node.css(css)]


def test_a_query_streams_what_the_dom_finds():
    rng = random.Random(0)
    pages = [modern_css.page(rng) for _ in range(4)]
    documents = [parse(page, tree="lxml") for page in pages]
    streamed = 0
    for _ in trials(200):
        css = f"{modern_css.selector(rng)}::attr(id)"
        query = Query({"all": every(css), "rows": rows("div", {"ids": every(css)})})
        streamed += query.streamable
        for page, document in zip(pages, documents, strict=True):
            in_rows = [{"ids": row.css(css)} for row in document.css("div")]
            assert query.extract(page) == {"all": document.css(css), "rows": in_rows}, (css, page)
    assert streamed > len(trials(200)) / 3


def test_a_scanner_takes_what_start_tags_decide():
    rng = random.Random(0)
    pages = [modern_css.page(rng) for _ in range(4)]
    for _ in trials(120):
        css = modern_css.selector(rng, modern_css.AT_START_TAG, has=False)
        for page in pages:
            assert scanned(page, css) == on_the_dom(parse(page), css), (css, page)


@pytest.mark.parametrize("css", modern_css.LATER)
def test_a_scanner_refuses_what_later_markup_decides(css):
    if css == ":checked":
        page = "<input id=a type=radio name=r checked><input id=b type=radio name=r checked>"
        assert scanned(page, css) == ["a", "b"]
    else:
        with pytest.raises(ValueError, match="cannot be decided at a start tag"):
            scanned("", css)


@pytest.mark.parametrize(
    "css", ["input:placeholder-shown", "option:default", "progress:indeterminate"]
)
def test_an_element_name_lets_a_start_tag_decide_more(css):
    page = "<input id=a placeholder=p><option id=a selected></option><progress id=a>"
    assert scanned(page, css) == ["a"]


@pytest.mark.parametrize(
    ("css", "outcome"),
    [
        (":is(main > p, aside p) em", "streams"),
        ("tr:not(.head, .foot):nth-child(odd of .x)", "streams"),
        ("li:nth-last-child(2 of .x)", "streams"),
        (".price:first-of-type", "streams"),
        (":required, :read-only, :in-range, :placeholder-shown", "streams"),
        (".price:last-of-type", "later siblings of a type that it does not name"),
        ("p:dir(rtl)", "a state (direction) that other elements decide"),
    ],
)
def test_explain_gives_the_lane(css, outcome):
    assert Query({"a": every(css)}).explain().endswith(outcome)


def test_the_names_that_a_stream_counts_are_bounded_by_max_token():
    limits = Limits(max_token=1000)
    siblings = "".join(f"<t{n}></t{n}>" for n in range(500))
    with pytest.raises(TokenTooLarge):
        scanned(siblings, ":first-of-type", limits=limits)
    cousins = "".join(f"<div><t{n}></t{n}></div>" for n in range(500))
    assert len(scanned(cousins, ":first-of-type", limits=limits)) == 501


N = 20_000
PAGES = {
    "deep": "<div class=a>" * N,
    "wide": "<p class=a></p>" * N,
    "names": "".join(f"<t{n}></t{n}>" for n in range(N)),
    "auto": "<div dir=auto>1" * N + "\u05d0",
    "language": f"<div lang=en{'-x' * N}>" + "<b>" * N,
    "groups": "".join(f"<div><input type=radio name={n} checked>" for n in range(N)),
    "group": "<form id=f></form>" + "<input type=radio name=a form=f>" * N,
    "options": "<select>" + "<option>" * N,
    "buttons": "<form>" + "<div><input type=submit>" * N,
}


@pytest.mark.parametrize(
    ("page", "css", "count"),
    [
        ("deep", ":is(p div div, p > div) div, div:not(div div div, p)", 2),
        ("deep", "div:has(div > div .b), div:read-write, div:is(:scope p *)", 0),
        ("wide", "p:is(b ~ p ~ p, b + p), p:has(~ p ~ b)", 0),
        ("wide", ":nth-child(2n+3 of :nth-last-child(odd of .a))", N // 2 // 2 - 1),
        ("wide", ".a:nth-last-of-type(2n):nth-of-type(odd)", N // 2),
        ("names", "body > :only-of-type", N),
        ("auto", "div:dir(rtl)", 1),
        ("language", "b:lang('*-x')", N),
        ("groups", ":checked", N),
        ("group", ":indeterminate", N),
        ("options", ":checked:enabled", 1),
        ("buttons", ":default", 1),
    ],
)
@slow_when_sanitized
def test_no_selector_is_quadratic(page, css, count):
    """Quadratic work would be at least 200 million steps, which the budget does not allow."""
    assert len(parse(PAGES[page], limits=Limits(budget=2)).css(css)) == count
