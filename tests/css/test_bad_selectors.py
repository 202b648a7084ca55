"""A bad selector gets the documented error, which quotes it, wherever it is given."""

import re

import parsel
import pytest
from cssselect import SelectorError

from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse
from streamhtml import Query, Scanner, every, parse

PAGE = "<p class=a>text"
PLACES = {
    "lxml tree": lambda css: parse(PAGE, tree="lxml").css(css),
    "html5 tree": lambda css: parse(PAGE).css(css),
    "response": lambda css: StreamHtmlResponse("data:,", body=PAGE.encode()).css(css),
    "Scanner": lambda css: Scanner().on(css, element=print),
    "LinkExtractor": lambda css: LinkExtractor(restrict_css=css),
    "Query": lambda css: Query({"it": every(css)}),
}


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize(
    "css",
    [
        *("p[", "p::", "p::attr(1)", ":nth-child(x)", "::text p", ":not(::text)", ":has()", "/*"),
        *(":lang('') :unknown", ":lang(''):nth-child()", "(" * 900, ":not(" * 400 + ")" * 400),
    ],
    ids=lambda css: css[:20],
)
def test_the_error_quotes_the_selector(place, css):
    with pytest.raises(ValueError if place == "Query" else SelectorError) as caught:
        PLACES[place](css)
    assert css[:200] in str(caught.value)


@pytest.mark.parametrize("place", PLACES)
@pytest.mark.parametrize("css", [":lang('')", ".a" * 600], ids=["lang", "classes"])
def test_what_is_odd_but_valid_is_accepted(place, css):
    assert PLACES[place](css) is not None


@pytest.mark.parametrize(
    "xpath",
    [
        "//p[re:test(., '(')]",
        "//p[re:test(., 'a{99999999999999999999}')]",
        "//p[re:test(., concat(@class, '('))]",
        "re:test(string(//p), concat(//p/@class, '('))",
        r"re:replace(string(//p), 't', '', '\9')",
        r"re:replace(string(//p), 't', '', '\g<name>')",
    ],
)
def test_a_bad_regular_expression_is_quoted_except_where_parsel_defines_the_error(xpath):
    for tree in ("lxml", "html5"):
        with pytest.raises(ValueError, match=re.escape(xpath)):
            parse(PAGE, tree=tree).xpath(xpath)
        with pytest.raises(ValueError, match=re.escape(xpath)):
            Query({"it": every(xpath=xpath)}, tree=tree).extract(PAGE)
    with pytest.raises((re.error, OverflowError, IndexError)) as stock:
        parsel.Selector(PAGE).xpath(xpath)
    with pytest.raises(stock.type):
        StreamHtmlResponse("data:,", body=PAGE.encode()).xpath(xpath)


def test_a_step_that_is_numbered_over_and_over_runs_on_the_dom():
    query = Query({"it": every(xpath="//p" + "[1]" * 60, text=True)})
    assert not query.streamable
    assert query.extract(PAGE) == {"it": ["text"]}
