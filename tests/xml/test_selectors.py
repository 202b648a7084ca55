"""What CSS and XPath mean in the xml tree."""

from random import Random

import pytest
from lxml import etree
from parsel import Selector

from streamhtml import Query, every, first, parse
from tests.support import queries
from tests.support.fields import field, in_chunks, on_each_lane
from tests.support.sanitizer import trials

PAGE = """<?p one?><shop xmlns="urn:shop" xmlns:g="urn:g" xml:lang="en-GB">
<item id="1" Type="A" type="a\tb c"><price>1</price><g:price g:unit="kg">2</g:price></item>
<Item ID="2" xml:lang="fr" xmlns:g="urn:other" checked=""><g:salePrice>3</g:salePrice><h:price
>4</h:price><Цена Вид="x">5</Цена></Item></shop>"""


@on_each_lane
@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("item", ["12"]),
        ("Item", ["345"]),
        ("ITEM", []),
        ("price", ["1"]),
        ("|price", ["1"]),
        ("g|price", ["2"]),
        (r"g\:price", ["2"]),
        ("g|salePrice", ["3"]),
        ("g|saleprice", []),
        ("g|*", ["2", "3"]),
        ("*|price", ["1", "2", "4"]),
        ("Цена[Вид]", ["5"]),
        ("Item > :not(g|*, h|price)", ["5"]),
        (":has(> g|salePrice)", ["345"]),
        ("g|price:first-of-type, g|*:last-child", ["2"]),
        ("#1, #2", ["12"]),
        ("[ID]::attr(ID)", ["2"]),
        ("[Type=a]", []),
        ("[Type=a i]", ["12"]),
        ("[type='A B C']", []),
        ("[type='a b c']::attr(Type)", ["A"]),
        ("[checked]::attr(checked)", [""]),
        ("[g|unit=kg], [*|lang=fr]", ["2", "345"]),
        ("::attr(g|unit)", ["kg"]),
        (":root > :nth-child(2)::attr(xml|lang)", ["fr"]),
        (":scope > item", ["12"]),
    ],
)
def test_css(query_on_lane, css, expected):
    assert query_on_lane({"it": every(css, text=True)}, tree="xml").extract(PAGE)["it"] == expected
    found = parse(PAGE, tree="xml").css(css)
    assert [getattr(each, "text", each) for each in found] == expected


@pytest.mark.parametrize(
    ("xpath", "expected"),
    [
        ("item/g:price/@g:unit", ["kg"]),
        ("/shop/Item/@ID | //@id", ["1", "2"]),
        ("//g:*", ["2", "3"]),
        ("//g:*[2]", []),
        ("//@g:*", ["kg"]),
        ("//*[local-name() = 'price']", ["1", "2", "4"]),
        ("//*[name() = 'g:salePrice']", ["3"]),
        ("concat(name(//@g:unit), ' ', local-name(//@g:unit))", ["g:unit unit"]),
        ("//*[namespace-uri() = 'urn:g']", ["2"]),
        ("//*[not(*)][namespace-uri() = 'urn:shop']", ["1", "5"]),
        ("//*[not(namespace-uri())]", ["4"]),
        ("//@*[namespace-uri()]", ["en-GB", "kg", "fr"]),
        ("//*[not(*)][lang('EN')]", ["1", "2"]),
        ("//text()[lang('fr')]", ["3", "4", "5"]),
        ("/processing-instruction('p')", ["one"]),
        ("/processing-instruction()[. = 'one']", ["one"]),
        ("//*[re:test(., '^[23]$')]", ["2", "3"]),
    ],
)
def test_xpath(xpath, expected):
    query = Query({"it": every(xpath=xpath, text=True)}, tree="xml")
    assert query.extract(PAGE)["it"] == expected
    found = parse(PAGE, tree="xml").css_first("shop").xpath(xpath)
    assert [getattr(each, "text", each) for each in found] == expected


def test_languages_are_those_of_xml():
    assert parse(PAGE, tree="xml").css("*|price:lang(en)::text") == ["1", "2"]


def as_xml(rng):
    """One of the pages that the seeded queries suit, made well-formed by lxml."""
    root = Selector(queries.page(rng).replace("og:t", "t").replace("\f", " ")).root
    return etree.tostring(root, encoding="unicode")


def test_seeded_xpath_selects_what_lxml_selects():
    for seed in trials(2400):
        rng = Random(seed)
        page, xpath = as_xml(rng), queries.path(rng, depth=1)
        try:
            expected = Selector(page, type="xml").xpath(xpath).getall()
        except ValueError:
            continue
        found = Query({"it": every(xpath=xpath)}, tree="xml").extract(page)["it"]
        assert found == expected, (xpath, page)


def test_seeded_fields_give_the_same_in_one_pass_as_on_a_tree():
    compared = 0
    for seed in trials(1600):
        rng = Random(seed)
        page, fields = f"<rss>{queries.page(rng)}</rss>", {"it": field(rng)}
        try:
            query = Query(fields, tree="xml")
        except ValueError:  # It has a pseudo-class of HTML.
            continue
        on_dom = Query({**fields, "up": first(xpath="..")}, tree="xml")
        assert in_chunks(query, page)["it"] == on_dom.extract(page)["it"], (fields, page)
        compared += query.streamable
    assert compared


@pytest.mark.parametrize(
    "css",
    ["a::markdown", "::inner-text", "a::before", ":checked", ":hover", ":is(:link)", ":dir(ltr)"],
)
def test_css_for_html_is_refused(css):
    with pytest.raises(ValueError, match="has no meaning in XML"):
        Query({"it": first(css)}, tree="xml")
    with pytest.raises(ValueError, match="has no meaning in XML"):
        Query({"it": first(css)}).extract("<rss/>")
    with pytest.raises(Exception, match="has no meaning in XML"):
        parse("<rss/>", tree="xml").css(css)


@pytest.mark.parametrize("css", ["g:price", "atom:link"])
def test_a_colon_in_css_gets_advice(css):
    with pytest.raises(ValueError, match=r"written prefix\|name"):
        Query({"it": first(css)}, tree="xml")


def test_a_colon_gets_advice_where_no_tree_is_named():
    with pytest.raises(ValueError, match=r"written prefix\|name"):
        Query({"it": first("g:price::text")})


def test_the_namespace_axis_is_refused():
    with pytest.raises(ValueError, match="no namespace nodes"):
        parse(PAGE, tree="xml").xpath("//namespace::*")
