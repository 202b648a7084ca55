"""The URL, the fingerprint and the Referer header of a request are Scrapy's."""

from random import Random
from urllib.parse import urlparse

import pytest
from scrapy import Request
from scrapy.http import Response
from scrapy.settings import Settings
from scrapy.spidermiddlewares import referer
from scrapy.utils.request import fingerprint
from w3lib.url import canonicalize_url

from scrapy_streamhtml._compat.crawling.fingerprints import Fingerprinter
from scrapy_streamhtml._compat.crawling.referer import RefererMiddleware
from scrapy_streamhtml._compat.links import urls
from tests.support.sanitizer import trials
from tests.support.urls import BASES, generate_url


def requests(seed, count):
    chance = Random(seed)
    for _ in trials(count):
        try:
            yield Request(generate_url(chance), method=chance.choice(["GET"] * 9 + ["HEAD"]))
        except ValueError:
            continue


def outcome(function, *arguments):
    try:
        return function(*arguments)
    except ValueError as error:
        return type(error)


def test_fingerprints_and_hosts():
    ours = Fingerprinter()
    for request in requests(0, 80_000):
        assert outcome(ours.fingerprint, request) == outcome(fingerprint, request), request
        assert urls.host_of(request.url) in (None, urlparse(request.url).hostname), request


def test_queries_and_escapes_are_canonical_as_in_w3lib():
    chance = Random(1)
    pieces = [*"ab=&=&1-._~+,:@;/%?#", "%41", "%C3%A9", "%c3", "%2F", "%FF", "%8", "a=1", "&b=2"]
    for _ in trials(200_000):
        origin = chance.choice(
            ["https://shop.example", "http://Shop.example:80", "http://1.2.3.4:9"]
        )
        url = (
            origin
            + chance.choice(["/", "/a?"])
            + "".join(chance.choices(pieces, k=chance.randrange(7)))
        )
        assert urls.canonicalize(url) == canonicalize_url(url), url


def test_a_request_keeps_its_fingerprint_when_it_is_changed_in_place():
    request, ours = Request("https://shop.example/"), Fingerprinter()
    before = ours.fingerprint(request), fingerprint(request)
    request.method = "POST"
    assert (ours.fingerprint(request), fingerprint(request)) == before


POLICIES = [value for name, value in vars(referer).items() if name.startswith("POLICY_")]


@pytest.mark.parametrize("policy", POLICIES)
def test_referers(policy):
    settings, chance = Settings({"REFERRER_POLICY": policy}), Random(policy)
    stock, ours = referer.RefererMiddleware(settings), RefererMiddleware(settings)
    for number, request in enumerate(requests(policy, 8000)):
        if number % 50 == 0:
            header = chance.choice([None, None, "origin, unsafe-url", *POLICIES])
            headers = {"Referrer-Policy": header} if header else {}
            response = Response(chance.choice(BASES), headers=headers)
        if number % 17 == 0:
            request.headers["Referer"] = chance.choice(["mine", None])
        if (copy := outcome(request.copy)) is ValueError or copy.url != request.url:
            continue  # Older releases of w3lib change or refuse some URLs that they have escaped.
        expected = outcome(lambda: stock.get_processed_request(copy, response).headers)  # noqa: B023
        assert outcome(lambda: ours.get_processed_request(request, response).headers) == expected  # noqa: B023
