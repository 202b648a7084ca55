"""In a Query on lxml's tree, CSS means what the installed parsel makes of it."""

import random
from itertools import product

import parsel
import pytest
from parsel.csstranslator import HTMLTranslator

from streamhtml import Query, every, first, rows
from tests.support import queries
from tests.support.oracle import needs_libxml2_2_14


def assert_as_in_parsel(selectors, page):
    query, stock = Query({css: every(css) for css in selectors}), parsel.Selector(page)
    assert query.streamable
    assert query.extract(page) == {css: stock.css(css).getall() for css in selectors}


@needs_libxml2_2_14
def test_a_star_means_what_it_does_in_parsel_after_any_combinators():
    page = queries.page(random.Random(0), 200)
    compounds, endings = ["*", "a"], ["", "::text", "::attr(id)"]
    forms = product(compounds, " >+~", compounds, " >+~", compounds, endings)
    assert_as_in_parsel(list(map("".join, forms)), page)


@needs_libxml2_2_14
@pytest.mark.parametrize("name", "LI x-y text node or not clipPath data-X".split())
def test_names_in_any_case_and_names_that_are_words_of_xpath(name):
    page = f"<b>1</b><{name} class={name} id={name} {name}={name}>{name}</{name}><b>2</b>"
    forms = "N .N #N [N] [N=N] [N~=N] b+N N:first-of-type :not(N) :contains(N) ::attr(N)".split()
    assert_as_in_parsel([form.replace("N", name) for form in forms], page)


def test_a_patched_translator_is_obeyed(monkeypatch):
    def as_id(self, selector):
        return self.xpath(selector.selector).add_condition(f"@id = '{selector.class_name}'")

    monkeypatch.setattr(HTMLTranslator, "xpath_class", as_id)
    # Translations are cached, so no other test may use this element name and spacing.
    query = Query({"it": first("patched   >\t.a::text")})
    assert query.extract("<patched><p class=a>class<p id=a>id") == {"it": "id"}


def test_a_very_long_selector_needs_the_tree():
    assert "more than 200 steps" in Query({"a": first("a " * 201)}).explain()


def test_every_selector_of_a_list_of_rows_must_give_elements():
    with pytest.raises(ValueError, match="needs a selector of elements"):
        Query({"a": rows("a, b::attr(href)", {})})
