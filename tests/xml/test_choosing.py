"""A query that names no tree reads XML as XML."""

import pickle

import pytest

from streamhtml import IncompleteDocument, Query, every, first
from tests.support.fields import in_chunks

#: Only XML has text in a <link>.
LINK = Query({"link": first("link::text")})
DECLARATION = "<?xml version='1.0'?>"


@pytest.mark.parametrize("encoding", [None, "utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("start", "is_xml"),
    [
        *((f"<{root}>", True) for root in ("rss", "feed", "urlset", "sitemapindex", "rdf:RDF")),
        ("\n<feed xmlns='http://www.w3.org/2005/Atom'>", True),
        (f'{DECLARATION}\r\n<?xml-stylesheet href="a"?><!-- <html> --><shop>', True),
        (f"{DECLARATION}<!DOCTYPE shop [<!ENTITY a '<html>'>]><shop>", True),
        (f"{DECLARATION}<html5>", True),
        (f"{DECLARATION}<!--{'x' * 70_000}--><shop>", True),
        ("<!-- é --><!DOCTYPE rss><rss>", True),
        (f"{DECLARATION}<html xmlns='http://www.w3.org/1999/xhtml'>", False),
        (f"{DECLARATION}<!-- a --><HTML>", False),
        (f"{DECLARATION}<!DOCTYPE html><p>", False),
        ('<?xml encoding="utf-8"?><div>', False),
        ("<feedback>", False),
        ("<my-app><rss>", False),
        ("Our <feed>", False),
        ("<shop>", False),
    ],
    ids=lambda value: str(value)[:60],
)
def test_the_start_decides(start, is_xml, encoding):
    page = f"{start}<link>a</link>"
    page = page.encode(encoding) if encoding else page
    step = 1 + len(page) // 500
    chunks = [page[i : i + step] for i in range(0, len(page), step)]
    expected = {"link": "a" if is_xml else None}
    assert LINK.extract(page) == in_chunks(LINK, chunks, encoding=None) == expected


@pytest.mark.parametrize("page", [DECLARATION, "<rss version='2", f"{DECLARATION}<sho"])
def test_xml_that_is_cut_before_its_root_is_still_xml(page):
    with pytest.raises(IncompleteDocument):
        LINK.extract(page)
    with pytest.raises(IncompleteDocument):
        in_chunks(LINK, page)


@pytest.mark.parametrize(("tree", "link"), [("lxml", None), ("html5", None), ("xml", "a")])
@pytest.mark.parametrize("root", ["rss", "html"])
def test_a_named_tree_is_kept(tree, link, root):
    assert Query(LINK.fields, tree=tree).extract(f"<{root}><link>a</link>") == {"link": link}


@pytest.mark.parametrize(
    "field",
    [first("g|a::text"), first(xpath="//g:a/text()"), first("::attr(g|b)"), first("[g|b]::text")],
)
def test_a_prefix_needs_xml(field):
    query = pickle.loads(pickle.dumps(Query({"it": field})))
    assert (query.tree, query.named_tree, query.streamable) == ("xml", None, True)
    assert query.extract("<rss><g:a g:b='1'>1</g:a></rss>") == {"it": "1"}
    with pytest.raises(ValueError, match='If it is XML, give the query tree="xml"'):
        query.extract("<shop><g:a>1</g:a></shop>")
    with pytest.raises(ValueError, match="Undefined namespace prefix"):
        Query({"it": field}, tree="lxml")


def test_one_query_reads_both_kinds_by_turns():
    query = Query({"names": every("B, b")})
    for _ in range(2):
        assert query.extract("<B>1</B>") == {"names": ["<b>1</b>"]}
        assert query.extract("<rss><B>1</B></rss>") == {"names": ["<B>1</B>"]}
