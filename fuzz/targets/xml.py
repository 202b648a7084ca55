"""XML reads as in expat if it is well-formed, and always alike on a tree and in any chunks."""

from contextlib import suppress
from random import Random
from typing import Any
from xml.parsers.expat import ExpatError

from fuzz.inputs import pack, split, unpack
from fuzz.walking import walk
from streamhtml import (
    IncompleteDocument,
    Limits,
    Query,
    TokenTooLarge,
    count,
    every,
    first,
    parse,
    rows,
)
from streamhtml.extraction._stopping import StopFinder
from tests.support.fields import in_chunks
from tests.support.xml_documents import broken, nodes_of, read_by_expat, well_formed

DICTIONARY = "xml.dict"
FIELDS = {
    "nodes": every(xpath="//node()"),
    "words": every(xpath="//node()", text=True),
    "instructions": every(xpath="//processing-instruction('p')"),
    "named": count(xpath="//node()[name() = 'p' or local-name() = 'price']"),
    "spaced": every("[id*='a b']::attr(ID), g|*::attr(xml|lang)"),
    "items": rows("item, a:has(b)", {"link": first("link::text"), "id": first("::attr(id)")}),
}
STREAMED = Query(FIELDS, tree="xml")
ON_DOM = Query({**FIELDS, "spaces": count(xpath="//*[namespace-uri()][lang('a')]")}, tree="xml")
LIMITED = Query({"all": count(xpath="//node()")}, tree="xml", limits=Limits(max_token=80))
STOPPING = Query({"it": first("a", text=True)}, tree="xml")


def example(rng: Random) -> bytes:
    return pack(rng, rng.choice([well_formed, broken, broken])(rng))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    found = outcome(STREAMED, [page])
    assert outcome(STREAMED, split(rng, page)) == found
    on_dom = outcome(ON_DOM, [page])
    assert (on_dom and {name: on_dom[name] for name in FIELDS}) == found
    assert stop([page]) == stop(split(rng, page))
    # A long numeric reference is held back, and so limited, only if a chunk ends within it.
    if b"&#" not in page:
        assert outcome(LIMITED, split(rng, page)) == outcome(LIMITED, [page])
    if not found:
        assert read_if_well_formed(page) is None
        return
    document = parse(page, tree="xml", encoding="utf-8", profile="source_mapped")
    walk(document)
    if (expected := read_if_well_formed(page)) is not None:
        assert without_doctype(nodes_of(document.root)) == without_doctype(expected)


def outcome(query: Query, chunks: list[bytes]) -> Any:
    try:
        return in_chunks(query, chunks)
    except IncompleteDocument:
        return None
    except TokenTooLarge:
        return False


def stop(chunks: list[bytes]) -> int | None:
    finder = StopFinder(STOPPING, None)
    return max((finder.feed(chunk) or 0 for chunk in chunks), default=0) or finder.close()


def read_if_well_formed(page: bytes) -> list[Any] | None:
    """None too for what we read otherwise on purpose, such as declared entities."""
    has_declarations = b"<!DOCTYPE" in page and (b"&" in page or b"<!ATTLIST" in page)
    if has_declarations or b"<?xml:" in page.lower() or b"\0" in page or page.count(b"<") > 200:
        return None
    with suppress(ExpatError, UnicodeDecodeError):
        return read_by_expat(page.decode())  # type: ignore[no-any-return]
    return None


def without_doctype(nodes: list[Any]) -> list[Any]:
    """expat also normalizes the whitespace in a public identifier."""
    return [node for node in nodes if node[0] != "doctype"]
