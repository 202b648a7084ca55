import random

import pytest

from streamhtml import ParseError, Position, parse
from tests.support.sanitizer import trials
from tests.support.soup import soup

both_trees = pytest.mark.parametrize("tree", ["html5", "lxml"])


def positions(page, **options):
    nodes = parse(page, profile="source_mapped", **options).root.descendants
    return [(node.name or node.text, node.position) for node in nodes]


def test_every_kind_of_node_has_a_position_but_implied_elements_have_none():
    assert positions("<!doctype html>\r\n<?a b><p>é<a<b c>x\r<!--d-->") == [
        ("html", (0, 1, 1)),
        ("a", (17, 2, 1)),
        ("html", None),
        ("head", None),
        ("body", None),
        ("p", (23, 2, 7)),
        ("é", (26, 2, 10)),
        ("a<b", (28, 2, 11)),
        ("x\n", (35, 2, 18)),
        ("d", (37, 3, 1)),
    ]


def test_moved_joined_and_reopened_nodes_point_to_where_they_were_written():
    found = [(name, at.offset) for name, at in positions("<table>a<tr>b</table><b><p>c</b>") if at]
    assert found == [("ab", 7), ("table", 0), ("tr", 8), ("b", 21), ("p", 24), ("b", 21), ("c", 27)]


def test_attributes_have_positions_even_when_merged_from_a_later_tag():
    document = parse("<body A=1\n b a><svg viewbox=1><body b c>", profile="source_mapped")
    body = document.root.children[0].children[1]
    assert body.position == Position(offset=0, line=1, column=1)
    assert body.attribute_positions == {"a": (6, 1, 7), "b": (11, 2, 2), "c": (38, 2, 29)}
    assert body.children[0].attribute_positions == {"viewBox": (20, 2, 11)}


@both_trees
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "shift_jis", "gb18030", "iso2022_jp", "cp1251"]
)
def test_offsets_are_in_the_original_bytes(tree, encoding):
    lines = [f" \0{'Чай' * (number % 9)}<b>Чай{number}</b>" for number in range(200)]
    page = "\n".join(lines).encode(encoding)
    label = encoding.removesuffix("-sig")
    document = parse(page, tree=tree, encoding=label, profile="source_mapped")
    elements = [node for node in document.root.descendants if node.name == "b"]
    tag = "<b>".encode("utf-16-le" if encoding == "utf-16" else "ascii")
    for number, element in enumerate(elements):
        offset, line, column = element.position
        assert page.startswith(tag, offset)
        assert (line, column) == (number + 1, lines[number].index("<") + 1)
        assert element.children[0].position == (offset + len(tag), line, column + 3)
    assert len(elements) == 200


@both_trees
def test_markup_is_found_at_its_position_in_tag_soup(tree):
    rng = random.Random(tree)
    for _ in trials(1000):
        page = soup(rng).encode()
        for node in parse(
            page, tree=tree, encoding="utf-8", profile="source_mapped"
        ).root.descendants:
            if node.kind != "text" and node.position:
                assert page.startswith(b"<", node.position.offset), page
            for name, at in node.attribute_positions.items():
                assert page[at.offset :].decode()[0].lower() in (name[0], "\0"), page


def test_errors_have_the_standards_names_and_positions_in_the_original():
    page = "<p>é\n<div a a/><br/>&#0;".encode("cp1252")
    assert parse(page, encoding="cp1252", profile="diagnostic").errors == [
        ParseError("duplicate-attribute", 13, 2, 9),
        ParseError("non-void-html-element-start-tag-with-trailing-solidus", 14, 2, 10),
        ParseError("null-character-reference", 24, 2, 20),
    ]
