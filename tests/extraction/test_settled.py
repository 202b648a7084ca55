"""The items that a query gives from the tree of a page that was cut short."""

from random import Random

import pytest

from streamhtml import IncompleteDocument, Query, count, every, first, rows
from streamhtml._tree import build_tree
from streamhtml.extraction._settled import find_settled
from streamhtml.extraction.query import result_of
from tests.support.sanitizer import trials

TREES = ["lxml", "html5"]
TABLE = "<h2>Tea</h2><table><tr id=0><td>a</td></tr><tr id=1><td>b</td></tr>"
CELL = {"cell": first("td::text")}


def settled(field, page, tree):
    query = Query({"items": field}, tree=tree)
    found = find_settled(query, page.encode(), lambda cut: build_tree(cut, tree, None))
    return result_of(query, [found])["items"]


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    "rest",
    [
        *("", "<", "<tr id=2", "<tr id=2><td>c", "<tr id=2><td>c</t", "<tr><!-- a > b"),
        *('<tr id=2><td title="a > b', "<tr title='<b>a</b> <i>", "<tr><td><textarea>a > b"),
        "<tr><td><script>a > b",
    ],
)
def test_the_rows_that_have_ended_are_given_wherever_the_cut_is(tree, rest):
    page = TABLE + rest
    assert settled(rows("tr", CELL), page, tree) == [{"cell": "a"}, {"cell": "b"}]
    assert settled(every("tr::inner-text"), page, tree) == ["a", "b"]
    assert settled(every("td::text, textarea::text, script::text"), page, tree) == ["a", "b"]


@pytest.mark.parametrize("tree", TREES)
@pytest.mark.parametrize(
    ("field", "expected"),
    [
        (every("tr::attr(id)"), ["0", "1", "2"]),
        (every("tr:nth-child(odd) td::text"), ["a"]),
        (every("tr:has(td)::attr(id)"), ["0", "1"]),
        (every("tr:last-child::attr(id)"), []),
        (every(xpath="//tr[last()]/@id"), []),
        (every(xpath="count(//tr)"), []),
        (rows("td", {"id": first(xpath="../@id")}), [{"id": "0"}, {"id": "1"}]),
        (rows("td", {"row": first(xpath="..", text=True)}), [{"row": "a"}, {"row": "b"}]),
        (rows("tr", {"n": count(xpath="preceding-sibling::tr")}), [{"n": 0}, {"n": 1}]),
        (rows("tr", {"n": count(xpath="following-sibling::tr")}), []),
        (rows("tr", {"total": first(xpath="//tfoot")}), []),
    ],
    ids=repr,
)
def test_an_item_waits_for_all_that_it_looks_at(tree, field, expected):
    assert settled(field, TABLE + "<tr id=2><td>c", tree) == expected


def test_lxmls_tree_is_certain_once_the_root_has_ended():
    field = rows("tr", {"all": count(xpath="//tr")})
    assert settled(field, f"<html>{TABLE}</table></html>", "lxml") == [{"all": 2}] * 2


PIECES = [
    *(f"<{name}>" for name in "div div p p b a li table tr td td br textarea".split()),
    *(f"</{name}>" for name in "div div p p b a li table tr td textarea textarea body".split()),
    *('<p title="a > b">', "<img alt='<p>' id=1>", "<!-- a > b -->", "x", "y ", "z", "&amp;"),
]
SELECTORS = [
    *("p", "div > p", "b p", "td", "p, img", "p:first-child", "p:last-child", "p:nth-child(2)"),
    *(
        "div:has(a) p",
        "div:not(:has(a)) p",
        "p:empty",
        "p + p",
        "p:only-of-type",
        "div:last-child p",
    ),
    "table:first-child td",
]
PATHS = [
    *("//p/..", "(//p)[2]", "//p[last()]", "//div[2]/p", "//p[following::a]", "//*[. = 'x']"),
    *("//p[not(following-sibling::p)]", "//a/preceding::p[1]", "descendant::p[2]"),
]
LEAVES = ["//text()", "//@*", "//comment()", "//p[a]/text()", "//*[not(b)]/@title", "//node()"]
FIELDS = [
    *(".", "text()", "@title", "..", "../@title", "../p", "following-sibling::*", "following::p"),
    *("preceding-sibling::*", "preceding::*", "ancestor::div", "//a", "name(..)", "string()"),
    *("count(ancestor::*)", "../preceding-sibling::node()", "preceding-sibling::p/../a"),
]


def random_field(chance):
    inner = {"own": first(xpath="."), "other": every(xpath=chance.choice(FIELDS))}
    return chance.choice(
        [
            rows(chance.choice(SELECTORS), inner),
            rows(xpath=chance.choice(PATHS), fields=inner),
            every(chance.choice(SELECTORS) + chance.choice(["", "::text", "::inner-text"])),
            every(xpath=chance.choice(LEAVES)),
        ]
    )


@pytest.mark.parametrize("tree", TREES)
def test_no_rest_of_the_page_changes_an_item_that_was_given(tree):
    chance, given = Random(0), 0
    for _ in trials(16_000):
        page = "<body>" + "".join(chance.choices(PIECES, k=chance.randint(3, 24)))
        field, cut = random_field(chance), chance.randrange(len(page))
        items = settled(field, page[:cut], tree)
        whole = iter(Query({"items": field}, tree=tree).extract(page)["items"])
        assert all(item in whole for item in items), (field, page[:cut], page[cut:])
        given += len(items)
    assert given > 20


def test_no_rest_of_an_xml_document_changes_an_item_that_was_given():
    chance, given = Random(0), 0
    pieces = [*PIECES, "<col>", "</col>", "<![CDATA[<p>a</p>]]>", "<?p a > b?>"]
    for _ in trials(8000):
        page = f"<rss>{''.join(chance.choices(pieces, k=chance.randint(3, 24)))}</rss>"
        field, cut, items = random_field(chance), chance.randrange(len(page)), []
        if "inner-text" in field.selector:
            continue
        query = Query({"items": field}, tree="xml")
        with pytest.raises(IncompleteDocument):
            items.extend(query.iter_rows("items", page[:cut]))
        whole = iter(query.extract(page)["items"])
        assert all(item in whole for item in items), (field, page[:cut], page[cut:])
        given += 0 if query.streamable else len(items)
    assert given > 5
