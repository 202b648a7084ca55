import random
from concurrent.futures import ThreadPoolExecutor

import pytest
import scrapy
from lxml import etree
from parsel.xpathfuncs import has_class, set_xpathfunc
from scrapy import FormRequest
from scrapy.linkextractors import LinkExtractor

from scrapy_streamhtml import HandoverError, Selector, StreamHtmlResponse
from scrapy_streamhtml._document.lxml import handover, pairing
from streamhtml import BudgetExceeded, Limits
from tests.support.oracle import needs_libxml2_2_14, responses
from tests.support.sanitizer import slow_when_sanitized, trials
from tests.support.soup import soup

PAGE = """<base href="/other/"><p id=a>one<b>1</b>two</p><p id=b>three</p><a href=next>n</a>
<form action=go><input name=q value=tea></form>"""
ONE_HANDOVER = {"streamhtml/lxml_handovers": 1}


def test_a_node_that_another_thread_selects_during_a_handover_is_in_the_same_tree(monkeypatch):
    _, response, stats = responses(PAGE)
    first, pair, late = response.css("p")[0], pairing.pair, []

    def pair_while_a_thread_selects(*arguments):
        monkeypatch.setattr(pairing, "pair", pair)
        with ThreadPoolExecutor() as pool:
            late.extend(pool.submit(first.css, "b").result())
        return pair(*arguments)

    monkeypatch.setattr(pairing, "pair", pair_while_a_thread_selects)
    element = first.root
    assert [each.root.getparent() for each in late] == [element]
    assert stats == ONE_HANDOVER


def test_earlier_selectors_and_later_queries_see_edits_to_the_root():
    _, response, stats = responses(PAGE)
    first, second = response.css("p")
    second.root.set("class", "new")
    first.root.remove(first.root[0])
    assert first.get() == '<p id="a">one</p>'
    assert second.attrib == {"id": "b", "class": "new"}
    assert response.css(".new")[0].root is second.root
    assert stats == ONE_HANDOVER


def test_drops_before_and_after_a_handover_both_hold():
    _, response, _ = responses(PAGE)
    bold, link = response.css("b, a")
    bold.drop()
    assert response.selector.root.xpath("//p[1]/text()") == ["onetwo"]
    assert bold.root.getparent() is None
    link.drop()
    assert response.css("a, b") == []


def test_code_that_needs_lxml_works():
    stock, ours, stats = responses(PAGE)
    assert LinkExtractor().extract_links(ours) == LinkExtractor().extract_links(stock)
    assert FormRequest.from_response(ours).url == "http://shop.example/other/go?q=tea"
    assert ours.selector.root.base_url == stock.selector.root.base_url
    assert stats == ONE_HANDOVER


@needs_libxml2_2_14
def test_every_node_is_paired_with_lxmls():
    rng = random.Random(0)
    for _ in trials(500):
        page = "<!--a--><!--b--><p>" + soup(rng)
        nodes = Selector(text=page).xpath("//* | //comment()")
        before = nodes.getall()
        assert nodes[0].root is not None
        assert nodes.getall() == before, page


@needs_libxml2_2_14
def test_a_few_nodes_are_paired_without_the_rest():
    rng = random.Random(0)
    for _ in trials(500):
        page = "<!--a--><p>" + soup(rng)
        query = f"(//* | //comment())[position() mod 7 = {rng.randrange(1, 4)}]"
        nodes, stock = Selector(text=page).xpath(query), scrapy.Selector(text=page).xpath(query)
        paths = [[n.root.getroottree().getpath(n.root) for n in each] for each in (nodes, stock)]
        assert paths[0] == paths[1], page


def test_only_the_branches_of_given_out_nodes_are_paired():
    selector = Selector(text="<h1>Tea</h1><ul>" + "<li><a>x</a>" * 100)
    assert selector.css("h1")[0].root.text == "Tea"
    assert sorted({each.tag for each in selector._document.native.successor.elements.values()}) == [
        "body",
        "h1",
        "html",
        "ul",
    ]


def test_a_page_that_is_used_only_for_its_root_is_not_parsed_twice():
    selector = Selector(text=PAGE)
    assert selector.root.tag == "html"
    assert selector.css("#b::text").get() == "three"
    assert not selector._document.source.is_parsed


@pytest.mark.parametrize(
    "body", [b"<p>\xff\xe2\x82</p>", b"<p>a</p>\xc2\xa0", b"\x1c<p>a\0</p> ", b"<p>\0</p>\n\0"]
)
@pytest.mark.parametrize("padding", [b"", b"<p>" + b"a" * 5000], ids=["short", "long"])
def test_lxml_gets_the_text_that_scrapy_would_give_it(body, padding):
    stock, ours, _ = responses(body.replace(b"<p>", padding + b"<p>"), encoding="utf-8")
    assert etree.tostring(ours.selector.root) == etree.tostring(stock.selector.root)


@pytest.fixture
def other_libxml2(monkeypatch):
    """As in 2.11, bare text is wrapped in a <p>, and a <textarea> may hold elements."""
    parse = handover.parse

    def parse_otherwise(source, base_url):
        root = parse(source, base_url)
        for body in root.xpath("//body[text()]"):
            body.insert(0, root.makeelement("p"))
        for textarea in root.iter("textarea"):
            textarea.append(root.makeelement("a"))
        return root

    monkeypatch.setattr(etree, "LIBXML_VERSION", (2, 11, 9))
    monkeypatch.setattr(handover, "parse", parse_otherwise)


@pytest.mark.usefixtures("other_libxml2")
@pytest.mark.parametrize("before", ["", "text", "<textarea><a></textarea>", "<p></html>"])
def test_nodes_are_kept_where_another_libxml2_nests_otherwise(before):
    selector = Selector(text=before + "<a id=ad></a><a id=first>1</a><a id=second>2</a>")
    ad, first, second = selector.xpath("//a")
    ad.drop()
    assert (first.root.get("id"), second.root.text) == ("first", "2")
    assert selector.xpath("//a[@id]").getall() == ['<a id="first">1</a>', '<a id="second">2</a>']


@pytest.mark.usefixtures("other_libxml2")
def test_any_page_can_be_handed_to_another_libxml2():
    rng = random.Random(0)
    for _ in trials(300):
        page = "<!--a-->text<br>" + soup(rng)
        elements = Selector(text=page).xpath("//*")
        names = [element.xpath("name()").get() for element in elements]
        for name, element in zip(names, elements, strict=True):
            assert element.root.tag == name or not name.isalnum(), page


@needs_libxml2_2_14
def test_a_node_that_lxml_loses_has_no_root_but_still_answers():
    selector = Selector(text="<b>" * 3000 + "<a href=x>end</a>")
    link = selector.css("a")[0]
    with pytest.raises(HandoverError, match="2,048"):
        _ = link.root
    assert link.css("::attr(href)").get() == "x"
    assert selector.root.tag == "html"


def test_a_registered_function_hands_over_only_when_it_is_used():
    _, response, stats = responses(PAGE)
    set_xpathfunc("is-b", lambda context: context.context_node.get("id") == "b")
    try:
        assert response.xpath("//p[has-class('x')]") == []
        assert not stats
        assert response.xpath("//p[is-b()]/text()").getall() == ["three"]
    finally:
        set_xpathfunc("is-b", None)
    assert stats == ONE_HANDOVER


def test_a_replaced_has_class_is_the_one_that_runs():
    set_xpathfunc("has-class", lambda context, name: True)
    try:
        assert len(Selector(text=PAGE).xpath("//p[has-class('x')]")) == 2
    finally:
        set_xpathfunc("has-class", has_class)


def test_functions_in_other_namespaces_run_in_lxml():
    functions = etree.FunctionNamespace("urn:shop")
    functions["answer"] = lambda context: 42
    functions.prefix = "shop"
    try:
        assert Selector(text=PAGE).xpath("shop:answer()").get() == "42.0"
    finally:
        del functions.prefix
    math = {"math": "http://exslt.org/math"}
    assert Selector(text=PAGE).xpath("math:max(//b)", namespaces=math).get() == "1.0"


def test_an_lxml_element_can_be_a_variable():
    element = Selector(text="<p id=b>").css("p")[0].root
    assert Selector(text=PAGE).xpath("//p[@id = $p/@id]/text()", p=element).get() == "three"


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(("tags", "allowed"), [(1, 5000), (4, 2500)])
@slow_when_sanitized
def test_a_handover_that_would_outlast_the_budget_is_refused(tree, tags, allowed):
    def response(count):
        body = f"<div {' '.join(f'a{number}' for number in range(count))}>" * tags
        return StreamHtmlResponse(
            "data:,", body=body.encode(), tree=tree, limits=Limits(budget=0.1)
        )

    assert len(response(allowed).css("div")[0].root.keys()) == allowed
    crowded = response(allowed + 1)
    with pytest.raises(BudgetExceeded, match=r"attributes.*STREAMHTML_BUDGET"):
        _ = crowded.selector.root
    assert len(crowded.css("div").attrib) == allowed + 1


@pytest.mark.parametrize("dropped", ["<b>x<i>y</i>z</b>", "<!--x-->"])
@pytest.mark.parametrize(("before", "after"), [("a\x01", "b"), ("", "\x0cb"), ("<br>a", "\x02")])
def test_a_drop_beside_a_control_character_is_replayed(dropped, before, after):
    """Stock lxml raises ValueError for this drop."""
    selector = Selector(text=f"<p>{before}{dropped}{after}<u>c</u></p>")
    selector.xpath("//b | //comment()").drop()
    expected = f"<p>{before}{after}<u>c</u></p>"
    assert selector.css("p").get() == expected
    assert selector.root.tag == "html"
    assert selector.css("p").get() == expected


def test_a_selector_whose_type_is_changed_is_answered_by_lxml():
    def as_xml(response):
        paragraph = response.css("p")[0]
        paragraph.type = "xml"
        return paragraph.get(), paragraph.css("BR").getall(), paragraph.xpath("br")[0].type

    stock, ours, _ = responses("<p>a<br>")
    assert as_xml(ours) == as_xml(stock) == ("<p>a<br/></p>", [], "xml")
