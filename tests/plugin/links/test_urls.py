from random import Random
from urllib.parse import urljoin

import pytest
from w3lib.url import canonicalize_url, safe_url_string

from scrapy_streamhtml._compat.links import urls
from tests.support.urls import BASES, generate_url


def result(function, *args):
    try:
        return function(*args)
    except (TypeError, ValueError) as error:
        return type(error)


def generated(seed, count):
    random = Random(seed)
    return [generate_url(random) for _ in range(count)]


@pytest.mark.parametrize("base", BASES)
def test_joining_is_urllibs(base):
    for url in [*generated(base, 3000), None, b"a", "\ud800"]:
        assert result(urls.join, base, url) == result(urljoin, base, url), url


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "shift_jis", "utf-16", "iso2022_jp"])
def test_escaping_is_w3libs(encoding):
    ordinary = 0
    for url in generated(encoding, 15_000):
        if (escaped := urls.escape_ordinary(url, encoding)) is not None:
            ordinary += 1
            assert escaped == safe_url_string(url, encoding), url
            assert escaped == urljoin("http://a/b", escaped) == urljoin("https://a/b", escaped)
    assert (ordinary > 1000) == (encoding != "utf-16")


def test_canonical_urls_are_w3libs():
    for url in generated(1, 15_000):
        assert result(urls.canonicalize, url) == result(canonicalize_url, url), url


@pytest.mark.parametrize(
    "url",
    [
        "https://shop.example",
        "https://shop.example?q=1",
        "https://shop.example?#top",
        "http://127.0.0.1:8000/a b?q='é'#x#y",
        "https://shop.example/a;session=1?",
        "javascript:void(0)",
    ],
)
def test_everyday_urls_take_the_fast_path(url):
    assert urls.escape_ordinary(url, "utf-8") == safe_url_string(url)
