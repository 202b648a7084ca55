"""A query that is compiled by its shape must be the one that it would be on its own."""

import random
import re
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from cssselect import ExpressionError, SelectorSyntaxError

import streamhtml
from scrapy_streamhtml import Selector
from streamhtml import Query, every
from streamhtml._xpath import compiler
from streamhtml._xpath.shapes import steering
from streamhtml._xpath.shapes import xpath as shapes
from streamhtml._xpath.shapes.uses import USES_WITHOUT_A_TEMPLATE
from streamhtml.extraction import _selectors
from tests.support import families, queries
from tests.support.oracle import needs_libxml2_2_14, outcome, responses
from tests.support.sanitizer import trials


def outline(value):
    """All that a compiled query was made from."""
    if hasattr(value, "made_from"):
        return type(value), outline(value.made_from)
    if hasattr(value, "__match_args__"):
        return type(value), [outline(getattr(value, name)) for name in value.__match_args__]
    return [outline(item) for item in value] if isinstance(value, tuple) else value


def outline_or_error(compile, *arguments):
    try:
        return outline(compile(*arguments))
    except ValueError as error:
        return str(error)


def members(rng, times):
    generated = [families.form_of(queries.xpath(rng)) for _ in trials(30)]
    for form in families.XPATH * 2 + generated:
        for _ in trials(times):
            yield families.member(rng, form)


@pytest.mark.usefixtures("templates_at_once")
@pytest.mark.parametrize("is_xml", [False, True])
def test_a_filled_template_is_the_plan_of_its_query(is_xml):
    options = (compiler.DEFAULT_NAMESPACES, (), is_xml)
    for query in members(random.Random(0), 10):
        afresh = outline_or_error(compiler._compile, query, *options)
        assert outline_or_error(compiler.compile_xpath, query, *options) == afresh, query


@pytest.mark.usefixtures("templates_at_once")
@pytest.mark.parametrize("is_xml", [False, True])
def test_a_filled_template_streams_as_its_query_does(is_xml):
    options = (is_xml, False, False)
    for query in members(random.Random(1), 8):
        afresh = outline_or_error(_selectors._restate, query, *options)
        assert outline_or_error(_selectors._streamed, query, *options) == afresh, query


@needs_libxml2_2_14
@pytest.mark.parametrize(("kind", "forms"), [("xpath", families.XPATH), ("css", families.CSS)])
@pytest.mark.usefixtures("templates_at_once")
def test_threads_that_share_shapes_get_parsels_answers(kind, forms):
    rng = random.Random(kind)
    stock, ours, _ = responses(queries.page(rng, 200))
    forms = [form for form in forms if not form.startswith("streamhtml")]
    asked = [families.member(rng, form) for form in forms for _ in trials(12)]
    # libxml2 allows fewer letters in a name than we do.
    asked = [query for query in asked if "\uf900" not in query and "\ufffd" not in query]
    # A known difference: lxml's id() misses a name that follows white space.
    asked = [query for query in asked if not re.match(r"id\(.\s", query)]
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(4) as pool:
            found = list(pool.map(lambda query: outcome(getattr(ours, kind), query), asked))
    finally:
        sys.setswitchinterval(interval)
    for query, answer in zip(asked, found, strict=True):
        expected = outcome(getattr(stock, kind), query)
        # The CSS that parsel refuses gets a browser's meaning, which other tests check.
        if isinstance(expected, list) or (kind == "xpath" and expected is ValueError):
            assert answer == expected, query


def counted_cache(calls):
    def compile(query, *options):
        calls.append(query)
        return compiler._compile(query, *options)

    cache = shapes.ShapeCache(compile, compiler.checked_expression, steering.in_plans)
    return lambda query: cache.compile(query, compiler.DEFAULT_NAMESPACES, (), False)


@pytest.mark.parametrize(
    "form",
    [
        "//tr[{0}]/td[@data-id='{0}']/x{0}/@y{0}",
        '(//a[contains(translate(., "AB", "ab"), "page {0}")])[position() < {0}.5]',
        "//*[local-name() = 'x{0}'][re:test(., '^{0}')] | id('i{0}')",
        "//a[substring(@href, string-length(@href) - 2) = '.{0}']",
    ],
)
def test_a_shape_is_compiled_once(form):
    calls = []
    compile = counted_cache(calls)
    for query in map(form.format, range(10, 20)):
        assert compile(query).query == query
    assert len(calls) == USES_WITHOUT_A_TEMPLATE + 1


@pytest.mark.usefixtures("templates_at_once")
def test_old_shapes_are_forgotten(monkeypatch):
    monkeypatch.setattr(shapes, "CACHED_SHAPES", 4)
    calls = []
    compile = counted_cache(calls)
    for length in [*range(1, 10), 1]:
        compile("/a" * length)
    assert len(calls) == 10


@pytest.mark.usefixtures("templates_at_once")
def test_messages_and_reprs_show_the_real_query():
    page = Selector(text="<p id=a>tea</p><p id=b>cake</p>")
    for name in "ab":
        query = f"//p[@id='{name}']"
        assert query in repr(page.xpath(query)[0])
        assert f"@id = '{name}'" in repr(page.css(f"#{name}")[0])
        for mistake in (f"{query}[", f"{query}[$missing]"):
            with pytest.raises(ValueError, match="XPath error") as error:
                page.xpath(mistake)
            assert str(error.value).endswith(f" in {mistake}")
        with pytest.raises((ExpressionError, SelectorSyntaxError), match=f":no-{name}"):
            page.css(f"p:no-{name}")


@pytest.mark.usefixtures("templates_at_once")
def test_a_query_is_refused_when_built_though_its_shape_is_known():
    Query({"a": every(xpath="//p[re:test(., 'tea')]")})
    with pytest.raises(ValueError, match="Invalid regular expression"):
        Query({"a": every(xpath="//p[re:test(., 'te(')]")})


@pytest.mark.usefixtures("templates_at_once")
def test_one_shape_serves_both_trees_and_any_variables():
    markup = "<!doctype html><svg><clipPath id=a></clipPath><g id=b></g></svg>"
    for tree, spelling in [("lxml", "clippath"), ("html5", "clipPath")]:
        document = streamhtml.parse(markup, tree=tree)
        for name, found in [("g", ["b"]), (spelling, ["a"]), (spelling.swapcase(), [])]:
            assert document.xpath(f"//*[name() = '{name}'][$any]/@id", any=True) == found
