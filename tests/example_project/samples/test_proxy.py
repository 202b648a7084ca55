import http.client
import itertools
import re
import threading
import time

import pytest

from corpus.server import Reply
from example_project.proxy import MarkdownProxy
from tests.support.samples import PATIENCE, get, opened, serving, started


def test_the_command_lets_one_browse_the_bundled_site():
    with started("proxy") as proxy:
        assert proxy.startswith("http://127.0.0.1:")
        path = re.search(rf"\({proxy}(articles/.*?)\)", get(proxy, "/")[1])[1]
        assert "# A tide clock" in get(proxy, f"/{path}")[1]


def test_links_to_the_site_lead_back_through_the_proxy(serve):
    page = b"<a href='b?c#d'>\xe9</a> <a href=//other.test/>f</a> <img src=/g.png>"
    site = serve(
        {
            "/old": Reply(b"", 301, headers={"Location": "/a/"}),
            "/a/": Reply(page, content_type="text/html; charset=latin-1"),
            "/g.png": Reply(b"<png>", content_type="image/png"),
        }
    )
    with serving(MarkdownProxy, site.url()) as proxy:
        expected = f"[é]({proxy}/a/b?c#d) [f](http://other.test/) ![]({proxy}/g.png)\n"
        assert get(proxy, "/old?q=1") == (200, expected)
        assert site.visits[0].path == "/old?q=1"
        with opened(proxy, "/g.png") as response:
            assert (response.headers["Content-Type"], response.read()) == ("image/png", b"<png>")
            assert "sandbox" in response.headers["Content-Security-Policy"]
        for accept, media_type in ("*/*", "text/markdown"), ("text/html", "text/plain"):
            with opened(proxy, "/a/", Accept=accept) as response:
                assert response.headers.get_content_type() == media_type


def test_no_request_reaches_another_site(serve):
    other = serve({"/": b"other"})
    site = serve({"/away": Reply(b"", 302, headers={"Location": other.url()})})
    with serving(MarkdownProxy, site.url()) as proxy:
        host = other.url().removeprefix("http://")
        statuses = [get(proxy, each)[0] for each in (other.url(), f"//{host}", f"@{host}", "/away")]
    assert statuses == [400, 404, 400, 502]
    assert other.visits == []


def test_output_starts_before_the_upstream_has_finished(serve):
    seen = threading.Event()

    def chunks():
        yield b"<h1>a</h1><p>b"
        yield b"c" if seen.wait(PATIENCE) else b"too late"

    site = serve({"/": Reply(chunks())})
    with serving(MarkdownProxy, site.url()) as proxy, opened(proxy, "/") as response:
        assert response.read(3) == b"# a"
        seen.set()
        assert response.read() == b"\n\nbc\n"


def test_a_slow_client_slows_the_upstream_and_one_that_leaves_ends_it(serve):
    abandoned = threading.Event()

    def endless(visit):
        def chunks():
            try:
                yield from itertools.repeat(b"<pre>" + b"x" * 60_000 + b"</pre>")
            finally:
                abandoned.set()

        return Reply(chunks())

    def sent_when_stalled():
        sent = -1
        while sent != (sent := site.body_bytes_sent):
            time.sleep(0.2)
        return sent

    site = serve({"/": endless})
    with serving(MarkdownProxy, site.url(), max_bytes=2 * 10**8, seconds=99) as proxy:
        with opened(proxy, "/") as response:
            # The kernel's socket buffers take some megabytes.
            stalled = sent_when_stalled()
            assert stalled < 10**8
            assert len(response.read(stalled + 10**6)) == stalled + 10**6
            assert not abandoned.is_set()
        assert abandoned.wait(PATIENCE)


def test_a_failed_fetch_is_shown_as_markdown(serve):
    def endless(content_type):
        return Reply(itertools.repeat(b"<p>word" * 999), content_type=content_type)

    site = serve({"/page": endless("text/html"), "/file": endless("font/woff")})
    with serving(MarkdownProxy, site.url(), max_bytes=100_000) as proxy:
        assert get(proxy, "/x") == (404, "# No page\n\n127.0.0.1 answered with status 404.\n")
        text = get(proxy, "/page")[1]
        assert text.startswith("word\n\nword")
        assert text.endswith("**The page is incomplete.** The download is over 100,000 bytes.\n")
        with pytest.raises((http.client.IncompleteRead, ConnectionError)):
            get(proxy, "/file")
