"""Feeds as sites serve them."""

import codecs

import pytest

from streamhtml import IncompleteDocument, Query, count, every, first, parse, rows
from tests.support.fields import in_chunks, on_each_lane

ITEM = {
    "title": first("item > title::text"),
    "link": first("item > link::text"),
    "date": first("pubDate::text"),
    "price": first("g|price::text"),
    "about": first("description", text=True),
}
FIELDS = {"items": rows("item", ITEM)}
TEA = {"title": "Thé", "link": "/1", "date": "Mon", "price": "4 €", "about": "Green"}
CUP = {"title": "Cup", "link": "/2", "date": "Tue", "price": "9 €", "about": "Blue"}
DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'
BODY = """<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0"><channel><title>Shop</title>
<item><title>Thé</title><description>Green</description><link>/1</link>
<pubDate>Mon</pubDate><g:price>4 €</g:price></item>
<item id="2"><title><![CDATA[Cup]]></title><description>Blue</description><link>/2</link>
<pubDate>Tue</pubDate><g:price>9 €</g:price></item>
</channel></rss>
"""
CLEAN = DECLARATION + BODY
WARNING = "<br />\n<b>Warning</b>:  Undefined $x in <b>/www/feed.php</b> on line <b>3</b><br />\n"


def declared(label):
    return CLEAN.replace("UTF-8", label)


SAME_AS_CLEAN = {
    "clean": CLEAN.encode(),
    "no declaration": BODY.encode(),
    "blank lines first": f"\r\n \n{CLEAN}".encode(),
    "a byte order mark": CLEAN.encode("utf-8-sig"),
    "marks and blank lines": f"\ufeff\n\ufeff{CLEAN}".encode(),
    "a comment first": f"<!-- généré -->\n{CLEAN}".encode(),
    "two declarations": (DECLARATION + CLEAN).encode(),
    "a declaration without its ?": CLEAN.replace("?>", ">").encode(),
    "a style sheet": f'{DECLARATION}<?xml-stylesheet href="a.xsl"?>{BODY}'.encode(),
    "RSS 0.91's doctype": f'<!DOCTYPE rss PUBLIC "-//N//DTD RSS 0.91//EN" "a.dtd">{BODY}'.encode(),
    "CRLF": CLEAN.replace("\n", "\r\n").encode(),
    "UTF-16": declared("UTF-16").encode("utf-16"),
    "UTF-16, big-endian": codecs.BOM_UTF16_BE + declared("UTF-16").encode("utf-16-be"),
    "UTF-8 that says UTF-16": declared("utf-16").encode(),
    "Windows-1252 that says Latin-1": declared("ISO-8859-1").encode("cp1252"),
    "Latin-9 after blank lines": f"\n\n{declared('iso-8859-15')}".encode("iso-8859-15"),
    "an unknown encoding": declared("unicode-ish").encode(),
    "an undeclared prefix": CLEAN.replace("xmlns:g", "xmlns:h").encode(),
    "a default namespace": CLEAN.replace("<rss", '<rss xmlns="urn:a"').encode(),
    "control characters": CLEAN.replace("Gr", "G\x0b\0r&#11;")
    .replace("<li", "\x1f<l\x08i")
    .encode(),
    "an end tag in another case": CLEAN.replace("</item>", "</Item>").encode(),
    "a missing end tag": CLEAN.replace("</channel>", "").encode(),
    "unquoted and repeated attributes": CLEAN.replace('id="2"', "id=2 id=3 new").encode(),
    "a < in an attribute": CLEAN.replace('id="2"', 'id="<2, <b>new</b>"').encode(),
    "a warning after the declaration": (DECLARATION + WARNING + BODY).encode(),
    "Latin-9 after a comment": f"<!-- a -->{declared('iso-8859-15')}".encode("iso-8859-15"),
    "a warning between items": CLEAN.replace("<item id", f"{WARNING}<item id").encode(),
    "a cache's note last": f"{CLEAN}<!-- Served in 0.1s -- by a cache -->".encode(),
    "a host's markup last": f"{CLEAN}<script>if (a<b) c()</script><br><img src=a>".encode(),
    "a host's markup in capitals": f"{CLEAN}<CENTER><IMG SRC=a><BR>".encode(),
    "padding last": CLEAN.encode() + b"\0" * 100,
    "two documents": CLEAN.replace(
        "<item id", f"</channel></rss>{DECLARATION}<rss><item id"
    ).encode(),
}
#: What is written in the first description, and the text that it gives.
DESCRIPTIONS = {
    "B&B, R & D, &": "B&B, R & D, &",
    "?a=1&copy=2&amp;b&#3": "?a=1&copy=2&b&#3",
    "a&nbsp;b &eacute;&hellip; &unknown;": "a\xa0b é… &unknown;",
    "<p>One<br>two<p>, <img src=a.jpg><b>three": "Onetwo, three",
    "</div>One</p> <B>two</b></br>": "One two",
    "<b><i>One</b></i><li>two<td>": "Onetwo",
    "<script>if (a<b) c('<')": "if (a<b) c('<')",
    "<textarea><plaintext>One": "One",
    "<meta charset=koi8-r>é": "é",
    "1 < 2, <3, a<=b, </3 <> <! <?": "1 < 2, <3, a<=b, </3 <> <! <?",
    "Ann <ann@a.test> <https://a.test/>": "Ann <ann@a.test> <https://a.test/>",
    "Cut <a href": "Cut <a href",
    'Cut <img src="http://a.te': 'Cut <img src="http://a.te',
    "<a title='Ann's'>One</a>": "One",
    "Cut <!-- more": "Cut",
    "Cut <?php echo": "Cut <?php echo",
    '<?xml:namespace prefix = o ns = "urn:o" /><o:p>One</o:p>': "One",
    "<![if !supportLists]>One": "<![if !supportLists]>One",
    "<![CDATA[a <![CDATA[b]]> c]]>": "a <![CDATA[b c]]>",
}


def everywhere(query, page):
    """The result, which is the same whole and byte by byte."""
    found = query.extract(page)
    assert in_chunks(query, [page[i : i + 1] for i in range(len(page))], encoding=None) == found
    return found


@on_each_lane
@pytest.mark.parametrize("form", SAME_AS_CLEAN)
def test_it_reads_like_a_clean_one(query_on_lane, form):
    assert everywhere(query_on_lane(FIELDS), SAME_AS_CLEAN[form])["items"] == [TEA, CUP]


@on_each_lane
@pytest.mark.parametrize("written", DESCRIPTIONS)
def test_a_description_costs_no_other_field(query_on_lane, written):
    page = BODY.replace("Green", written).encode()
    expected = [{**TEA, "about": DESCRIPTIONS[written]}, CUP]
    assert everywhere(query_on_lane(FIELDS), page)["items"] == expected


def test_an_unclosed_comment_does_not_run_on_to_the_next():
    page = CLEAN.replace("Green", "Green<!-- more").replace("Blue", "Blue<!-- more -->")
    assert everywhere(Query(FIELDS), page)["items"] == [TEA, CUP]


@on_each_lane
def test_a_warning_before_it_costs_nothing_once_the_tree_is_named(query_on_lane):
    query = query_on_lane(FIELDS, tree="xml")
    assert everywhere(query, (WARNING + CLEAN).encode())["items"] == [TEA, CUP]
    with pytest.raises(IncompleteDocument, match="<rss>"):
        query.extract(WARNING + CLEAN[:-10])


@on_each_lane
def test_a_warning_hides_neither_the_root_nor_the_declaration(query_on_lane):
    fields = {"titles": every(xpath="channel/item/title/text()"), "roots": count(xpath="/*")}
    page = (WARNING * 2 + declared("koi8-r").replace("é", "Ж").replace("€", "")).encode("koi8-r")
    found = everywhere(query_on_lane(fields, tree="xml"), page)
    assert (found["titles"], found["roots"]) == (["ThЖ", "Cup"], 1)


@on_each_lane
@pytest.mark.parametrize(("rest", "root"), [("", None), ("<source><job/>", "source")])
def test_a_warning_does_not_pass_for_a_whole_feed(query_on_lane, rest, root):
    with pytest.raises(IncompleteDocument) as raised:
        query_on_lane(FIELDS).extract(DECLARATION + WARNING + rest)
    assert raised.value.root == root


@on_each_lane
@pytest.mark.parametrize("rest", ["", "<!--a-->", "<?a b?>"])
def test_a_lone_break_is_a_root(query_on_lane, rest):
    query = query_on_lane({"all": every(xpath="/node()"), "root": first(xpath=".")}, tree="xml")
    found = everywhere(query, f"<br />\n{rest}".encode())
    assert ("".join(found["all"]), found["root"]) == (f"<br/>{rest}", "<br/>")


def test_a_given_encoding_overrules_the_declaration():
    page = declared("koi8-r").encode("cp1252")
    assert Query(FIELDS).extract(page, encoding="latin1")["items"] == [TEA, CUP]


def test_an_undeclared_encoding_is_guessed():
    page = BODY.replace("Green", "Thé vert parfumé, récolté à la main. " * 5).encode("cp1252")
    assert everywhere(Query(FIELDS), page)["items"][0]["title"] == "Thé"


def test_entities_are_neither_fetched_nor_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("<!ENTITY b 'secret'>")
    subset = (
        f"<!ENTITY a 'x'><!ENTITY b SYSTEM '{secret.as_uri()}'><!ENTITY % c SYSTEM '{secret}'>%c;"
    )
    page = f"<!DOCTYPE rss SYSTEM '{secret}' [{subset}]><rss id='&a;'>&a; &b;</rss>"
    assert parse(page, tree="xml").css("::text, ::attr(id)") == ["&a;", "&a; &b;"]


@pytest.mark.parametrize("last", ["<title><![CDATA[C", "<item id", "<g:price>9", "</channel>"])
@pytest.mark.parametrize("size", [1, 1000])
@pytest.mark.parametrize("css", ["item", "item:not(:lang(fr))"], ids=["stream", "dom"])
def test_a_feed_that_is_cut_short_gives_its_complete_rows_and_then_raises(last, size, css):
    query = Query({"items": rows(css, ITEM)}, tree="xml")
    assert query.streamable == (css == "item")
    page = CLEAN[: CLEAN.index(last) + len(last)].encode()
    chunks = (page[start : start + size] for start in range(0, len(page), size))
    found = []
    with pytest.raises(IncompleteDocument, match="ends before its root element <rss> closes"):
        found.extend(query.iter_rows("items", chunks))
    assert found == ([TEA, CUP] if last == "</channel>" else [TEA])


@on_each_lane
@pytest.mark.parametrize("page", ["", " ", DECLARATION, "Too many requests", '{"error": 1}'])
def test_what_has_no_root_raises(query_on_lane, page):
    with pytest.raises(IncompleteDocument, match="before any root element"):
        query_on_lane({"all": count("*")}, tree="xml").extract(page)


def test_a_query_that_is_done_does_not_read_as_far_as_the_cut():
    assert Query({"shop": first("title::text")}).extract(CLEAN[:-50]) == {"shop": "Shop"}
