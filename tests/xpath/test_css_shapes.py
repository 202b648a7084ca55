"""A selector that is translated by its shape must give the text that it would give on its own."""

import random
from functools import partial

import pytest

from streamhtml._css.translator import translate
from streamhtml._css.writing import Target
from streamhtml._xpath import css_meanings
from streamhtml._xpath.shapes import css
from streamhtml._xpath.shapes.uses import USES_WITHOUT_A_TEMPLATE
from tests.support import families, modern_css, queries
from tests.support.sanitizer import trials

TRANSLATORS = {
    "lxml": css_meanings._translate_for_lxml,
    "html5": partial(translate, target=Target.HTML5),
    "quirks": partial(translate, target=Target.HTML5_QUIRKS),
}


def text_or_error(function, query):
    try:
        return function(query)
    except Exception as error:
        return type(error), str(error)


def counting(function, calls):
    return lambda query: calls.append(query) or function(query)


@pytest.mark.usefixtures("templates_at_once")
@pytest.mark.parametrize("tree", TRANSLATORS)
def test_a_shape_translates_as_each_of_its_selectors_does(tree):
    rng = random.Random(tree)
    afresh = TRANSLATORS[tree]
    by_shape = css.by_shape(afresh)
    generated = [make(rng) for make in (queries.css, modern_css.selector) for _ in trials(15)]
    for form in families.CSS * 5 + [families.form_of(query) for query in generated]:
        for _ in trials(10):
            query = families.member(rng, form)
            assert text_or_error(by_shape, query) == text_or_error(afresh, query), query


@pytest.mark.parametrize("tree", TRANSLATORS)
@pytest.mark.parametrize(
    "form",
    [
        "x{0} > .Item-{0}#i{0}::attr(data-{0})",
        "li:nth-child({0}):not(.c{0})",
        """a:contains("it's {0}")""",
        "a[href^='/{0}'][href$='.{0}'][class~=c{0}][lang|=L{0}][id='I{0}' i]",
    ],
)
def test_a_shape_is_translated_once(tree, form):
    calls = []
    by_shape = css.by_shape(counting(TRANSLATORS[tree], calls))
    for number in range(USES_WITHOUT_A_TEMPLATE + 1):
        by_shape(form.format(20 + number))
    calls.clear()
    for number in range(11, 20):
        assert by_shape(form.format(number)) == TRANSLATORS[tree](form.format(number))
    assert not calls


def test_a_translator_that_does_something_new_with_a_value_is_asked_each_time():
    by_shape = css.by_shape(str.upper)
    for letter in "abcdefgh":
        assert by_shape(f".{letter}") == f".{letter.upper()}"


def test_a_rare_shape_gets_no_template():
    calls = []
    css.by_shape(counting(str, calls))(".a")
    assert calls == [".a"]


@pytest.mark.usefixtures("templates_at_once")
def test_old_shapes_are_forgotten(monkeypatch):
    monkeypatch.setattr(css, "CACHED_TRANSLATIONS", 4)
    calls = []
    by_shape = css.by_shape(counting(str, calls))
    for length in range(1, 10):
        by_shape(".a" * length)
    by_shape(".b")
    assert ".b" in calls
