"""Stop requests and plain ones go through the same faults, caches and middlewares.

Stock Scrapy's crawl is the oracle. A project may see no difference but the cut and its flags.
"""

import random

import pytest
import scrapy
from scrapy import Request
from scrapy.http import HtmlResponse

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlMiddleware
from tests.support.crawl import STOCK, crawling, fetch
from tests.support.effort import LONG
from tests.support.faults import faulty, witnesses
from tests.support.proxy import proxy_for
from tests.support.stopping import PARTIAL, compress, is_installed, stop_after

OPENING = b"<html><head><title>Tea</title></head><body><h1>Green</h1>"
#: What each condition cuts the page after.
CUTS = {"head": b"</head>", ":metadata": b"<h1>", "h1": b"</h1>"}
CODINGS = [each for each in ("gzip", "deflate", "br", "zstd") if is_installed(each)]
KINDS = ["page"] * 4 + ["early drop", "late drop", "too long", "text"]
MAX_SIZE = 200_000
OUR_FLAGS = {PARTIAL, "download_stopped"}
#: Times, and the sizes of bodies.
OTHER_STATS = ("streamhtml/", "log_count/", "memusage/", "elapsed", "start_", "finish_time")
SIZE_STATS = ("response_bytes", "_per_minute")


def random_route(chance, condition, kinds):
    """Returns a route for the plain crawl, and one for the crawl that stops.

    They differ only in a fault that comes after the cut, which the second crawl must not notice.
    """
    page = OPENING + chance.randbytes(chance.choice([10, 9000, 90_000])).hex().encode()
    kind = chance.choice(kinds)
    codings = chance.choice([None, None, "identity", "gzip, deflate", *CODINGS])
    content_type = "text/html; charset=utf-8"
    if kind == "too long":
        page = b"<html><script>" + chance.randbytes(MAX_SIZE + 999).hex().encode()
    elif kind == "bomb":
        page, codings = b"<html><script>" + b" " * 2 * MAX_SIZE, "gzip"
    elif kind == "text" and condition != ":metadata":
        content_type = "text/plain"
    elif kind == "late drop":
        codings = None
    body = page if codings in (None, "identity") else compress(page, codings)
    headers = {"ETag": '"1"', "Cache-Control": chance.choice(["max-age=0", "max-age=99"])}
    headers |= {"Set-Cookie": "seen=1"} | ({"Content-Encoding": codings} if codings else {})
    status = chance.choice([200, 200, 200, 404, 503, 302])
    if status == 302:
        headers["Location"] = "/plain"
    options = {"status": status, "content_type": content_type, "headers": headers}
    chunked = chance.random() < 0.5

    def route(has_late_faults):
        def reply(visit):
            if visit.headers["If-None-Match"]:
                return Reply(b"", **options | {"status": 304})
            is_late = kind == "late drop" and has_late_faults and status != 302
            fault = "drop" if is_late or kind == "early drop" else None
            sent = 5 if kind == "early drop" else len(OPENING) + 5
            return faulty(body, sent, fault, chunked=chunked, **options)

        return reply

    return route(False), route(True)


def random_settings(chance):
    policy = chance.choice([None, "DummyPolicy", "RFC2616Policy", "RFC2616Policy"])
    return {
        "DOWNLOAD_MAXSIZE": MAX_SIZE,
        "DOWNLOAD_FAIL_ON_DATALOSS": chance.random() < 0.8,
        "HTTPCACHE_ENABLED": policy is not None,
        "HTTPCACHE_POLICY": f"scrapy.extensions.httpcache.{policy}",
        "HTTPERROR_ALLOW_ALL": chance.random() < 0.5,
        "RETRY_TIMES": 1,
        "STREAMHTML_DRAIN_BYTES": chance.choice([0, 65_536, 65_536]),
    }


async def observe(site, meta, settings, witness_priorities):
    seen = []
    entries = witnesses(seen, witness_priorities) | settings.get("DOWNLOADER_MIDDLEWARES", {})
    urls = [site.url(path) for path in site.routes] * 2
    requests = [Request(url, meta=meta, dont_filter=True) for url in urls]
    site.visits.clear()
    result = await fetch(*requests, settings=settings | {"DOWNLOADER_MIDDLEWARES": entries})
    return result.responses, {
        "errors": [type(error) for error in result.errors],
        "seen by middlewares": seen,
        "sent": [(visit.path, visit.headers.items()) for visit in site.visits],
        "responses": [describe(response) for response in result.responses],
        "stats": {
            name: value
            for name, value in result.stats.items()
            if not (name.startswith(OTHER_STATS) or name.endswith(SIZE_STATS))
        },
    }


def describe(response):
    meta = {key: value for key, value in response.meta.items() if not key.startswith("streamhtml")}
    for time in ("download_latency", "cache_timestamp"):
        meta.pop(time, None)
    headers = {name: value for name, value in response.headers.items() if name != b"Date"}
    return response.url, response.status, headers, set(response.flags) - OUR_FLAGS, meta


@pytest.mark.parametrize("seed", range(90 if LONG else 5))
@crawling
async def test_a_project_sees_only_the_cut(serve, tmp_path, seed):
    chance = random.Random(seed)
    condition = list(CUTS)[seed % 3]
    priority = chance.choice([10, 585, 585, 950])
    # At 950 the plugin decompresses every response, ahead of the cache and of redirects.
    is_early = priority == 950
    kinds = KINDS if is_early else [*KINDS, "bomb"]
    if seed % 2 and scrapy.version_info < (2, 17):
        # An older Scrapy may leave a TLS connection open after it has refused the page.
        kinds = [kind for kind in kinds if kind != "too long"]
    watching = () if is_early else (100, 560, 595, 999)
    pairs = {f"/{number}": random_route(chance, condition, kinds) for number in range(6)}
    pairs["/plain"] = (OPENING + b"<p>",) * 2
    settings = random_settings(chance)
    site = serve({path: pair[0] for path, pair in pairs.items()}, tls=seed % 2)
    route = {"proxy": proxy_for(site, serve).url("")} if seed % 4 in (1, 2) else {}
    stock = settings | STOCK | {"HTTPCACHE_DIR": tmp_path / "stock"}
    wholes, expected = await observe(site, route, stock, watching)

    site.routes = {path: pair[1] for path, pair in pairs.items()}
    settings |= {"HTTPCACHE_DIR": tmp_path / "ours"}
    settings |= {"DOWNLOADER_MIDDLEWARES": {StreamHtmlMiddleware: priority}}
    parts, observed = await observe(site, route | stop_after(condition), settings, watching)

    if is_early:
        for each in (expected, observed):
            each["stats"].pop("httpcompression/response_count", None)
    for aspect, value in expected.items():
        assert observed[aspect] == value, aspect
    cut = OPENING[: OPENING.index(CUTS[condition]) + len(CUTS[condition])]
    for whole, part in zip(wholes, parts, strict=True):
        is_cut = whole.body.startswith(OPENING) and isinstance(whole, HtmlResponse)
        assert (part.body, PARTIAL in part.flags) == (cut if is_cut else whole.body, is_cut)
