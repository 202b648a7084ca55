import itertools
import json
import threading

import pytest

from corpus.server import Reply
from example_project.reader.previews import PageStart
from example_project.reader.server import Reader
from tests.support.samples import PATIENCE, get, loopback, opened, serving


def row(href):
    return (
        f'<tr class=athing><td><span class=titleline><a href="{href}">A &amp; b</a></span>'
        "<tr><td class=subtext></td>"
    ).encode()


def reader_of(site, **options):
    return serving(Reader, site.url(), public_web=True, **options)


def messages(reader, path="/stories"):
    return [json.loads(line) for line in get(reader, path)[1].splitlines()]


def first_preview(reader):
    return messages(reader, messages(reader)[0]["story"]["preview"])[0]


def test_stories_have_their_details_and_lead_to_the_next_page(serve):
    page = """<title>News</title><table><tr><td><table>
        <tr class="athing submission"><td><span class=rank>7.</span><td><span class=titleline>
          <a href="a?b=1">One  two</a><span class=sitebit>(<a href=from>site</a>)</span></span>
        <tr><td class=subtext><span class=subline><span class=score>1,204 points</span>
          <span class=age><a href=item>2 hours ago</a></span> <a href=hide>hide</a>
          <a href=item>31&nbsp;comments</a></span>
        <tr class=athing><td><span class=titleline><a href="javascript:x()">Three</a></span>
        </table><a class=morelink href=/2>More</a>"""
    site = serve({"/": page.encode(), "/2": row("/c")})
    with reader_of(site) as reader:
        first, second, last = messages(reader)
        assert messages(reader, last["end"]["more"])[0]["story"]["url"] == site.url("/c")
    assert first["story"].pop("preview").startswith("/preview/")
    assert first["story"] == {
        "title": "One two",
        "url": site.url("/a?b=1"),
        "rank": 7,
        "points": 1204,
        "comments": 31,
        "discussion": site.url("/item"),
        "age": "2 hours ago",
    }
    assert [second["story"][name] for name in ("title", "url", "preview")] == ["Three", "", None]
    assert last["end"]["title"] == "News"


def test_stories_are_sent_one_at_a_time(serve):
    seen = threading.Event()

    def chunks():
        yield row("/a")
        yield row("/b" if seen.wait(PATIENCE) else "/late")

    with reader_of(serve({"/": Reply(chunks())})) as reader, opened(reader, "/stories") as stream:
        assert stream.headers["Content-Type"] == "application/x-ndjson"
        assert json.loads(stream.readline())["story"]["url"].endswith("/a")
        seen.set()
        assert json.loads(stream.readline())["story"]["url"].endswith("/b")


STARTS_AND_ENDS = [
    ("<head>", "</head><body>Text"),
    ("<head></head><body><div> <script>a</script>", "Text"),
    ("<head><div>Stray</div>", "<body><p>Text"),
    ("", "<p>Text" + "<br>" * 300_000),
]


@pytest.mark.parametrize(("start", "end"), STARTS_AND_ENDS, ids=lambda part: part[:20])
def test_a_preview_abandons_the_download_at_the_first_visible_text(serve, start, end):
    abandoned = threading.Event()

    def chunks():
        try:
            yield f"{start}<title> A\n title</title><noscript>No</noscript>".encode()
            yield f"<template>No</template><meta name=Description content='é'>{end}".encode()
            yield from itertools.repeat(b"<meta property=og:title content=late>" * 999)
        finally:
            abandoned.set()

    site = serve({"/": row("/a"), "/a": lambda visit: Reply(chunks())})
    with reader_of(site) as reader:
        preview = first_preview(reader)
    assert preview == {"title": "A title", "description": "é", "site": "", "image": None}
    assert abandoned.wait(PATIENCE)


@pytest.mark.parametrize("size", [7, 1000, 16_384, 50_000, 1_000_000])
@pytest.mark.parametrize("encoding", [None, "utf-8"])
def test_where_a_preview_gives_up_does_not_depend_on_the_chunks(size, encoding):
    page = (
        b"<p>Stray<title>A title</title>".ljust(81_000)
        + b"<meta name=description content=near>".ljust(1000)
        + b"<meta property=og:title content=far>" * 9999
    )
    reader = PageStart("http://site.test/", encoding)
    for start in range(0, len(page), size):
        reader.feed(page[start : start + size])
    assert reader.done
    preview = reader.close()
    assert (preview.title, preview.description) == ("A title", "near")


def test_only_listed_links_are_fetched(serve):
    site = serve({"/": row("/a"), "/a": b"", "/unlisted": b""})
    with reader_of(site) as reader:
        listed = messages(reader)[0]["story"]["preview"]
        unlisted = site.url("/unlisted")
        for path in f"/preview/{unlisted}", f"/preview?url={unlisted}", listed + "0", "/image/":
            assert "has not listed this link" in messages(reader, path)[0]["error"]
        assert get(reader, listed.replace("preview", "image"))[0] == 404
    assert [visit.path for visit in site.visits] == ["/"]


def test_no_link_redirect_or_image_reaches_a_private_address(serve):
    inner = serve({"/": b"<title>private</title>"})
    site = serve(
        {
            "/": row(inner.url()) + row("/out") + row("/a") + row("/b"),
            "/out": Reply(b"", 307, headers={"Location": inner.url()}),
            "/a": f"<meta property=og:image content={inner.url()}>".encode(),
            "/b": b"<meta property=og:image content=/a>",
        }
    )
    refusal = {"error": "Refused: 127.0.0.1 is not a public address."}
    with reader_of(site, resolve=loopback) as reader:
        stories = [message["story"] for message in messages(reader)[:-1]]
        direct, redirected, *cards = (messages(reader, each["preview"])[0] for each in stories)
        images = [messages(reader, card["image"])[0] for card in cards]
    assert direct == redirected == refusal
    assert images == [refusal, {"error": "The link is not an image."}]
    assert inner.visits == []


def test_failures_are_readable(serve):
    site = serve({"/": row("/a"), "/a": Reply(b"", content_type="application/pdf")})
    with reader_of(site, max_bytes=100_000) as reader:
        assert first_preview(reader)["error"] == "The link is not a web page, but application/pdf."
        site.routes["/"] = b"<p>Something else"
        assert "has no stories" in messages(reader)[0]["error"]
        site.routes["/"] = Reply(itertools.repeat(row("/a")))
        first, *_, last = messages(reader)
    assert first["story"]["title"] == "A & b"
    assert last == {"error": "The download is over 100,000 bytes."}
