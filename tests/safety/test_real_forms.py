"""One page in the forms in which servers send it, through every lane."""

import codecs

import pytest
from w3lib.encoding import html_to_unicode

from streamhtml import Query, Rewriter, Scanner, every, first, parse
from tests.support.effort import LONG
from tests.support.fields import in_chunks
from tests.support.oracle import needs_libxml2_2_14, responses
from tests.support.sanitizer import slow_when_sanitized

TITLE, LINK, LINES = "Café – “thé” €5", "/thé?a=1&b=2", "one\ntwo"
PAGE = (
    "<!doctype html>\n<html><head>{meta}<title>Café – “thé” €5</title></head>\n"
    '<body><pre>one\ntwo</pre><br/><a class="x" href="/thé?a=1&amp;b=2">more</a></body></html>\n'
)
PLAIN = PAGE.format(meta="")
FIELDS = {
    "title": first("title::text"),
    "links": every("a.x::attr(href)"),
    "pre": first("pre::text"),
}
EXPECTED = {"title": TITLE, "links": [LINK], "pre": LINES}


def declaring(label):
    return PAGE.format(
        meta=f'<meta http-equiv="Content-Type" content="text/html; charset={label}">'
    )


def in_upper_case(page):
    for name in ("html", "head", "title", "body", "pre", "a"):
        page = page.replace(f"<{name}", f"<{name.upper()}").replace(
            f"/{name}>", f"/{name.upper()}>"
        )
    return page.replace("class=", "CLASS=").replace("href=", "HREF=")


XHTML = PLAIN.replace("<html>", '<html xmlns="http://www.w3.org/1999/xhtml">')

# Each form has the body, and the charset of its Content-Type.
READABLE = {
    "UTF-8": (PLAIN.encode(), "utf-8"),
    "undeclared UTF-8": (PLAIN.encode(), None),
    "undeclared Windows-1252": (PLAIN.encode("cp1252"), None),
    "a UTF-8 mark against the header": (PLAIN.encode("utf-8-sig"), "iso-8859-1"),
    "UTF-16LE": (codecs.BOM_UTF16_LE + PLAIN.encode("utf-16-le"), None),
    "UTF-16BE against the header": (codecs.BOM_UTF16_BE + PLAIN.encode("utf-16-be"), "utf-8"),
    "UTF-16 without a mark": (PLAIN.encode("utf-16-le"), "utf-16le"),
    "Windows-1252 called Latin-1": (declaring("ISO-8859-1").encode("cp1252"), None),
    "GB18030 called GB2312": (declaring("gb2312").encode("gb18030"), None),
    "a header against the page": (declaring("utf-8").encode("cp1252"), "windows-1252"),
    "UTF-8 that calls itself UTF-16": (declaring("utf-16").encode(), None),
    "an unknown label": (declaring("utf-9").encode(), None),
    "CRLF": (PLAIN.replace("\n", "\r\n").encode(), "utf-8"),
    "CR": (PLAIN.replace("\n", "\r").encode(), "utf-8"),
    "NULs": (PLAIN.replace("two", "t\0wo").encode() + bytes(500), "utf-8"),
    "an invalid byte": (PLAIN.encode().replace(b"more", b"m\xf6re"), "utf-8"),
    "upper case": (in_upper_case(PLAIN).encode(), "utf-8"),
    "XHTML": (f'<?xml version="1.0" encoding="windows-1252"?>\n{XHTML}'.encode("cp1252"), None),
    "a warning before it": (b"\n<b>Warning</b>: headers already sent\n" + PLAIN.encode(), None),
}
NO_PAGES = {
    "empty": (b"", None),
    "blank": (b" \r\n", None),
    "only a mark": (codecs.BOM_UTF8, None),
    "JSON": (b'{"title": "caf\\u00e9", "n": [1, 2]}', "utf-8"),
    "an image": (b"\x89PNG\r\n\x1a\n" + bytes(range(256)) * 3, None),
}
MISLABELLED = {
    "UTF-8 called Latin-1": (PLAIN.encode(), "iso-8859-1"),
    "Windows-1252 called UTF-8": (declaring("utf-8").encode("cp1252"), None),
    "undeclared UTF-16": (PLAIN.encode("utf-16-le"), None),
    "UTF-32": (PLAIN.encode("utf-32"), None),
}
FORMS = READABLE | NO_PAGES | MISLABELLED
QUERIES = [Query(FIELDS), Query(FIELDS, tree="html5")]
#: For pages that are cut, since XHTML looks like XML until its root has come.
ON_LXML = Query(FIELDS, tree="lxml")


def in_the_library(body, charset):
    for query in QUERIES:
        yield query.extract(body, encoding=charset)
        yield in_chunks(query, (body[i : i + 1] for i in range(len(body))), charset)


def assert_same_as_stock(body, charset):
    headers = {"Content-Type": f"text/html; charset={charset}" if charset else "text/html"}
    stock, ours, stats = responses(body, headers=headers)
    if stock.selector.type == "json":  # Before 1.12, parsel takes an HTML response for JSON too.
        assert (ours.selector.type, ours.selector.get()) == ("json", stock.selector.get())
        return
    expected = {
        "title": stock.css("title::text").get(),
        "links": stock.css("a.x::attr(href)").getall(),
        "pre": stock.css("pre::text").get(),
    }
    assert ours.extract(QUERIES[0]) == expected, body
    assert (ours.encoding, ours.text) == (stock.encoding, stock.text), body
    for query in ("/*", "//text()", "//@*"):
        assert ours.xpath(query).getall() == stock.xpath(query).getall(), body
    # With w3lib 2.5, a failed guess gives text that is not in the encoding that Scrapy reports.
    if html_to_unicode(f"charset={stock.encoding}", body)[1] == stock.text:
        assert ON_LXML.extract(body, encoding=stock.encoding) == expected, body
    assert "streamhtml/lxml_handovers" not in stats


@pytest.mark.parametrize("form", READABLE)
def test_the_library_reads_the_right_text(form):
    body, charset = READABLE[form]
    assert list(in_the_library(body, charset)) == [EXPECTED] * 4
    for tree in ("lxml", "html5"):
        assert parse(body, tree=tree, encoding=charset).css("title::text") == [TITLE]
    scanner = Scanner().on("a.x", element=lambda a, found: found.append(a.attrs["href"]))
    assert scanner.scan(body, [], encoding=charset) == [LINK]


@pytest.mark.parametrize("form", READABLE)
def test_a_rewriter_keeps_the_form_or_names_the_encoding(form):
    body, charset = READABLE[form]
    rewriter = Rewriter().on("a.x", element=lambda a, _: a.set_attribute("href", "/é"))
    if form.startswith("UTF-16"):
        with pytest.raises(ValueError, match=r"(?i)utf-16"):
            rewriter.rewrite(body, encoding=charset)
    else:
        output = rewriter.rewrite(body, encoding=charset)
        assert QUERIES[0].extract(output, encoding=charset) == {**EXPECTED, "links": ["/é"]}


@pytest.mark.parametrize("form", NO_PAGES)
def test_what_is_no_page_has_no_fields_and_is_passed_on(form):
    body, charset = NO_PAGES[form]
    assert list(in_the_library(body, charset)) == [{"title": None, "links": [], "pre": None}] * 4
    assert Rewriter().on("a", element=lambda a, _: a.remove()).rewrite(body) == body


@needs_libxml2_2_14
@pytest.mark.parametrize("form", FORMS)
@slow_when_sanitized
def test_whole_or_cut_anywhere_it_gives_what_scrapy_gives(form):
    body, charset = FORMS[form]
    # A normal run cuts at every third byte, with an offset that varies between the forms.
    ends = range(min(len(body), 450))
    for end in {*(ends if LONG else ends[list(FORMS).index(form) % 3 :: 3]), len(body)}:
        start = body[:end]
        assert ON_LXML.extract(start, encoding=charset) == in_chunks(ON_LXML, [start], charset)
        if charset or not start.endswith(b"<meta"):  # There w3lib panics, in stock Scrapy too.
            assert_same_as_stock(start, charset)


@pytest.mark.parametrize("label", ["iso-2022-kr", "hz-gb-2312"])
def test_an_encoding_that_browsers_refuse_does_not_lose_the_page(label):
    page = f"<meta charset={label}><title>a</title>".encode()
    assert QUERIES[0].extract(page)["title"] == parse(page).css("title::text")[0] == "a"
