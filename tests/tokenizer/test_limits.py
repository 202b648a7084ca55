import pytest

from streamhtml import BudgetExceeded, Limits, Text, TokenTooLarge, TooDeep, tokenize
from tests.support.tokens import Collector, ErrorCollector, read

LIMITS = Limits(max_token=1000)
TOKENS = [
    *("<a{}>", "</a{}>", "<a {}>", "<a b={}>", "<a b='{}'>", '<a b="{}">', '<a b="{}'),
    *("<!--{}-->", "<!--{}", "<!{}>", "<?a {}>", "<!doctype {}>"),
]


def chunked(page, size):
    return [page[start : start + size] for start in range(0, len(page), size)]


@pytest.mark.parametrize("size", [1, 7, 999, 5000])
@pytest.mark.parametrize("template", TOKENS)
def test_max_token_is_a_tokens_length_however_it_arrived(template, size):
    def chunks(length):
        return chunked("text" + template.format("x" * (length - len(template) + 2)), size)

    assert read(Collector(), chunks(1000), limits=LIMITS).tokens[0] == Text("text")
    with pytest.raises(TokenTooLarge, match="max_token"):
        read(Collector(), chunks(1001), limits=LIMITS)


@pytest.mark.parametrize("size", [1, 7, 50_000])
@pytest.mark.parametrize("mode", ["data", "rcdata", "rawtext", "script", "plaintext", "cdata"])
@pytest.mark.parametrize("unit", ["x", "&", "&xxx", "< ", "é", "]"])
def test_text_is_not_a_token_that_is_held(unit, mode, size):
    text = unit * 2000
    sink = read(Collector(), chunked(text, size), mode=mode, limits=Limits(max_token=10))
    assert sink.tokens == [Text(text)]


def test_a_stream_may_be_longer_than_max_input_and_max_nodes():
    limits = Limits(max_input=10, max_nodes=10, max_depth=1)
    assert len(list(tokenize("<a></a>" * 100, limits=limits))) == 200


def test_max_depth_counts_open_elements():
    assert len(list(tokenize("<b>" * 5, limits=Limits(max_depth=5)))) == 5
    with pytest.raises(TooDeep, match="max_depth"):
        list(tokenize("<b>" * 6, limits=Limits(max_depth=5)))


@pytest.mark.parametrize("size", [10, 300_000])
def test_the_budget_adds_up_over_chunks(size):
    chunks = chunked("<a>" * 100_000, size)
    with pytest.raises(BudgetExceeded) as caught:
        read(Collector(), chunks, limits=Limits(budget=0.002))
    assert caught.value.parsed < 300_000
    assert read(Collector(), ["<a>"], limits=Limits(budget=60)).tokens


@pytest.mark.parametrize("attribute", ["a=b ", 'a="b" ', "a='b' ", "a/"])
def test_the_budget_stops_inside_a_tag(attribute):
    with pytest.raises(BudgetExceeded) as caught:
        read(Collector(), ["<p " + attribute * 2_000_000 + ">"], limits=Limits(budget=0.002))
    assert caught.value.parsed == 0


def test_errors_are_bounded():
    assert len(read(ErrorCollector(), ["\0" * 200_000]).errors) == 100_000
