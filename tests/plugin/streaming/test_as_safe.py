"""Streamed, stopped and plain requests go through the same faults, proxies, retries and pauses.

The plain crawl is the oracle. The others must bring the same rows of every page.
"""

import random
from collections import defaultdict

import pytest
from scrapy import Request, Spider

from corpus.server import Reply
from tests.support.crawl import crawl, crawling
from tests.support.effort import LONG
from tests.support.faults import faulty
from tests.support.proxy import proxy_for
from tests.support.stopping import compress, is_installed, stop_after
from tests.support.streaming import STREAM, STREAMING, each_row, table, until

CODINGS = [each for each in ("gzip", "deflate", "br", "zstd") if is_installed(each)]
REFRESH = '<html><head><meta http-equiv=refresh content="0;url={}"></head>'
WAYS = {"plain": {}, "streamed": STREAM, "stopped": stop_after("table")}


class Offers(Spider):
    name = "offers"

    async def start(self):
        for url in self.urls:
            yield Request(url, meta=self.meta)

    async def parse(self, response):
        async for offer in each_row(response):
            yield {"url": response.url, **offer}


def random_replies(chance):
    """Returns a function that makes the replies to one page's visits, of which the last is good."""
    page = (
        table(chance.choice([1, 5, 150]))
        + chance.randbytes(chance.choice([0, 50_000])).hex().encode()
    )
    coding = chance.choice([None, "none", *CODINGS])
    body = compress(page, coding) if coding in CODINGS else page
    options = {"chunked": chance.random() < 0.5}
    options["headers"] = {"Content-Encoding": coding} if coding else {}
    faults = chance.choices(["drop", "drop", "drop", "busy"], k=chance.randint(0, 2))
    ends = [chance.randrange(min(len(body), chance.choice([200, 3000]))) for _ in faults]

    def replies():
        for fault, sent in zip(faults, ends, strict=True):
            yield (
                Reply(b"Busy", status=503)
                if fault == "busy"
                else faulty(body, sent, fault, **options)
            )
        while True:
            yield faulty(body, 0, None, **options)

    return replies


def random_routes(seed):
    chance, routes = random.Random(seed), {}
    for number in range(5):
        replies = random_replies(chance)()
        target = f"/{number}/target"
        detour = chance.choice(
            [
                None,
                None,
                Reply(b"", 302, headers={"Location": target}),
                REFRESH.format(target).encode(),
            ]
        )
        routes[target if detour else f"/{number}"] = lambda visit, replies=replies: next(replies)
        if detour:
            routes[f"/{number}"] = detour
    return routes


@pytest.mark.parametrize("seed", range(60 if LONG else 4))
@crawling
async def test_no_row_is_lost_or_repeated(serve, tmp_path, seed):
    site = serve({}, tls=seed % 2)
    proxy = proxy_for(site, serve)
    route = {"proxy": proxy.url("")} if seed % 4 in (1, 2) else {}
    urls = [site.url(f"/{number}") for number in range(5)]
    pause = random.Random(seed).choice([1, 20]) if seed % 3 else 0
    found = {}
    for way, meta in WAYS.items():
        site.routes = random_routes(seed)
        settings = {**STREAMING, "JOBDIR": str(tmp_path / way), "CONCURRENT_ITEMS": 1}
        runs = [
            await crawl(Offers, settings | more, urls=urls, meta=meta | route)
            for more in ([{"CLOSESPIDER_ITEMCOUNT": pause}, {}] if pause else [{}])
        ]
        found[way] = {(item["url"], item["id"]) for run in runs for item in run.items}
        for run in runs:
            assert run.errors == []
            numbers = defaultdict(list)
            for item in run.items:
                numbers[item["url"]].append(item["id"])
            assert all(each == list(range(len(each))) for each in numbers.values()), way
    assert found["streamed"] == found["stopped"] == found["plain"] != set()
    await until(lambda: not proxy.open)
