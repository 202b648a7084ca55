"""Which records are pages, and how their bodies are decoded."""

import zlib

import brotli
import pytest

from scrapy_streamhtml._compat.decompressors import zstd
from tests.support import memory
from tests.support.warc import HTML, chunked, record, response, url_of, zipped

PAGE = b"<title>tea</title>" + b"<p>Green, black and white." * 20
XML = b"<items><Item><title><![CDATA[tea]]></title><link>/1</link></Item></items>"


@pytest.fixture
def titles(command):
    """Reads the record between two sound ones, and leaves out their titles."""

    def run(saved, options=""):
        files = {"a.warc": response("before") + saved + response("after")}
        status, (before, *lines, after), errors = command(f"title::text a.warc {options}", files)
        assert (before, after) == ("before", "after")
        return status, lines, [error.removeprefix(f"a.warc: {url_of('a')}: ") for error in errors]

    return run


def coded(body, coding, *more):
    return response("a", body, [HTML, f"Content-Encoding: {coding}", *more])


CODED = {
    "gzip": zipped(PAGE),
    "X-GZIP": zipped(PAGE),
    "deflate": zlib.compress(PAGE),
    "br": brotli.compress(PAGE),
    "zstd": zstd.compress(PAGE),
    "gzip, br": brotli.compress(zipped(PAGE)),
}
READABLE = {
    **{coding: coded(body, coding) for coding, body in CODED.items()},
    **{f"{coding}, saved decoded": coded(PAGE, coding) for coding in CODED},
    "raw deflate": coded(zlib.compress(PAGE)[2:-4], "deflate"),
    "no checksum": coded(zipped(PAGE)[:-8], "gzip"),
    "bytes after gzip": coded(zipped(PAGE) + b"<!-- cached -->", "gzip"),
    "two members": coded(zipped(PAGE[:9]) + zipped(PAGE[9:]), "gzip"),
    "no real coding": coded(PAGE, "UTF-8"),
    "chunked gzip": coded(chunked(zipped(PAGE)), "gzip", "Transfer-Encoding: Chunked"),
    "trailer": coded(chunked(PAGE)[:-2] + b"A: b\r\n\r\n", "none", "Transfer-Encoding: chunked"),
    "no type": response("a", b"<!doctype html>" + PAGE, []),
    "no type and no doctype": response("a", PAGE, []),
    "a warning after an XML declaration": response("a", b'<?xml version="1.0"?>\n<br/><TITLE>tea'),
    "type in capitals": response("a", PAGE, ["CONTENT-TYPE: Text/HTML;Charset=UTF-8"]),
    "xhtml": response("a", b"<html>" + PAGE, ["Content-Type: application/xhtml+xml"]),
    "xml": response("a", XML, ["Content-Type: text/xml"]),
    "xml sent as html": response("a", b'<?xml version="1.0"?>' + XML),
    "xml.gz": response("a", zipped(XML), ["Content-Type: application/xml"]),
    "xml.gz file": response(
        "a", zipped(b"<rss>%s</rss>" % XML), ["Content-Type: application/x-gzip"]
    ),
    "feed as text": response("a", b"<rss>%s</rss>" % XML, ["Content-Type: text/plain"]),
    "early hints": response("a", PAGE, status="103 Early Hints\r\n\r\nHTTP/1.1 200 OK"),
    "whole range": response("a", PAGE, [HTML, "Content-Range: bytes 0-537/538"], status="206 P"),
    "about WARC": response("a", PAGE + b"<pre>\r\n\r\n" + record("warcinfo", b"")),
}


@pytest.mark.parametrize("case", READABLE)
def test_a_page_is_read(titles, case):
    assert titles(READABLE[case]) == (0, ["tea"], [])


NO_PAGES = {
    **{status: response("a", status=status) for status in ["204 None", "302 Found", "404", "500"]},
    **{
        media_type: response("a", PAGE, [f"Content-Type: {media_type}"])
        for media_type in ["text/plain", "application/json", "image/svg+xml", "application/gzip"]
    },
    "no type": response("a", b"{}", []),
    "cut download": response("a", zipped(PAGE)[:60], ["Content-Type: application/gzip"]),
    "dns": record("response", b"shop.test. 60 IN A 127.0.0.1", "dns:shop.test"),
    "conversion": record("conversion", PAGE, url_of("a")),
}


@pytest.mark.parametrize("case", NO_PAGES)
def test_other_records_are_passed_over(titles, case):
    assert titles(NO_PAGES[case]) == (0, [], [])


def test_a_response_to_head_is_no_page_and_no_failure(titles):
    saved = response("a", b"", [HTML, "Content-Length: 99"])
    assert titles(saved) == (0, [], ["no body was saved, as after a HEAD request"])


DAMAGED = [
    *((coded(body[:-12], coding), "coding is cut short") for coding, body in CODED.items()),
    (coded(zipped(PAGE)[:-8] + bytes(8), "gzip"), "its gzip coding is damaged"),
    (coded(bytes(range(256)), "zstd"), "its zstd coding is damaged"),
    (coded(chunked(PAGE)[:99], "none", "Transfer-Encoding: chunked"), "is cut short"),
    (coded(b"5" + chunked(PAGE), "none", "Transfer-Encoding: chunked"), "a wrong size"),
    (coded(PAGE, ",".join(["gzip"] * 9)), "more than 8 content codings"),
    (response("a", PAGE, [HTML, "Content-Length: 9999"]), "only 538 of its 9,999 bytes"),
    (response("a", PAGE, [HTML, "Content-Range: bytes 0-537/999"], status="206 P"), "only a part"),
    (response("a", PAGE, fields=["WARC-Segment-Number: 1"]), "only a part"),
    (response("a", b"%PDF-1.7"), "a PDF"),
    (response("a", bytes(range(256)), [f"{HTML}; charset=utf-8"]), "it is binary"),
    (
        response("a", bytes(range(256)), [f"{HTML}; charset=utf-8", "Content-Encoding: dcb"]),
        "its content coding, dcb, is unknown",
    ),
    (response("a", b"<rss><item>", ["Content-Type: text/xml"]), "ends"),
    (record("response", PAGE, url_of("a")), "no HTTP response"),
    (record("response", b"HTTP/1.1 200 OK\r\nServer", url_of("a")), "HTTP header is cut short"),
]


@pytest.mark.parametrize(("saved", "cause"), DAMAGED, ids=[cause for _, cause in DAMAGED])
def test_a_damaged_page_is_reported_with_its_url(titles, saved, cause):
    status, lines, [error] = titles(saved)
    assert (status, lines) == (1, [])
    assert cause in error
    assert not error.startswith("a.warc")


@pytest.mark.parametrize(
    ("declared", "label", "encoding"),
    [
        ("", "windows-1251", "cp1251"),
        ("<meta charset=utf-8>", '"KOI8-R"', "koi8-r"),
        ("", "utf-16le", "utf-16le"),
        ("\ufeff", "latin1", "utf-8"),
        *(("<meta charset=koi8-r>", label, "koi8-r") for label in ["none", "rot13", "hex", ""]),
    ],
)
def test_each_page_has_its_own_charset(titles, declared, label, encoding):
    body = f"{declared}<title>Чай</title>".encode(encoding)
    assert titles(response("a", body, [f"{HTML}; charset={label}"])) == (0, ["Чай"], [])


def test_the_encoding_option_overrules_the_header(titles):
    saved = response("a", "<title>Чай</title>".encode(), [f"{HTML}; charset=latin1"])
    assert titles(saved, "--encoding utf-8") == (0, ["Чай"], [])


@pytest.mark.parametrize("name", ["a/b", "a/b?c=[é]", "a/b c"])
def test_each_page_has_its_own_url(command, name):
    files = {"a.warc": response(name, b"<a href=d>e</a>")}
    outcome = command("a::markdown a.warc --url http://other.test/", files)
    assert outcome == (0, [f"[e]({url_of('a/d')})"], [])


@pytest.mark.parametrize("line", ["--article", "--structured-data", "--field a=a::markdown"])
def test_an_empty_body_is_a_page_and_an_invalid_url_is_reported(command, line):
    invalid = response("b", b"<a href=c>d").replace(b"//shop", b"//[shop")
    outcome = command(f"{line} a.warc", {"a.warc": invalid + response("a", b"")})
    assert [each["source"] for each in outcome.objects] == [url_of("a")]
    assert (outcome.status, len(outcome.errors)) == (1, 1)
    assert outcome.errors[0].startswith("a.warc: http://[shop.test/b: ")


@pytest.mark.parametrize(
    ("coding", "compress"),
    [("gzip", zipped), ("br", lambda data: brotli.compress(data, 0, 1)), ("zstd", zstd.compress)],
    ids=["gzip", "br", "zstd"],
)
def test_a_compression_bomb_is_refused_in_little_memory(titles, coding, compress):
    saved = coded(compress(b" " * 2**26), coding)
    with memory.at_most(2**25 + 2**24):
        status, lines, [error] = titles(saved, "--limit max_input=100000")
    assert (status, lines) == (1, [])
    assert error.endswith("add --limit max_input=NUMBER")


def test_an_archive_without_pages_says_so(command):
    outcome = command("title a.warc", {"a.warc": NO_PAGES["conversion"]})
    assert outcome == (0, [], ["a.warc: it has no HTML or XML pages"])
