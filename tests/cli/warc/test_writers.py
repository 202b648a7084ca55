"""WARC files as real programs write them."""

import gzip
import shutil
import subprocess
from dataclasses import asdict
from io import BytesIO

import pytest
from warcio import StatusAndHeaders, WARCWriter

import streamhtml
from corpus.server import Reply
from tests.support.articles import page_with
from tests.support.warc import HTML, record, response, url_of, zipped

TITLES = "--field title=title::text"


@pytest.mark.skipif(not shutil.which("wget"), reason="wget is not installed")
@pytest.mark.parametrize("name", ["crawl.warc.gz", "crawl.warc"])
def test_wget(command, serve, name):
    pages = {
        "/latin": Reply("<title>Thé</title>".encode("cp1252"), 200, "text/html; charset=latin1"),
        "/chunked": Reply([b"<title>In ", b"pieces</title>"]),
        "/gzip": Reply([zipped(b"<title>Small</title>")], headers={"Content-Encoding": "gzip"}),
        "/feed": Reply(b"<rss><title><![CDATA[News]]></title></rss>", 200, "application/rss+xml"),
    }
    others = {
        "/moved": Reply(b"<title>Moved</title>", 301, headers={"Location": "/logo"}),
        "/logo": Reply(b"\x89PNG", content_type="image/png"),
    }
    site = serve(pages | others)
    options = ["--no-config", "--no-proxy", "--quiet", "--warc-file=crawl", "--delete-after"]
    options += [] if name.endswith(".gz") else ["--no-warc-compression"]
    subprocess.run(["wget", *options, *map(site.url, ["/absent", "/moved", *pages])], timeout=60)
    outcome = command(f"{TITLES} {name}")
    assert (outcome.status, outcome.errors) == (0, [])
    assert outcome.objects == [
        {"source": site.url(path), "title": title}
        for path, title in zip(pages, ["Thé", "In pieces", "Small", "News"], strict=True)
    ]


@pytest.mark.parametrize("is_gzipped", [True, False])
@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_warcio(command, is_gzipped, version):
    page, url = page_with("<p><img src=a.png></p>"), url_of("news/tea")
    headers = StatusAndHeaders("200 OK", [("Content-Type", "text/html; charset=utf-8")], "HTTP/2")
    writer = WARCWriter(file := BytesIO(), gzip=is_gzipped, warc_version=version)
    writer.write_record(writer.create_warcinfo_record("crawl", {"software": "warcio"}))
    for kind, http_headers in [("response", headers), ("resource", None)]:
        body = page.encode()
        writer.write_record(
            writer.create_warc_record(
                url, kind, BytesIO(body), len(body), http_headers=http_headers
            )
        )
    writer.write_record(writer.create_revisit_record(url, "sha1:A", url, "2026", headers))
    outcome = command("--article crawl", {"crawl": file.getvalue()})
    article = streamhtml.parse(page, tree="lxml", url=url).article()
    assert url_of("news/a.png") in article.markdown
    assert outcome.objects == [{"source": url, **asdict(article)}]
    assert (outcome.status, outcome.errors) == (0, [])


def test_common_crawl(command):
    """It saves bodies decoded and cuts long ones. Older crawls left the headers as they were."""
    renamed = ["X-Crawler-content-encoding: gzip", "X-Crawler-transfer-encoding: chunked"]
    stale = ["Content-Encoding: gzip", "Transfer-Encoding: chunked", "Content-Length: 9"]
    responses = {
        "new": response("new", headers=["content-type: text/html", "accept-ch: ", *renamed]),
        "old": response("old", headers=[HTML, *stale]),
        "long": response(
            "long", headers=[HTML, "Content-Length: 2000000"], fields=["WARC-Truncated: length"]
        ),
    }
    records = [record("warcinfo", b"isPartOf: a crawl\r\n")]
    for name, saved in responses.items():
        request = record("request", b"GET / HTTP/1.1\r\n\r\n", url_of(name))
        records += [request, saved, record("metadata", b"fetchTimeMs: 9\r\n", url_of(name))]
    assert command("title::text a.warc.gz", {"a.warc.gz": b"".join(map(zipped, records))}) == (
        0,
        list(responses),
        [f"a.warc.gz: {url_of('long')}: only its start was saved (WARC-Truncated: length)"],
    )


@pytest.mark.parametrize(
    ("name", "pack"),
    [
        ("whole.warc.gz", lambda data: gzip.compress(data)),
        ("blocks.warc.gz", lambda data: zipped(data[:50]) + zipped(data[50:])),
        ("padded.warc.gz", lambda data: zipped(data) + bytes(3000)),
        ("unpacked-by-a-browser.warc.gz", bytes),
        ("packed.warc", zipped),
        ("CRAWL.WARC.GZ", zipped),
        ("crawl.warc.gz.open", zipped),
    ],
)
def test_a_file_that_was_packed_or_named_in_another_way(command, name, pack):
    files = {name: pack(response("a") + response("b"))}
    assert command(f"title::text {name}", files) == (0, ["a", "b"], [])
