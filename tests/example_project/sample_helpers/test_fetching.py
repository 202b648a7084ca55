"""Names go to a stub resolver, and connections only to the tests' own sockets."""

import asyncio
import itertools
import socket
import ssl
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from corpus.server import Reply
from corpus.tls import key_and_certificate
from example_project.sample_helpers import addresses
from example_project.sample_helpers.addresses import is_public
from example_project.sample_helpers.fetching import Fetcher, FetchError
from tests.support.samples import loopback


def fetch(url, *, site=None, resolve=loopback, public_web=True, **options):
    fetcher = Fetcher(site=site or url, resolve=resolve, public_web=public_web, **options)

    async def read():
        async with fetcher.open(url) as download:
            return b"".join([chunk async for chunk in download])

    # The event loop of this thread belongs to the Twisted reactor.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, read()).result()


async def never_answers(host):
    await asyncio.Event().wait()


async def finds_nothing(host):
    raise socket.gaierror


def redirect(location):
    return Reply(b"", 302, headers={"Location": location})


def trickle(visit):
    return Reply(time.sleep(0.02) or b"x" for _ in itertools.count())


def test_which_addresses_are_public():
    others = """127.0.0.1 0.0.0.0 10.1.2.3 172.16.0.1 192.168.0.1 169.254.1.1 100.64.0.1 192.0.0.99
        224.0.0.1 255.255.255.255 :: ::1 fe80::1%1 fc00::1 fec0::1 ff0e::1 ::ffff:127.0.0.1
        ::127.0.0.1 64:ff9b::10.0.0.1 2002:a00:1:: 2001::1 2001:db8::1""".split()
    assert [address for address in others if is_public(address)] == []
    assert is_public("100.128.0.1")
    assert is_public("2a00::1")


@pytest.mark.parametrize("host", ["inner.test", "news.test", "127.0.0.1"])
@pytest.mark.parametrize("redirected", [False, True])
def test_only_the_configured_origin_may_be_private(serve, host, redirected):
    inner = serve({"/": b"private"})
    target = f"http://{host}:{inner.server_port}/"
    site = serve({"/": b"news", "/out": redirect(target)})
    home = f"http://news.test:{site.server_port}/"
    assert fetch(home) == b"news"
    with pytest.raises(FetchError, match=f"Refused: {host} is not a public address"):
        fetch(home + "out" if redirected else target, site=home)
    assert inner.visits == []
    assert site.visits[0].headers["Host"] == f"news.test:{site.server_port}"


@pytest.mark.parametrize(("scheme", "port"), [("http", 80), ("https", 443)])
def test_it_connects_to_the_very_address_that_it_checked(scheme, port, monkeypatch):
    answers = iter([["127.0.0.1", "127.0.0.2", "::1"], ["127.0.0.1"]])
    attempts = []

    async def changing(host):
        return next(answers)

    def refuse(self, address):
        attempts.append(address[:2])
        raise ConnectionRefusedError

    monkeypatch.setattr(addresses, "is_public", lambda ip: ip == "127.0.0.2")
    monkeypatch.setattr(socket.socket, "connect", refuse)
    with pytest.raises(FetchError, match="Could not connect"):
        fetch(f"{scheme}://changing.test/", site="http://news.test/", resolve=changing)
    assert attempts == [("127.0.0.2", port)]


def test_a_name_is_checked_again_at_every_redirect(serve, monkeypatch):
    site = serve({"/1": redirect("/2"), "/2": redirect("/3"), "/3": b"private"})
    verdicts = iter([True, True, False])
    monkeypatch.setattr(addresses, "is_public", lambda ip: next(verdicts))
    with pytest.raises(FetchError, match="not a public address"):
        fetch(f"http://changing.test:{site.server_port}/1", site="http://news.test/")
    assert [visit.path for visit in site.visits] == ["/1", "/2"]


def test_the_path_is_sent_as_written_without_credentials_or_cookies(serve):
    first = Reply(b"", 302, headers={"Location": "/a%2Fb%7E?c=%26#d", "Set-Cookie": "a=b"})
    site = serve({"/": first, "/a%2Fb%7E": b"page"})
    assert fetch(f"http://user:word@a.test:{site.server_port}/") == b"page"
    assert site.visits[1].path == "/a%2Fb%7E?c=%26"
    assert not any({"Authorization", "Cookie"} & set(visit.headers) for visit in site.visits)


@pytest.mark.parametrize(
    ("route", "options", "message"),
    [
        (Reply(b"", 500), {}, "127.0.0.1 answered with status 500"),
        (redirect("/"), {}, "redirects more than 5 times"),
        (redirect("file:///x"), {}, "not a web address"),
        (redirect("//a.test/"), {"public_web": False}, "http://a.test/, outside the configured"),
        (Reply(b"x", headers={"Content-Encoding": "gzip"}), {}, "compressed"),
        (Reply(b"x", headers={"Content-Length": "x"}), {}, "did not answer in HTTP"),
        (Reply(itertools.repeat(b"x" * 9999)), {"max_bytes": 10**5}, "over 100,000 bytes"),
        (
            Reply(b"", headers={f"X-{number}": "x" * 9999 for number in range(99)}),
            {"max_bytes": 10**5},
            "over 100,000 bytes",
        ),
        (trickle, {"seconds": 0.2}, "more than 0.2 seconds"),
        (lambda visit: time.sleep(0.3) or Reply(b""), {"seconds": 0.1}, "more than 0.1 seconds"),
        (b"", {"seconds": 0.1, "resolve": never_answers}, "more than 0.1 seconds"),
        (b"", {"resolve": finds_nothing}, "was not found"),
    ],
)
def test_a_failure_is_readable(serve, route, options, message):
    with pytest.raises(FetchError, match=message):
        fetch(serve({"/": route}).url(), **options)


def test_a_body_that_breaks_off_is_a_failure(serve):
    def chunks():
        yield b"start"
        raise ConnectionResetError

    with pytest.raises(FetchError, match="broke off"):
        fetch(serve({"/": Reply(chunks())}).url())


def test_a_refused_connection_is_a_failure():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match=r"Could not connect to a\.test"):
            fetch(f"http://a.test:{not_listening.getsockname()[1]}/")


def test_a_certificate_must_be_trusted_and_have_the_hosts_name(serve, tmp_path):
    page = b"x" * 10**6
    port = serve({"/": page}, tls=True).server_port
    with pytest.raises(FetchError, match="certificate may not be valid"):
        fetch(f"https://site.test:{port}/")
    (tmp_path / "site.pem").write_bytes(key_and_certificate())
    tls = ssl.create_default_context(cafile=tmp_path / "site.pem")
    assert fetch(f"https://site.test:{port}/", tls=tls) == page
    with pytest.raises(FetchError, match="certificate may not be valid"):
        fetch(f"https://other.test:{port}/", tls=tls)
