"""For each part, a quick trial of whether the installed libraries behave as we assume."""

import gzip
from collections.abc import Callable
from html import escape
from types import MemberDescriptorType, SimpleNamespace
from typing import Any
from urllib.parse import urljoin

import parsel
import scrapy
from scrapy.downloadermiddlewares.httpcache import HttpCacheMiddleware
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.http import HtmlResponse, Request, Response
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader
from scrapy.settings import Settings
from scrapy.spidermiddlewares.referer import RefererMiddleware
from scrapy.utils.request import fingerprint
from scrapy.utils.response import get_base_url, get_meta_refresh
from twisted.internet.defer import succeed
from twisted.internet.protocol import Protocol
from twisted.internet.testing import MemoryReactorClock, StringTransport
from twisted.web.client import Agent, HTTPConnectionPool
from w3lib.url import canonicalize_url, safe_url_string

from scrapy_streamhtml._compat import downloads, opening, parts, responses, selectors, text
from scrapy_streamhtml._compat.connections import Tap, tapped
from scrapy_streamhtml._compat.crawling import referer
from scrapy_streamhtml._compat.crawling.fingerprints import Fingerprinter
from scrapy_streamhtml._compat.links import steps, urls

Probe = Callable[[], bool]
PROBES: dict[parts.Part, Probe] = {}

_URL = "https://shop.example/tea/green?page=2"
_REFERENCES = [
    *"a /a/b ../c ?d=1&e #f //cdn.example/g a;b=1 a.PDF a.tar.gz?x é?é#é a'b?c'd a%20b".split(),
    *"http://Shop.example:80/ https://sub.shop.example/h mailto:a@b ftp://files.example/i".split(),
    " /spaced out ",
    "a",
]


def _probe_of(part: parts.Part) -> Callable[[Probe], Probe]:
    return lambda probe: PROBES.setdefault(part, probe)


def _page(markup: str, encoding: str = "utf-8") -> HtmlResponse:
    return HtmlResponse(_URL, body=markup, encoding=encoding)


def _around_the_window(tag: str) -> list[HtmlResponse]:
    """Pages with the tag at the start, just inside and outside 4,096 characters, and far out."""
    offsets = (0, 4096 - len(tag), 4097, 100_000)
    return [_page("é" * offset + tag + " " * 9000) for offset in offsets]


@_probe_of(parts.SELECTOR)
def _a_result_has_the_slots_that_we_fill() -> bool:
    root = selectors.stock(scrapy.Selector, text="<p>tea")
    [result] = root.css("p")
    query = root._css2xpath("p")
    members = [each for cls in type(result).__mro__ for each in vars(cls).items()]
    slots = [name for name, member in members if isinstance(member, MemberDescriptorType)]
    state = {name: getattr(result, name) for name in slots if hasattr(result, name)}
    expected = {
        selectors.QUERY_SLOT: query,
        selectors.TEXT_SLOT: None,
        selectors.HUGE_TREE_SLOT: True,
        "namespaces": root.namespaces,
        "response": None,
        "root": result.root,
        "type": "html",
    }
    return (
        state == expected
        and not hasattr(result, "__dict__")
        and not selectors.wants_smart_strings(result)
        and query in repr(result)
        and {"text", "type", "root", *selectors.KNOWN_KEYWORDS} == {*selectors.PARSEL_PARAMETERS}
    )


@_probe_of(parts.RESPONSE_SELECTOR)
def _a_response_keeps_its_selector_where_we_look() -> bool:
    page, other = _page("<p>tea"), parsel.Selector(text="<p>cake")
    is_found = responses.cached_selector(page) is None
    is_found &= page.selector is responses.cached_selector(page)
    responses.cache_selector(page, other)
    return is_found and page.css("p::text").get() == "cake"


@_probe_of(parts.RESPONSE_TEXT)
def _the_text_is_the_decoded_body() -> bool:
    pages = [_page("<p>é"), _page("<p>я", "koi8-r"), _page("\ufeff<p>é").replace(encoding="cp1251")]
    for page in pages:
        decoding = text.decoding_of(page)
        if decoding is None or page.body[decoding.start :].decode(decoding.encoding) != page.text:
            return False
    unlabelled = HtmlResponse(_URL, body=b"<p>tea")
    return text.may_have_given_encoding(pages[1]) and not text.may_have_given_encoding(unlabelled)


@_probe_of(parts.BASE_URL)
def _urls_are_joined_to_the_same_base() -> bool:
    pages = _around_the_window("<base href='/other/'>")
    return all(opening.find_base_url(page) == get_base_url(page) for page in pages) and all(
        urls.join(get_base_url(pages[0]), each) == pages[0].urljoin(each) for each in _REFERENCES
    )


@_probe_of(parts.FOLLOW)
def _only_links_are_followed() -> bool:
    page = _page("<link href=a><a href=' b '></a><a></a><area href=c><img src=d>")
    followed = [request.url for request in page.follow_all(css="*")]
    return followed == [page.urljoin("a"), page.urljoin("b")]


@_probe_of(parts.META_REFRESH)
def _the_same_refreshes_are_seen() -> bool:
    pages = _around_the_window("<meta http-equiv='refresh' content='0;url=/next'>")
    return all(
        opening.may_refresh(page, ()) == bool(get_meta_refresh(page, ())[1]) for page in pages
    )


@_probe_of(parts.GUNZIP)
def _a_body_is_decoded_by_the_method_that_we_override() -> bool:
    return HttpCompressionMiddleware._decode(gzip.compress(b"tea"), b"gzip", 3) == b"tea"


@_probe_of(parts.LINKS)
def _the_same_links_are_extracted() -> bool:
    references = [(url, f"text {n}", "nofollow" * (n % 2)) for n, url in enumerate(_REFERENCES)]
    page = _page("".join(f'<a href="{escape(a)}" rel="{c}">{b}</a>' for a, b, c in references))
    region = SimpleNamespace(_find_references=lambda scan_tag, scan_attr: references)
    ours = type("Extractor", (LinkExtractor,), dict(steps.FAST_STEPS))
    choices: list[dict[str, Any]] = [
        {},
        {"allow": "/a", "deny": "b$", "unique": False},
        {"allow_domains": "shop.example", "deny_domains": "sub.shop.example"},
        {"restrict_text": "1", "canonicalize": True, "deny_extensions": []},
        {"process_value": lambda url: url[:-1], "strip": False},
    ]
    return hasattr(LinkExtractor, steps.TRANSLATOR) and all(
        steps.links_of_regions(ours(**options), [region], page, _URL)
        == LinkExtractor(**options).extract_links(page)
        for options in choices
    )


@_probe_of(parts.URL_ESCAPING)
def _urls_are_escaped_in_the_same_way() -> bool:
    characters = [chr(code) for code in range(0x21, 0x7F)] + ["é"]
    forms = [f"https://shop.example{rest}" for rest in ("/a{}b", "/?a{}b", "/#a{}", "?{}", "#{}")]
    return all(
        urls.escape_ordinary(url, "utf-8") in (None, safe_url_string(url))
        and ("?" in url or urls.canonicalize(url) == canonicalize_url(url))
        for url in (form.format(character) for form in forms for character in characters)
    )


@_probe_of(parts.LOADER)
def _a_loader_makes_its_selector_from_the_whole_response() -> bool:
    page, parent = _page("<p>tea"), ItemLoader()
    cls = type("Loader", (ItemLoader,), {"default_selector_class": staticmethod(lambda r: [r])})
    loader = cls({}, None, page, parent)
    return bool(loader.selector == [page] and loader.parent is parent)


@_probe_of(parts.STOPPING)
def _a_body_can_be_replaced_and_kept_from_the_cache() -> bool:
    request, page, stored = Request(_URL), _page("<p>tea"), []
    downloads.set_body(page, b"<p>")
    storage = SimpleNamespace(store_response=lambda *args: stored.append(args))
    settings = Settings({"HTTPCACHE_ENABLED": True, "HTTPCACHE_STORAGE": lambda _: storage})
    stats: Any = SimpleNamespace(inc_value=lambda *args, **kwargs: None)
    cache: Any = HttpCacheMiddleware(settings, stats)
    cache.crawler = SimpleNamespace(spider=None)
    downloads.keep_from_cache(request)
    cache.process_response(request, page)
    return page.body == b"<p>" and not stored and not request.meta


@_probe_of(parts.FINGERPRINTS)
def _fingerprints_are_the_same() -> bool:
    requests = [
        Request(urljoin(_URL, each)) for each in _REFERENCES if not each.startswith("mailto")
    ]
    return all(Fingerprinter().fingerprint(each) == fingerprint(each) for each in requests)


@_probe_of(parts.REFERER)
def _referers_are_the_same() -> bool:
    def headers_from(cls: Any) -> list[Any]:
        middleware, urls = (
            cls(Settings()),
            (_URL, "http://shop.example/", "https://cdn.example/") * 2,
        )
        pages = [Response(_URL), Response(_URL, headers={"Referrer-Policy": "same-origin"})]
        return [
            middleware.get_processed_request(Request(x), y).headers for y in pages for x in urls
        ]

    return headers_from(referer.RefererMiddleware) == headers_from(RefererMiddleware)


@_probe_of(parts.CONNECTIONS)
def _a_body_can_be_tapped() -> bool:
    """Twisted's client talks to a connection in memory, since no reactor may be installed here."""
    wire, clock = StringTransport(), MemoryReactorClock()
    tap: Any = Tap()
    received: list[bytes] = []
    tap.dataReceived = received.append
    tap.take_body = lambda status, headers, reader: (status, headers) == (200, {})
    clients = []

    def connect(factory: Any) -> Any:
        clients.append(factory.buildProtocol(None))
        clients[0].makeConnection(wire)
        return succeed(clients[0])

    endpoints = SimpleNamespace(endpointForURI=lambda uri: SimpleNamespace(connect=connect))
    pool = tapped(HTTPConnectionPool(clock), tap)
    answer = Agent.usingEndpointFactory(clock, endpoints, pool).request(b"GET", _URL.encode())
    answer.addCallback(lambda response: response.deliverBody(Protocol()))
    clients[0].dataReceived(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\ntea")
    return received == [b"tea"] and tap.connection is wire
