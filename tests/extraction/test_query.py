"""Fields, their options, and the Query as an object."""

import base64
import copy
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from decimal import Decimal, InvalidOperation
from types import SimpleNamespace

import pytest
import scrapy

from corpus import generate_page
from streamhtml import ConversionError, Limits, Query, count, every, first, rows
from tests.support.fields import in_chunks, on_each_lane

PAGE = """<h1> Green\n<b>tea</b>\xa0</h1>
<ul><li><a href=/1>a</a><i>4.50</i><ul><li><a href=/2>b</a><i>1</i></ul><li><i>free</i></ul>"""


@dataclass
class Offer:
    url: str


class OfferItem(scrapy.Item):
    url = scrapy.Field()


URL = {"url": first(xpath="a/@href")}


@on_each_lane
@pytest.mark.parametrize(
    ("field", "value"),
    [
        (first("h1", text=True), "Green tea\xa0"),
        (first("i::text", convert=Decimal), Decimal("4.50")),
        (first("q"), None),
        (first("q", default="none", convert=int), "none"),
        (first("b::attr(id)", default=0), 0),
        (first(xpath="string(//q)", default="none"), ""),
        (first(xpath="count(//i) > 2"), "1"),
        (every("a::text", convert=str.upper), ["A", "B"]),
        (every("q"), []),
        (every("q", default=False), False),
        (count("li"), 3),
        (count("q", convert=bool), False),
        (count("q", default=-1), -1),
        (rows("li", URL), [{"url": "/1"}, {"url": "/2"}, {"url": None}]),
        (rows(URL, xpath="//li[a]", item=Offer), [Offer("/1"), Offer("/2")]),
        (rows("li li", URL, item=OfferItem), [OfferItem(url="/2")]),
        (rows("li li", URL, item=Offer, convert=lambda offer: offer.url), ["/2"]),
        (rows("q", URL, default="none"), "none"),
        (rows("li li", {"itself": count("li")}), [{"itself": 1}]),
        (
            rows("body > ul", {"li": rows(xpath="li", fields={"in": rows("li li", URL)})}),
            [{"li": [{"in": [{"url": "/2"}]}, {"in": []}]}],
        ),
    ],
)
def test_a_field_and_its_options(query_on_lane, field, value):
    query = query_on_lane({"it": field})
    for found in (query.extract(PAGE)["it"], in_chunks(query, PAGE)["it"]):
        assert (found, type(found)) == (value, type(value))


def test_rows_nest_to_any_depth():
    field, value = first(xpath="text()"), "deep"
    for _ in range(50):
        field, value = rows(xpath="b", fields={"it": field}), [{"it": value}]
    query = Query({"it": rows("body", {"it": field})})
    assert query.streamable
    assert query.extract("<b>" * 50 + "deep") == {"it": [{"it": value}]}


@on_each_lane
def test_a_failing_convert_names_the_field_and_the_value(query_on_lane):
    query = query_on_lane({"offers": rows("li", {"price": first("i::text", convert=Decimal)})})
    with pytest.raises(ConversionError, match=r"'offers\.price' cannot convert 'free'") as caught:
        query.extract(PAGE)
    assert type(caught.value.__cause__) is InvalidOperation
    copied = pickle.loads(pickle.dumps(caught.value))
    assert (copied.field, copied.value, str(copied)) == ("offers.price", "free", str(caught.value))


@pytest.mark.parametrize("item", [Offer, OfferItem])
def test_an_item_class_that_lacks_a_field_is_named_with_the_row(item):
    query = Query({"offers": rows("li", {"link": first("a::text")}, item=item)})
    with pytest.raises(ConversionError, match=r"'offers' cannot convert \{'link': 'a'\}: .*link"):
        query.extract(PAGE)


@pytest.mark.parametrize("tree", ["lxml", "html5"])
@pytest.mark.parametrize(
    ("field", "reason"),
    [
        (first("a["), "Expected an attribute name"),
        (first("a::href"), "::href is unknown"),
        (first(":not(" * 3000), "nested too deeply"),
        (first(xpath="//a["), "Invalid expression"),
        (first(xpath="//q[nothing(.)]"), "Unregistered function"),
        (first(xpath="//q[@id=$id]"), "Undefined variable"),
        (first(xpath="//q[re:test(., '(')]"), "Invalid regular expression"),
        (rows("a::text", {}), "needs a selector of elements"),
        (rows(xpath="count(a)", fields={}), "needs a selector of elements"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_invalid_selector_fails_when_the_query_is_built(field, reason, tree):
    with pytest.raises(ValueError, match=rf"field 'outer\.it' has the invalid .*{reason}"):
        Query({"outer": rows("li", {"it": field})}, tree=tree)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (first, "either a CSS selector or xpath="),
        (lambda: every("a", xpath="//a"), "either a CSS selector or xpath="),
        (lambda: count(b"a"), "must be a str"),
        (lambda: first("a", convert="int"), "must be callable"),
        (lambda: rows("a"), "fields must be a mapping"),
        (lambda: Query([first("a")]), "fields must be a mapping"),
        (lambda: Query({"a": "a::text"}), "field 'a' must be first"),
        (lambda: Query({1: first("a")}), "name of a field must be a str"),
        (lambda: Query({}, limits=10), "must be a Limits object"),
        (lambda: Query({}).extract(None), "must be str or bytes"),
    ],
)
def test_wrong_arguments_are_named(mistake, message):
    with pytest.raises(TypeError, match=message):
        mistake()


def test_explain_gives_the_lane_and_a_reason_for_each_field():
    fields = {"h": first("h1"), "r": rows("li", {"n": count("a"), "t": every(xpath="//title")})}
    query = Query(fields)
    assert not query.streamable
    assert query.explain().splitlines() == [
        "On the DOM.",
        "  h: first 'h1' streams",
        "  r: rows 'li' streams",
        "  r.n: count 'a' streams",
        "  r.t: every '//title' needs the DOM, because it starts from the document rather than "
        "from its row (.// starts from the row)",
    ]
    assert Query({"h": first("h1")}).explain().startswith("Streamed in one pass.\n")


@pytest.mark.parametrize(
    "selector",
    [
        *("a#b.c[d^=e]", "a:not(.b)", ":is(a, b)", "a b > c + d ~ e, f", "a:nth-child(2n+1)"),
        *("a:nth-of-type(2)", "a:last-child", "a:nth-last-child(12)", "a:has(> b)", "a:empty"),
        *("a:contains(b)", "a:not(nav a)", "a ::text", "a::attr(b)", "//li[last()]", "//a | //b"),
        '//a[starts-with(translate(@b, "C", "c"), "c")]/@d',
        '//dt[.="Price"]/following-sibling::dd[1]',
        '//p[contains(text(), "x")]',
        "//a[ancestor::nav]",
        "//dd[preceding-sibling::*[1][self::dt]]",
    ],
)
def test_what_the_docs_say_streams(selector):
    field = every(xpath=selector) if selector.startswith("/") else every(selector)
    assert Query({"it": field}).streamable


@pytest.mark.parametrize(
    ("xpath", "values"),
    [
        ("//i[.=1]/../a/text()", ["b"]),
        ("//i[.=1]/ancestor::li/a/text()", ["a", "b"]),
        ("//b/following::a/text()", ["a", "b"]),
        ("//i[.=1]/preceding::a[1]/text()", ["b"]),
        ("(//i)[3]/text()", ["free"]),
    ],
)
def test_what_does_not_stream_still_works(xpath, values):
    query = Query({"it": every(xpath=xpath)})
    assert not query.streamable
    assert query.extract(PAGE) == in_chunks(query, PAGE) == {"it": values}


@pytest.mark.parametrize(
    "predicates",
    [
        "[string(a" * 40 + ")]" * 40,
        "[a" * 40 + "[1]]" * 40,
        "[a" + "/descendant-or-self::a" * 40 + "]",
        "[a" + "/ancestor-or-self::a" * 40 + "]",
        "[last() - 11]" * 12,
    ],
    ids=lambda predicates: predicates[:20],
)
def test_predicates_that_would_grow_exponentially_on_a_stream_use_the_dom(predicates):
    query = Query({"a": first(xpath=f"//a{predicates}")})
    assert "too complex" in query.explain()
    assert query.extract("<a><b>x</b></a>") == {"a": None}


def test_the_html5_tree_is_a_browsers_and_is_not_streamed():
    fields = {"cells": rows("table > tbody > tr", {"td": every("td::text")}), "p": first("p")}
    page = b"<table><tr><td>a<td>b</table><b><p>c</b>d"
    query = Query(fields, tree="html5")
    expected = {"cells": [{"td": ["a", "b"]}], "p": "<p><b>c</b>d</p>"}
    assert query.extract(page) == in_chunks(query, [page[:9], page[9:]]) == expected
    assert list(query.iter_rows("cells", page)) == expected["cells"]
    assert Query(fields).extract(page)["cells"] == []
    assert not query.streamable
    assert query.explain().startswith("On the DOM: the html5 tree cannot be streamed")
    with pytest.raises(ValueError, match="oak"):
        Query(fields, tree="oak")


def test_a_query_is_immutable():
    inner = dict(URL)
    fields = {"offers": rows("li li", inner)}
    query = Query(fields)
    inner.clear()
    fields.clear()
    query.extract(PAGE)["offers"].clear()
    assert query.extract(PAGE) == {"offers": [{"url": "/2"}]}
    with pytest.raises(AttributeError, match="immutable"):
        query.tree = "html5"
    with pytest.raises(TypeError):
        query.fields["more"] = first("a")


@on_each_lane
def test_threads_share_a_query(query_on_lane):
    query = query_on_lane(
        {
            "cards": rows("article:has(img)", {"h": first("h2"), "n": first(xpath="count(.//p)")}),
            "links": every(xpath="//a[re:test(@href, 'a.*e')][contains(., 'e')]/@href"),
        }
    )
    pages = [generate_page(150_000, seed=seed) for seed in range(4)]
    expected = list(map(query.extract, pages))
    assert all(result["cards"] and result["links"] for result in expected)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(query.extract, pages * 10)) == expected * 10


STORED = Query(
    {
        "name": first("h1", text=True, default="?"),
        "links": every(xpath="//a/@href"),
        "items": count("li"),
        "offers": rows("li li", {"price": first("i::text", convert=Decimal)}, item=SimpleNamespace),
    },
    tree="lxml",
    limits=Limits(max_depth=99, budget=None),
)
#: As release 0.1.0 wrote it into paused jobs and queues, which every later one has to read.
STORED_PICKLE = base64.b64decode(
    "gASVVgIAAAAAAACMCWZ1bmN0b29sc5SMB3BhcnRpYWyUk5SMG3N0cmVhbWh0bWwuZXh0cmFjdGlvbi5xdWVyeZSMBVF1"
    "ZXJ5lJOUhZRSlChoBSl9lCiMBHRyZWWUjARseG1slIwGbGltaXRzlIwRc3RyZWFtaHRtbC5saW1pdHOUjAZMaW1pdHOU"
    "k5QpgZR9lCiMCW1heF9pbnB1dJRKAAAAIIwJbWF4X25vZGVzlEoALTEBjAltYXhfdG9rZW6USgAAAASMCW1heF9kZXB0"
    "aJRLY4wGYnVkZ2V0lE51YnVOdJRifZQojARuYW1llGgCjBxzdHJlYW1odG1sLmV4dHJhY3Rpb24uZmllbGRzlIwFZmly"
    "c3SUk5SFlFKUKGgbjAJoMZSFlH2UKIwHZGVmYXVsdJSMAT+UjAR0ZXh0lIh1TnSUYilSlIwFbGlua3OUaAJoGYwFZXZl"
    "cnmUk5SFlFKUKGgoKX2UjAV4cGF0aJSMCS8vYS9AaHJlZpRzTnSUYilSlIwFaXRlbXOUaAJoGYwFY291bnSUk5SFlFKU"
    "KGgyjAJsaZSFlH2UTnSUYilSlIwGb2ZmZXJzlGgCaBmMBHJvd3OUk5SFlFKUKGg8jAVsaSBsaZSFlH2UKIwGZmllbGRz"
    "lH2UjAVwcmljZZRoAmgbhZRSlChoG4wHaTo6dGV4dJSFlH2UjAdjb252ZXJ0lIwHZGVjaW1hbJSMB0RlY2ltYWyUk5Rz"
    "TnSUYilSlHOMBGl0ZW2UjAV0eXBlc5SMD1NpbXBsZU5hbWVzcGFjZZSTlHVOdJRiKVKUdYWUUpQu"
)


def test_a_stored_pickle_still_loads():
    loaded = pickle.loads(STORED_PICKLE)
    assert (loaded, hash(loaded)) == (STORED, hash(STORED))
    assert loaded.extract(PAGE)["offers"] == [SimpleNamespace(price=Decimal(1))]


@pytest.mark.parametrize("protocol", range(pickle.HIGHEST_PROTOCOL + 1))
def test_a_query_is_pickled_as_its_definition(protocol):
    data = pickle.dumps(STORED, protocol)
    assert pickle.loads(data) == copy.deepcopy(STORED) == STORED
    assert b"streamhtml._stream" not in data
    assert b"descendant" not in data


def test_a_query_with_a_lambda_cannot_be_pickled():
    with pytest.raises((pickle.PicklingError, AttributeError), match="lambda"):
        pickle.dumps(Query({"it": first("a", convert=lambda text: text)}))


def test_repr_is_the_definition():
    query = Query({"r": rows("li", {"a": first(xpath="a", text=True, default=0)})}, tree="html5")
    assert eval(repr(query)) == query


def test_queries_need_no_scrapy():
    script = "import sys, streamhtml; sys.exit(bool({'scrapy', 'twisted'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0
