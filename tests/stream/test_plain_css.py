"""The short cut for plain CSS must give the routes that the installed parsel's XPath leads to."""

import random
from itertools import product

import cssselect
import pytest
from parsel.csstranslator import HTMLTranslator, css2xpath

from streamhtml import Query, first, rows
from streamhtml._stream import plain_css
from streamhtml._stream.patterns import All, Hop, NodeTest, Not, OnTag, Route, all_of
from streamhtml._stream.plain_css import plain_routes
from streamhtml._stream.routes import routes_of
from streamhtml._xpath import syntax
from streamhtml._xpath.compiler import expression_of
from streamhtml._xpath.idioms import without_implied_tests
from tests.support import modern_css, queries
from tests.support.sanitizer import trials

NAMES = "a div LI h1 x-y _b text node or not clipPath class id data-X".split()
VALUES = [*NAMES, *"""'a' "a" 'é' "it's" '"' '1' ".a,b>c" "::text" "(a" '[a'""".split(), "' a b'"]
PSEUDO_CLASSES = [
    f":{place}-{among}{argument}"
    for place, argument in [("first", ""), ("last", ""), ("nth", "(1)"), ("nth", "(23)")]
    for among in ("child", "of-type")
]
NOISE = [*" \t\n\f\0\xa0\ud800é\\/*|!$^~=+>,.#:[]()'\"-0A", "::text", " i", "/**/", "''", "n"]


def simple_selector(rng):
    name, value, gap = rng.choice(NAMES), rng.choice(VALUES), rng.choice(["", "", " "])
    operator = rng.choice(["=", "~=", "^=", "$=", "*="])
    if rng.random() < 0.1:
        return f":not({compound(rng)})"
    attribute = gap.join(["[", name, operator, value, "]"])
    pseudo_class = rng.choice([*PSEUDO_CLASSES, f":contains({value})"])
    return rng.choice([f".{name}", f"#{name}", f"[{name}]", attribute, pseudo_class])


def compound(rng):
    name = rng.choice([rng.choice(NAMES), rng.choice(NAMES), "*", ""])
    return name + "".join(simple_selector(rng) for _ in range(rng.choice([0, 0, 1, 1, 2, 3])))


def branch(rng):
    css = compound(rng)
    for _ in range(rng.randrange(3)):
        css += rng.choice([" ", "  ", ">", " > ", "+", " + ", " ~"]) + compound(rng)
    return css + rng.choice(["", "::text", " ::text", f"::attr({rng.choice(VALUES)})"])


def selectors(rng):
    css = rng.choice([",", " , "]).join(branch(rng) for _ in range(rng.choice([1, 1, 2])))
    yield css
    for _ in range(3):
        place = rng.randrange(len(css) + 1)
        yield css[:place] + rng.choice(["", *NOISE]) + css[place + rng.randrange(2) :]
    yield queries.css(rng)
    yield modern_css.selector(rng)


def simplified(part):
    """Removes two differences that have no effect on what is selected."""
    match part:
        case Route(is_absolute, hops, attribute):
            return Route(is_absolute, tuple(map(simplified, hops)), attribute)
        case Hop(direction, test, condition, guard):
            return Hop(direction, test, simplified(condition), guard)
        case Not(condition):
            return Not(simplified(condition))
        case All(conditions):
            return all_of(without_implied_tests([simplified(each) for each in conditions]))
        # How cssselect tests a name in a condition before 1.5.
        case OnTag(syntax.Call("=", (syntax.Call("name"), syntax.Constant(name)))):
            return NodeTest(syntax.Test.NAME, name)
    return part


@pytest.fixture
def any_release(monkeypatch):
    monkeypatch.setattr(plain_css, "_parsel_is_as_tested", lambda: True)


def check(css):
    if routes := plain_routes(css):
        general = routes_of(expression_of(css2xpath(css)))
        assert [*map(simplified, routes)] == [*map(simplified, general)], css


@pytest.mark.usefixtures("any_release")
def test_the_routes_are_those_of_parsels_translation():
    rng = random.Random(0)
    for _ in trials(6000):
        for css in selectors(rng):
            check(css)


@pytest.mark.usefixtures("any_release")
def test_a_star_means_what_it_does_in_parsel_after_any_combinators():
    compounds, endings = ["*", "a"], ["", "::text", "::attr(b)"]
    for parts in product(compounds, " >+~", compounds, " >+~", [*compounds, ""], endings):
        check("".join(parts))


@pytest.mark.usefixtures("any_release")
@pytest.mark.parametrize(
    "css",
    [
        "#main .post > h2 ::text, th + td::text",
        "tr:not(.head) td:nth-child(2) a[href$='.pdf']::attr(href)",
        'p:contains("Date") ~ ul li:last-of-type',
    ],
)
def test_everyday_selectors_are_plain(css):
    assert plain_routes(css)


def test_long_selectors_keep_their_verdicts():
    assert "more than 200 steps" in Query({"a": first("a " * 201)}).explain()
    assert plain_routes(".a" * 1000) is None


@pytest.mark.parametrize("css", ["a::text", "a, b::attr(href)"])
def test_rows_must_still_be_elements(css):
    with pytest.raises(ValueError, match="needs a selector of elements"):
        Query({"a": rows(css, {})})


def test_a_later_release_is_not_assumed_to_mean_the_same(monkeypatch):
    monkeypatch.setattr(cssselect, "__version__", "1.99.0")
    assert not plain_css._parsel_is_as_tested.__wrapped__()


def test_a_patched_translator_is_not_bypassed(monkeypatch):
    monkeypatch.setattr(HTMLTranslator, "xpath_class", lambda self, selector: None)
    assert not plain_css._parsel_is_as_tested.__wrapped__()
