"""Well-formed XML reads as in expat, on a tree and in one pass, whole and in chunks."""

from random import Random

import pytest

from fuzz.inputs import split
from streamhtml import IncompleteDocument, Query, every, first, parse, rows
from tests.support.fields import in_chunks
from tests.support.sanitizer import trials
from tests.support.xml_documents import (
    ATTRIBUTES,
    NAMES,
    nodes_of,
    read_by_expat,
    well_formed,
)

MARKUP = Query({"nodes": every(xpath="/node()")}, tree="xml")
VALUES = Query(
    {
        "texts": every("::text"),
        "comments": every(xpath="//comment()", text=True),
        **{
            name: rows(
                name.replace(":", "|").replace(".", r"\."),
                {key: first(xpath=f"@{key}") for key in ATTRIBUTES},
            )
            for name in NAMES
        },
    },
    tree="xml",
)


def encoded(rng, text):
    """With a byte order mark, a declaration, both or neither."""
    label, codec = rng.choice(
        [(None, "utf-8"), (None, "utf-8-sig"), ("UTF-8", "utf-8"), ("utf-16", "utf-16")]
    )
    if rng.random() < 0.3:
        label = codec = rng.choice(["koi8-r", "windows-1251"])
        text = "".join(each if each.encode(codec, "ignore") else "я" for each in text)
    declaration = f"<?xml version='1.0' encoding='{label}' ?>" if label else ""
    return (declaration + text).encode(codec)


def all_nodes(nodes):
    for node in nodes:
        yield node
        yield from all_nodes(node[3])


def chunkings(rng, data):
    return [[data], split(rng, data), [data[i : i + 1] for i in range(len(data))]]


def test_the_tree_is_expats():
    for seed in trials(8000):
        rng = Random(seed)
        data = encoded(rng, well_formed(rng))
        document, expected = parse(data, tree="xml"), read_by_expat(data)
        assert nodes_of(document.root) == expected, data
        assert read_by_expat(document.html) == expected, data


def test_one_pass_gives_expats_values():
    assert VALUES.streamable
    for seed in trials(2400):
        rng = Random(seed)
        data = encoded(rng, well_formed(rng))
        nodes = list(all_nodes(read_by_expat(data)))
        elements = [(name, dict(own)) for kind, name, own, _ in nodes if kind == "element"]
        for chunks in chunkings(rng, data):
            found = in_chunks(VALUES, chunks, encoding=None)
            assert found["texts"] == [own for kind, _, own, _ in nodes if kind == "text"], data
            assert len(found["comments"]) == sum(node[0] == "comment" for node in nodes), data
            for name in NAMES:
                expected = [
                    {key: own.get(key) for key in ATTRIBUTES}
                    for each, own in elements
                    if each == name
                ]
                assert found[name] == expected, data


def test_one_pass_writes_markup_that_expat_reads_back():
    assert MARKUP.streamable
    for seed in trials(2400):
        rng = Random(seed)
        data = encoded(rng, well_formed(rng))
        expected = [node for node in read_by_expat(data) if node[0] != "doctype"]
        for chunks in chunkings(rng, data):
            markup = "".join(in_chunks(MARKUP, chunks, encoding=None)["nodes"])
            assert read_by_expat(markup) == expected, data


def test_every_cut_before_the_roots_end_raises():
    for seed in trials(400):
        text = well_formed(Random(seed))
        text = (
            f"<?xml version='1.0'?><root>{parse(text, tree='xml').css_first(':root').html}</root>"
        )
        for end in range(0, len(text), 1 + len(text) // 100):
            with pytest.raises(IncompleteDocument):
                parse(text[:end], tree="xml")
            with pytest.raises(IncompleteDocument):
                MARKUP.extract(text[:end])
