import gc
import pickle
import random
import weakref

import parsel
import pytest
import scrapy.selector
from parsel.selector import CannotDropElementWithoutParent, CannotRemoveElementWithoutRoot
from scrapy.http import JsonResponse, TextResponse, XmlResponse

from scrapy_streamhtml import Selector, SelectorList
from tests.support import queries
from tests.support.oracle import needs_libxml2_2_14, outcome, responses
from tests.support.sanitizer import trials

PAGE = """<ul id=menu><li class=a>one <b>1</b> more</li><li>two &amp; 2</li></ul><!--note-->
<input checked value="x y"><script type=application/json>{"a": ["b", {"c": 1}]}</script>"""

USES = [
    lambda s: s.css("li").re(r"\d"),
    lambda s: s.css("li::text").re_first(r"(\w+) &"),
    lambda s: s.css("i").get(default="none"),
    lambda s: s.css("li").extract_first() + s.css("li")[1].extract(),
    lambda s: s.css("li")[1:].xpath("text()").extract(),
    lambda s: s.css("li").css("b::text").getall(),
    lambda s: s.css("li").xpath("$n + 1", n=1).getall(),
    lambda s: (s.css("input").attrib, s.css("i").attrib, s.xpath("//comment()").attrib),
    lambda s: s.css("li::text")[0].attrib,
    lambda s: s.css("li::text").xpath(".").getall() + s.css("li::text").css("b").getall(),
    lambda s: s.xpath("//comment()").xpath("..").getall(),
    lambda s: [(x.type, x.get()) for x in s.xpath("//text() | //@*") + s.xpath("1 + 1")],
    lambda s: s.css("b::text").xpath(".").getall(),
    lambda s: s.css("b::text").css("*").getall(),
    lambda s: s.css("b::text")[0].attrib,
    lambda s: (s.css("b::text").jmespath("@").getall(), s.css("b::text").re(r"\d")),
    lambda s: [(x.type, x.get()) for x in s.css("script").jmespath("a[1].c")],
    lambda s: [(x.type, x.get()) for x in s.css("b").jmespath("@")],
    lambda s: (s.xpath("//comment()").drop(), s.get()),
    lambda s: [repr(s), repr(s.css("li")), repr(s.xpath("1 = 1")), str(s.css("b")[0])],
    lambda s: [bool(x) for x in s.xpath("//b") + s.xpath("''") + s.xpath("false()")],
    lambda s: [x.root for x in s.xpath("//@id") + s.xpath("count(//li)") + s.xpath("true()")],
    lambda s: [(x.type, x.response, x.namespaces) for x in s.css("b, b::text")],
    lambda s: s.css("script").jmespath("a").getall() + s.css("ul").jmespath("a").getall(),
    lambda s: s.css("script::text").jmespath("a[1].c").get(),
    lambda s: s.xpath("r:test('a', 'a')", namespaces={"r": s.namespaces["re"]}).get(),
    lambda s: s.xpath("1", namespaces={"": "urn:x"}),
    lambda s: (s.register_namespace("x", "urn:x"), s.css("ul").xpath("x:li").getall()),
    lambda s: (s.css("ul")[0].register_namespace("x", "urn:x"), s.xpath("x:li")),
    lambda s: (s.remove_namespaces(), s.get()),
    lambda s: s.xpath(b"//b").getall(),
    lambda s: s.xpath("//é".encode()),
    lambda s: s.xpath(None),
    lambda s: s.css("li["),
    lambda s: s.css("li::nothing"),
    lambda s: pickle.dumps(s),
    lambda s: pickle.dumps(s.css("li")),
]


def result_of(use, selector):
    try:
        return use(selector)
    except Exception as error:
        return type(error)


@pytest.mark.parametrize("use", USES)
def test_the_api_is_parsels_and_needs_no_handover(use):
    stock, ours, stats = responses(PAGE)
    assert result_of(use, ours.selector) == result_of(use, stock.selector)
    assert not stats


@needs_libxml2_2_14
def test_queries_on_a_comment_are_as_in_parsel():
    """They are refused from parsel 1.12 on."""
    rng = random.Random(0)
    for _ in trials(40):
        stock, ours, stats = responses(f"{queries.page(rng)}<!--a--><p>b")
        for query in [queries.xpath(rng) for _ in range(20)]:
            expected = outcome(stock.xpath("//body//comment()").xpath, query)
            assert outcome(ours.xpath("//body//comment()").xpath, query) == expected, query
        assert not stats


@pytest.mark.filterwarnings("ignore:Method parsel.* is deprecated")
@pytest.mark.skipif(not hasattr(parsel.Selector, "remove"), reason="parsel 1.11 removed it")
def test_the_deprecated_remove_takes_the_following_text_too():
    for response in responses(PAGE)[:2]:
        response.css("b").remove()
        assert response.css("li").get() == '<li class="a">one </li>'


def test_instances_are_parsels_and_scrapys():
    found = Selector(text=PAGE).css("li")
    assert type(found) is type(found[:1]) is SelectorList
    assert isinstance(found, scrapy.selector.SelectorList)
    assert isinstance(found, parsel.SelectorList)
    assert isinstance(found[0], scrapy.Selector)
    assert isinstance(found[0], parsel.Selector)
    assert not hasattr(found[0], "__dict__")


@pytest.mark.parametrize(
    "arguments",
    [
        {"text": "<a><B>x</B></a>", "type": "xml"},
        {"text": '{"a": "<b>"}', "type": "json"},
        {"text": '{"a": "<b>"}'},
        {"text": "<b>x", "type": "text"},
        *({"text": text} for text in ("", " ", "\0", "12", ' "<b>" ', "null", "NaN", "1 2")),
        *({"body": body} for body in (b"", b" ", b"12", b"\xef\xbb\xbf[1]", bytearray(b"<b>"))),
        {"text": "\ufeff\ufeff\ufeff<b>é"},
        {"text": "<b>é".encode()},
        {"body": "\xa0<b>é \0".encode()},
        {"body": b"\xc2\xa0<b>\xff"},
        {"body": "<b>é".encode("utf-16"), "encoding": "utf-16"},
        {"response": XmlResponse("data:,", body=b"<a><B/></a>")},
        {"response": JsonResponse("data:,", body=b"[1]")},
        {"response": TextResponse("data:,", body=b"<b>x")},
        {"response": TextResponse("data:,", body=b"[1]"), "type": "html"},
        {"response": TextResponse("data:,"), "text": "both"},
        {"text": "x", "type": "yaml"},
        {"text": "x", "unknown": 1},
        {"root": {"a": 1}},
        {},
    ],
)
def test_arguments_are_scrapys(arguments):
    def describe(cls):
        selector = cls(**arguments)
        return selector.type, selector.get(), type(selector.root), str(selector.response)

    assert result_of(describe, Selector) == result_of(describe, scrapy.Selector)


@pytest.mark.parametrize("text", ["<b>x", '{"a": 1}', "<?xml version='1.0'?><A/>", "[b] x"])
def test_a_str_in_first_place_is_parsels_text(text):
    ours, stock = Selector(text), parsel.Selector(text)
    assert (ours.type, ours.get()) == (stock.type, stock.get())


@pytest.mark.parametrize("text", ["<b>x", ' {"a": 1}', "\n<?xml version='1.0'?><A/>", "[b] x"])
def test_a_subclass_that_passes_on_parsels_default_root_gets_parsels_detection(text):
    for arguments in ({"text": text}, {"body": text.encode()}):
        ours = Selector(**arguments, root=parsel.selector._NOT_SET)
        stock = scrapy.Selector(**arguments, root=parsel.selector._NOT_SET)
        assert (ours.type, ours.get()) == (stock.type, stock.get())


def test_huge_tree_limits_only_lxmls_tree():
    page = "<b>" * 300 + "<table><td>a"
    with pytest.warns(UserWarning, match="huge_tree"):
        assert not Selector(text=page, huge_tree=False).css("td")
    assert Selector(text=page, huge_tree=False, tree="html5").css("tbody td")


def test_bytes_in_first_place_are_refused_as_in_parsel():
    with pytest.raises(TypeError, match="should be of type str"):
        Selector(b"<b>x")


def test_an_unknown_tree_is_refused():
    with pytest.raises(ValueError, match="tree must be 'lxml'"):
        Selector(text=PAGE, tree="browser")


def test_a_subclass_makes_its_own_results_and_css_goes_through_its_xpath():
    class Items(SelectorList):
        pass

    class Tracing(Selector):
        selectorlist_cls = Items

        def __init__(self, *args, **kwargs):
            super().__init__(*args, **kwargs)
            self.queries = []

        def xpath(self, query, *args, **kwargs):
            self.queries.append(query)
            return super().xpath(query, *args, **kwargs)

    _, response, stats = responses(PAGE)
    items = Tracing(response).css("li")
    assert type(items) is Items
    assert items.css("b::text").getall() == ["1"]
    assert items[0].queries == ["descendant-or-self::b/text()"]
    assert not stats


def test_a_drop_joins_the_text_around_it_and_the_node_stays_readable():
    _, response, stats = responses(PAGE)
    item, bold = response.css("li")[0], response.css("b")[0]
    bold.drop()
    assert item.xpath("text()").getall() == ["one  more"]
    assert response.css("li").get() == '<li class="a">one  more</li>'
    assert (bold.get(), bold.xpath("..")) == ("<b>1</b>", [])
    assert not stats


def test_what_cannot_be_dropped_raises_parsels_errors():
    selector = Selector(text=PAGE)
    bold = selector.css("b")
    bold.drop()
    for parentless in (bold, selector):
        with pytest.raises(CannotDropElementWithoutParent):
            parentless.drop()
    with pytest.raises(CannotRemoveElementWithoutRoot):
        selector.css("li::text").drop()


def test_what_lxml_loses_is_kept():
    name = "x" * 150
    assert Selector(text=f"<{name} {name}=1>").css(name).attrib == {name: "1"}
    assert Selector(text="<p {{x}} a\x01=b>").css("p").attrib == {"{{x}}": "", "a\x01": "b"}
    assert Selector(text="<!--a-->").xpath("//comment()").getall() == ["<!--a-->"]
    deep = Selector(text="<b>" * 100_000 + "<a>end</a>")
    assert deep.css("a::text").get() == "end"
    assert deep.get().count("</b>") == 100_000


@pytest.mark.parametrize("kind", ["html", "xml", "json", "text"])
def test_the_type_may_come_second_as_in_parsel(kind):
    text = "[1]" if kind == "json" else "<a/>"
    ours, stock = Selector(text, kind), parsel.Selector(text, kind)
    assert (ours.type, ours.get()) == (stock.type, stock.get())


@pytest.mark.parametrize("query", ["b", "b::text"])
def test_a_cycle_through_a_result_is_collected(query):
    found = Selector(text="<b>x</b>").css(query)
    found[0].response = found
    reference = weakref.ref(found[0])
    del found
    gc.collect()
    assert reference() is None


def test_a_selector_can_be_given_another_class():
    class Shouting(Selector):
        __slots__ = ()

        def get(self):
            return super().get().upper()

    [bold] = Selector(text="<b>x</b>").css("b")
    bold.__class__ = Shouting
    assert (bold.get(), bold.css("::text").get()) == ("<B>X</B>", "X")


@pytest.mark.parametrize("text", ["<base href=/a/><p>é", "\ufeff<p>", ""])
def test_a_selector_of_a_text_has_scrapys_response(text):
    def describe(selector):
        response = selector.response
        facts = [type(response), response.url, response.body, response.encoding]
        return [*facts, response is selector.response, selector.root.base_url]

    assert describe(Selector(text=text)) == describe(scrapy.Selector(text=text))
