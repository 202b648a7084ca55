"""The edges of the compiled short cuts, each compared with stock Scrapy."""

import pytest

from tests.support.oracle import needs_libxml2_2_14, outcome, responses


@pytest.mark.parametrize("index", [0, 1, 2, -1, -3, True, 2**70, -(2**70), "0"])
def test_a_list_is_indexed_as_any_other(index):
    stock, ours, _ = responses("<p>a<p>b")
    assert outcome(lambda: ours.css("p::text")[index].get()) == outcome(
        lambda: stock.css("p::text")[index].get()
    )


@pytest.mark.parametrize("query", ["//p/text()", "//p/text() | //b", "//b | //i/text()", "1 + 1"])
def test_a_list_may_mix_strings_with_other_results(query):
    stock, ours, _ = responses("<p>a<b>b</b><i>c</i>")
    assert ours.xpath(query).getall() == stock.xpath(query).getall()


@needs_libxml2_2_14
def test_attribute_names_that_share_a_place_in_the_cache_stay_apart():
    names = ["axb", "ayb", "AZB", "aéb", "axyb", "a" * 32, "a" * 33, "é"]
    stock, ours, _ = responses("".join(f"<p {name}=1 {name}x=2>" for name in names * 2))
    assert [p.attrib for p in ours.css("p")] == [p.attrib for p in stock.css("p")]


@needs_libxml2_2_14
def test_each_byte_of_a_value_is_written_as_lxml_writes_it():
    tags = (f"<a href='a{chr(code)}b' title='a{chr(code)}b'></a>" for code in range(1, 162))
    stock, ours, _ = responses("".join(tags))
    assert ours.css("a").getall() == stock.css("a").getall()


@pytest.mark.parametrize("count", [1, 7, 8, 9, 31, 32, 33, 100])
def test_no_node_is_lost_between_batches(count):
    rows = "".join(f"<b class='row{number % 3}'>{number}</b>" for number in range(count))
    stock, ours, _ = responses(f"<div>{rows}</div>")
    steps = ["text()", "*", "node()", "b", "*[@class='row1']", "text()[33]", "*[@class='row2'][22]"]
    for step in steps:
        query = f"//div/descendant::{step}"
        assert ours.xpath(query).getall() == stock.xpath(query).getall()
