"""Names go to a stub resolver, and connections to the tests' own servers or to a fake reactor."""

import itertools
import socket
import time

import pytest
from pytest_twisted import ensureDeferred
from twisted.internet import defer
from twisted.internet.testing import MemoryReactorClock

from corpus.server import Reply
from example_project.web.addresses import is_public
from example_project.web.fetching import Fetcher, FetchError


def loopback(host):
    return defer.succeed(["127.0.0.1"])


async def fetch(url, *, site=None, resolve=loopback, **options):
    from twisted.internet import reactor

    options = {"reactor": reactor, "public_web": True, **options}
    async with Fetcher(site=site or url, resolve=resolve, **options).open(url) as download:
        return b"".join([chunk async for chunk in download])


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
@ensureDeferred
async def test_only_the_configured_origin_may_be_private(serve, host, redirected):
    inner = serve({"/": b"private"})
    target = f"http://{host}:{inner.server_port}/"
    site = serve({"/": b"news", "/out": redirect(target)})
    home = f"http://news.test:{site.server_port}/"
    assert await fetch(home) == b"news"
    with pytest.raises(FetchError, match=f"Refused: {host} is not a public address"):
        await fetch(home + "out" if redirected else target, site=home)
    assert inner.visits == []
    assert site.visits[0].headers["Host"] == f"news.test:{site.server_port}"


@pytest.mark.parametrize(("scheme", "port"), [("http", 80), ("https", 443)])
def test_it_connects_to_the_very_address_that_it_checked(scheme, port):
    answers = iter([["127.0.0.1", "100.128.0.1"], ["127.0.0.1"]])
    fake = MemoryReactorClock()
    fetching = defer.ensureDeferred(
        fetch(
            f"{scheme}://changing.test/",
            site="http://news.test/",
            reactor=fake,
            resolve=lambda host: defer.succeed(next(answers)),
        )
    )
    assert [attempt[:2] for attempt in fake.tcpClients] == [("100.128.0.1", port)]
    failures = []
    fetching.addErrback(failures.append)
    fake.advance(30)
    assert [str(each.value) for each in failures] == ["The download took more than 30 seconds."]


@pytest.mark.parametrize(
    ("route", "options", "message"),
    [
        (Reply(b"", 500), {}, "127.0.0.1 answered with status 500"),
        (redirect("/"), {}, "redirects more than 5 times"),
        (redirect("file:///x"), {}, "no web address"),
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
        (lambda visit: time.sleep(1) or Reply(b""), {"seconds": 0.1}, "more than 0.1 seconds"),
        (b"", {"seconds": 0.1, "resolve": lambda host: defer.Deferred()}, "more than 0.1 seconds"),
        (b"", {"resolve": lambda host: defer.fail(socket.gaierror())}, "was not found"),
    ],
)
@ensureDeferred
async def test_a_failure_is_readable(serve, route, options, message):
    with pytest.raises(FetchError, match=message):
        await fetch(serve({"/": route}).url(), **options)


@ensureDeferred
async def test_a_body_that_breaks_off_is_a_failure(serve):
    def chunks():
        yield b"start"
        raise ConnectionResetError

    with pytest.raises(FetchError, match="broke off"):
        await fetch(serve({"/": Reply(chunks())}).url())


@ensureDeferred
async def test_a_refused_connection_is_a_failure():
    with socket.socket() as not_listening:
        not_listening.bind(("127.0.0.1", 0))
        with pytest.raises(FetchError, match=r"Could not connect to a\.test"):
            await fetch(f"http://a.test:{not_listening.getsockname()[1]}/")


@ensureDeferred
async def test_a_certificate_must_be_trusted_and_have_the_hosts_name(serve, tmp_path, monkeypatch):
    page = b"x" * 10**6
    port = serve({"/": page}, tls=True).server_port
    with pytest.raises(FetchError, match="certificate may not be valid"):
        await fetch(f"https://site.test:{port}/")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "site.pem"))
    assert await fetch(f"https://site.test:{port}/") == page
    with pytest.raises(FetchError, match="certificate may not be valid"):
        await fetch(f"https://other.test:{port}/")
