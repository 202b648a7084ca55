import random
import re

import pytest

from streamhtml import Query, every
from streamhtml._xpath.signatures import COMPARISONS
from tests.support import queries
from tests.support.older_libraries import parsel_runs
from tests.support.oracle import needs_libxml2_2_14, outcome, responses
from tests.support.sanitizer import trials
from tests.support.soup import soup

pytestmark = needs_libxml2_2_14


def assert_same_answers(rng, kind, make_query, prepare=None):
    for _ in trials(60):
        page = queries.page(rng)
        stock, ours, stats = responses(page)
        contexts = list(zip(stock.css("*"), ours.css("*"), strict=True))
        if prepare:
            contexts = prepare(rng, contexts)
        for _ in range(25):
            query = make_query(rng)
            expected, found = contexts[0] if rng.random() < 0.6 else rng.choice(contexts)
            answer = outcome(getattr(expected, kind), query)
            # The CSS that parsel refuses gets a browser's meaning, which other tests check.
            if kind == "xpath" or isinstance(answer, list) or parsel_runs(query):
                assert outcome(getattr(found, kind), query) == answer, (query, page, expected)
        assert not stats


@pytest.mark.parametrize("seed", range(4))
def test_generated_xpath(seed):
    assert_same_answers(random.Random(seed), "xpath", queries.xpath)


@pytest.mark.parametrize("seed", range(2))
def test_generated_css(seed):
    assert_same_answers(random.Random(seed), "css", queries.css)


def drop_some(rng, contexts):
    for expected, found in rng.sample(contexts[1:], min(3, len(contexts) - 1)):
        expected.drop()
        # lxml also leaves a copy of the following text beside the dropped element.
        expected.root.tail = None
        found.drop()
    return contexts


@pytest.mark.parametrize("seed", range(3))
def test_generated_xpath_on_what_is_left_after_drops(seed):
    def left(rng, contexts):
        root = drop_some(rng, contexts)[0][0].root
        return [pair for pair in contexts if pair[0].root in root.iter()]

    def without_id(rng):
        """lxml's index of ids goes on finding dropped elements."""
        query = queries.xpath(rng)
        return without_id(rng) if "id(" in query else query

    assert_same_answers(random.Random(seed), "xpath", without_id, left)


def test_generated_css_also_on_what_was_dropped():
    assert_same_answers(random.Random(0), "css", queries.css, drop_some)


@pytest.mark.parametrize("drops", [False, True])
@pytest.mark.parametrize("axis", queries.AXES)
def test_tables_answer_as_walks_do(axis, drops):
    rng = random.Random(axis)
    shapes = [
        *("//node()/{}[1]", "//node()/{}[last()]", "//p/{}[2]", "//a/{}[position() < 3]/.."),
        *("//node()[{}]", "//*[count({}) = 2]", "//*[count(../{}) > 1]", "//*[{}[1]/self::a]"),
        *("//*[{} = 'a']", "//*[{}/@id != 'a']", "//*[contains({}, 'a')]", "//*[{} | b]"),
        *("//*[{}[contains(., 'a')]]", "//*[{}[starts-with(., 'a')]]", "//*/{}[contains(., 'ab')]"),
        *("//*[({})[2]]", "//*/self::*[name(({})[last()]) = 'p']", "//*[{}/../b]", "//*[../{}]"),
        *("//*[string({}/@id) = 'a']", "//*[name(*[1]/{}/*) = 'p']", "//*[number({}/text()) > 1]"),
        *("//*[name({}/preceding::*/@*) = 'id']", "//*[string(ancestor::*/{}) = 'a']"),
        *(
            "//*[. = //b/{}]",
            "//*[string-length() > count(//p/{})]",
        ),
    ]
    if axis != "following":  # lxml errs from an attribute.
        shapes += ["//@*[{}[last()] > 1]", "//@*[count({}) = 2]", "//@*/{}[2]", "//*[name(@*/{})]"]
        shapes += ["//@*[name({}/*) = 'p']", "//*[name(*/@*[2]/{}) = 'p']", "//@*[name(../{})]"]
    for _ in trials(25):
        page = queries.page(rng, 60)
        stock, ours, _ = responses(page)
        if drops:
            drop_some(rng, list(zip(stock.css("*"), ours.css("*"), strict=True)))
        for shape in shapes:
            test = rng.choice(["*", "node()", "text()", "p", "*[@id]"])
            query = shape.format(f"{axis}::{test}")
            expected = stock.xpath(query).getall()
            assert ours.xpath(query).getall() == expected, (query, page)
            assert ours.xpath(queries.after_much_walking(query)).getall() == expected, (query, page)


@pytest.mark.parametrize("operator", COMPARISONS)
def test_a_comparison_with_nodes_from_the_whole_page(operator):
    rng = random.Random(operator)
    values = ["", "0", "-0", "1", "1.0", "2", "a", "é"]
    for _ in trials(60):
        page = "".join(
            f"<{name}>{rng.choice(values)}</{name}>"
            for name in rng.choices("bi", k=rng.randint(1, 6))
        )
        stock, ours, _ = responses(page)
        for subject in (".", "string()", "number()", "../i", "boolean(text())"):
            for query in (f"//i[{subject} {operator} //b]", f"//i[//b {operator} {subject}]"):
                assert ours.xpath(query).getall() == stock.xpath(query).getall(), (query, page)


def test_controls_in_fieldsets_are_disabled_as_in_parsel():
    rng = random.Random(0)
    tags = "fieldset disabled,fieldset,/fieldset,legend,/legend,div,/div,input,input".split(",")
    for _ in trials(300):
        page = "".join(f"<{rng.choice(tags)} id={number}>" for number in range(20))
        stock, ours, _ = responses(page)
        for query in (":disabled::attr(id)", ":enabled::attr(id)"):
            assert ours.css(query).getall() == stock.css(query).getall(), (query, page)


def test_what_is_remembered_of_long_tags_is_what_they_hold():
    rng = random.Random(0)
    attributes = ["id=a", "ID=b", "class='abc d'", "class=d", "\ufffd=a", "checked", "=x", "/"]
    shapes = [
        *("//*[@id = ../@id]", "//*[../@class = 'd']", "//*/parent::*[has-class('abc')]"),
        *(
            "//*[count(../@*) = 3]",
            "//*[../@*[name() = '\ufffd'] = @id]",
            "//*[@checked != ../@id]",
        ),
        *("//@*[../@id = .]", "//*/ancestor::*[1][contains(@class, 'abc')]", "//@*[@id]"),
    ]
    for _ in trials(40):
        tags = (rng.sample([*attributes, f"title='{'x' * 1100}'"], 5) for _ in range(8))
        page = "".join(f"<{rng.choice(['div', 'br'])} {' '.join(tag)} >" for tag in tags)
        stock, ours, _ = responses(page)
        for query in shapes:
            found = ours.xpath(queries.after_much_walking(query)).getall()
            assert found == stock.xpath(query).getall(), (query, page)


@pytest.mark.parametrize("seed", range(3))
def test_every_node_of_tag_soup(seed):
    rng = random.Random(seed)
    for _ in trials(1000):
        page = "<x-first/>"[: rng.choice([0, 10])] + soup(rng) + "</script><br>"
        stock, ours, _ = responses(page)
        for query in ("//*", "//text()", "//@*", "//body//comment()", "count(//@class)"):
            assert ours.xpath(query).getall() == stock.xpath(query).getall(), (query, page)


@pytest.mark.parametrize("seed", range(2))
def test_damaged_queries_fail_or_answer_as_in_parsel(seed):
    rng = random.Random(seed)
    stock, ours, _ = responses(queries.page(rng))
    for _ in trials(2000):
        query = queries.path(rng, 1)
        if "has-class" in query:  # which can crash lxml on nodes other than elements
            continue
        index = rng.randrange(len(query))
        query = query[:index] + rng.choice(["", "", " ", *"()[]/.:$'*-,=1e"]) + query[index + 1 :]
        if not re.search(r"following::|^/ *=|1/\.", query):  # where lxml goes wrong
            assert outcome(ours.xpath, query) == outcome(stock.xpath, query), query


@pytest.mark.parametrize("seed", range(2))
def test_numbers_keep_libxml2s_last_digit(seed):
    rng = random.Random(seed)
    stock, ours, _ = responses("<p>")
    for _ in trials(2000):
        digits = "".join(rng.choices("00123456789", k=rng.randint(1, 26)))
        point = rng.randint(0, len(digits))
        text = f"{digits[:point]}.{digits[point:]}{rng.choice(['', '', 'e-7', 'E+3'])}"
        for query in (text, f"string(-{text})", f"number(' {text}')", f"round({text})"):
            assert ours.xpath(query).get() == stock.xpath(query).get(), query


@pytest.mark.parametrize("counted", ["*", "p"])
def test_older_cssselects_test_for_an_only_child(counted):
    test = f"count(parent::*/child::{counted}) = 1"
    steps = ["p", "b", "*", "node()", "@*", "p/ancestor::*", "a/following-sibling::p"]
    shapes = [
        f"//{{}}[{test}]",
        f"//{{}}[not({test}) or @id]",
        f"//{{}}[{test} and position() = 1]",
    ]
    assert_same_answers(
        random.Random(0), "xpath", lambda r: r.choice(shapes).format(r.choice(steps))
    )
    assert Query({"it": every(xpath=f"//p[{test}]")}).streamable
