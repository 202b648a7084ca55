"""Valid but less common HTTP, from the site and from the client, through both sample servers."""

import http.client
import json
import socket
import time
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from corpus.server import Reply
from example_project.proxy import MarkdownProxy
from example_project.reader.server import Reader
from tests.support.samples import PATIENCE, get, opened, run, serving

STORY = b"<tr class=athing><td><span class=titleline><a href=/a>One</a></span>"


@pytest.fixture
def site(serve):
    return serve({"/": b"<a href=/a>One</a>"})


@pytest.fixture
def proxy(site):
    with serving(MarkdownProxy, site.url()) as address:
        yield address


@pytest.fixture
def reader(site):
    with serving(Reader, site.url()) as address:
        yield address


def connection_to(server):
    return closing(http.client.HTTPConnection(urlsplit(server).netloc, timeout=PATIENCE))


@pytest.mark.parametrize(("encoding", "path"), [("latin-1", "/caf%E9"), ("utf-8", "/caf%C3%A9")])
def test_a_location_keeps_its_bytes(site, proxy, encoding, path):
    # The test server writes headers in Latin-1.
    location = "/café?é".encode(encoding).decode("latin-1")
    site.routes = {"/": Reply(b"", 302, headers={"Location": location}), path: b"Open"}
    assert get(proxy, "/") == (200, "Open\n")
    assert site.visits[-1].path == f"{path}?{path.removeprefix('/caf')}"


def test_status_203_is_a_success(site, proxy, reader):
    site.routes = {"/": Reply(STORY, 203), "/b": Reply(b"Open", 203)}
    assert get(proxy, "/b") == (200, "Open\n")
    assert json.loads(get(reader, "/stories")[1].splitlines()[0])["story"]["title"] == "One"


def test_the_last_of_two_content_types_counts(site, proxy):
    second = {"Content-Type": "text/html; charset=koi8-r"}
    site.routes = {"/": Reply("<b>да".encode("koi8-r"), content_type="text/plain", headers=second)}
    assert get(proxy, "/") == (200, "**да**\n")


def test_compression_is_noticed_in_a_repeated_header(site, proxy):
    codings = {"Content-Encoding": "identity", "content-encoding": "gzip"}
    site.routes = {"/": Reply(b"x", headers=codings)}
    status, text = get(proxy, "/")
    assert status == 502
    assert "compressed its answer" in text


def test_every_accept_header_of_a_client_counts(proxy):
    with opened(proxy, "/", Accept="a/b", accept="text/html", ACCEPT="c/d") as response:
        assert response.headers.get_content_type() == "text/plain"


@pytest.mark.parametrize(("theirs", "ours"), [(401, 403), (405, 502), (407, 502), (410, 410)])
def test_a_status_is_not_passed_on_without_the_header_it_needs(site, proxy, reader, theirs, ours):
    site.routes = {"/": Reply(b"", theirs, headers={"WWW-Authenticate": 'Basic realm="a"'})}
    message = f"127.0.0.1 answered with status {theirs}."
    assert get(proxy, "/") == (ours, f"# No page\n\n{message}\n")
    assert get(reader, "/stories") == (ours, json.dumps({"error": message}) + "\n")


@pytest.mark.parametrize("size", [16_384, 60_000])
def test_the_site_and_the_client_may_send_a_long_header(site, proxy, size):
    site.routes = {"/": Reply(b"Open", headers={"Content-Security-Policy": "x" * size})}
    with opened(proxy, "/", Cookie="x" * size) as response:
        assert (response.status, response.read()) == (200, b"Open\n")


def test_a_target_may_be_a_whole_url(site, proxy, reader):
    for target in proxy, f"{proxy}/", f"{proxy}/?q=%26":
        with opened(proxy, target, Host="ignored.test") as response:
            assert (response.status, response.read().decode()) == (200, f"[One]({proxy}/a)\n")
    assert [visit.path for visit in site.visits] == ["/", "/", "/?q=%26"]
    # This is what a client sends when it is told to use the proxy as its HTTP proxy.
    assert get(proxy, site.url()) == (200, f"[One]({site.url('/a')})\n")
    assert get(reader, f"{reader}/reader.css") == get(reader, "/reader.css")
    assert get(reader, reader) == get(reader, "/")
    assert get(reader, reader)[0] == 200


def test_head_gets_no_body_and_other_methods_are_refused(proxy):
    with connection_to(proxy) as client:
        for method, status in ("HEAD", 200), ("POST", 405), ("GET", 200):
            client.request(method, "/")
            with client.getresponse() as response:
                assert response.status == status
                assert response.read().startswith(b"[One]") == (method == "GET")


def test_a_content_type_that_is_not_ascii_is_passed_on_as_ascii(site, proxy):
    site.routes = {"/": Reply(b"x", content_type="image/png; name=caf\xe9")}
    with opened(proxy, "/") as response:
        assert (response.headers["Content-Type"], response.read()) == ("image/png; name=caf?", b"x")


def test_a_client_that_stops_reading_holds_the_site_only_until_the_deadline(site):
    abandoned = []

    def chunks():
        try:
            while True:
                yield b"x" * 60_000
        finally:
            abandoned.append(True)

    site.routes = {"/": lambda visit: Reply(chunks(), content_type="font/woff")}
    limits = {"seconds": 0.3, "max_bytes": 10**12}
    with serving(MarkdownProxy, site.url(), **limits) as proxy, opened(proxy, "/"):
        give_up = time.monotonic() + PATIENCE
        while not abandoned and time.monotonic() < give_up:
            time.sleep(0.02)
        assert abandoned


def test_a_port_that_is_taken_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = run("proxy", f"--port={taken.getsockname()[1]}")
    assert result.returncode == 1
    assert result.stderr.startswith("Cannot listen: ")
    assert result.stderr.endswith("Choose another --port or --interface.\n")
