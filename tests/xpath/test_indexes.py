"""Queries that use what an arena keeps between them, while its nodes are dropped one by one."""

import random

import pytest

from scrapy_streamhtml import Selector
from tests.support import queries
from tests.support.oracle import needs_libxml2_2_14, outcome, responses
from tests.support.sanitizer import trials

CSS = ["{}", "{}:first-child", "{}:nth-child(2)", "{}:first-of-type", "* > {}:nth-of-type(2)"]
XPATH = [
    *("//{}[1]", ".//{}[1]/text()", "(.//{})[1]", "{}[1]", "node()[2]", "following::{}"),
    *("//{}/preceding-sibling::node()[1]", "//{}/following-sibling::node()[1]", "//{}/text()"),
    *("descendant::{}[count(preceding-sibling::*) < 2][2]", "//*[count(.//{}[1]) = 1]"),
]


@needs_libxml2_2_14
def test_each_drop_leaves_what_it_leaves_in_lxml():
    rng = random.Random(0)
    for _ in trials(25):
        page = queries.page(rng, 80)
        stock, ours, stats = responses(page)
        left = list(zip(stock.css("*"), ours.css("*"), strict=True))
        while len(left) > 1:
            expected, found = left[rng.choice([-1, rng.randrange(1, len(left))])]
            expected.drop()
            expected.root.tail = None
            found.drop()
            for kind, forms in (("css", CSS), ("xpath", XPATH)):
                for form in rng.sample(forms, 3):
                    query = form.format(rng.choice(queries.NAMES))
                    # lxml's following axis leaves a dropped subtree.
                    pair = rng.choice([left[0], rng.choice(left)]) if kind == "css" else left[0]
                    theirs, mine = (outcome(getattr(each, kind), query) for each in pair)
                    assert mine == theirs, (query, page)
            left = [pair for pair in left if pair[0].root in left[0][0].root.iter()]
        assert not stats


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_id_finds_the_first_element_that_is_left(tree):
    page = Selector(text="<div><p id=a>1</p></div><p id=b>2</p><p id=a>3</p>", tree=tree)
    assert page.xpath("id('b a')/text()").getall() == ["1", "2"]
    page.css("#b").drop()
    assert page.xpath("id('b a')/text()").getall() == ["1"]
    page.css("div").drop()
    assert page.xpath("id('b a')/text()").getall() == ["3"]


def test_a_drop_does_not_change_the_ids_of_another_selector_on_the_page():
    _, response, _ = responses("<p id=a>tea</p>")
    edited, other = Selector(response), Selector(response)
    edited.xpath("id('a')").drop()
    assert (len(edited.xpath("id('a')")), len(other.xpath("id('a')"))) == (0, 1)
