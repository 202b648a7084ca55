"""Random sites are crawled with and without the plugin, and all that a project sees is compared."""

import asyncio
import random

import pytest
from scrapy import Request, signals
from scrapy.core.scheduler import Scheduler
from scrapy.downloadermiddlewares.offsite import OffsiteMiddleware
from scrapy.dupefilters import RFPDupeFilter
from scrapy.exceptions import DropItem
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.python import global_object_name
from scrapy.utils.request import fingerprint

from tests.support.crawl import STOCK, crawling
from tests.support.effort import LONG
from tests.support.sites import (
    PATCHED,
    SPIDERS,
    Rules,
    YieldsFrom,
    assert_same_crawl,
    note,
    observe,
    random_routes,
)

DROPPED, BLOCKED = "streamhtml/short_cuts/requests", "streamhtml/short_cuts/blocked/"
#: Whether these are met depends on the spider and the site. test_dropping.py covers them.
BUILT_FOR_NOTHING = {"rule", "depth", "stats", "referrer_policy"}


class Component:
    @classmethod
    def from_crawler(cls, crawler):
        component = cls()
        component.crawler = crawler
        return component


def listener(name):
    class Listener(Component):
        @classmethod
        def from_crawler(cls, crawler):
            component = super().from_crawler(crawler)
            crawler.signals.connect(component.hear, getattr(signals, name))
            return component

        def hear(self, request=None):
            note(self.crawler, name, request)

    return {"EXTENSIONS": {Listener: 0}}


class OwnSpiderMiddleware(Component):
    async def process_spider_output(self, response, result):
        async for output in result:
            note(self.crawler, "output", output)
            yield output


class CatchingMiddleware(Component):
    def process_spider_exception(self, response, exception):
        note(self.crawler, "exception", type(exception))


class Pipeline(Component):
    async def process_item(self, item):
        note(self.crawler, "begun", item, self.crawler.stats.get_value("dupefilter/filtered"))
        for _ in range(item.get("number", 0)):
            await asyncio.sleep(0)
        note(self.crawler, "ended", item)
        if item.get("number") == 1:
            self.crawler.engine.crawl(Request(item["url"].partition("?")[0] + "?again"))
        if "end" in item:
            raise DropItem("end")
        return item


class OwnScheduler(Scheduler):
    def enqueue_request(self, request):
        note(self.crawler, "enqueued", request)
        return super().enqueue_request(request)


class OwnFilter(RFPDupeFilter):
    def request_seen(self, request):
        return super().request_seen(request.replace(url=request.url.partition("?")[0]))


class OwnFingerprinter:
    def fingerprint(self, request):
        return fingerprint(request, include_headers=["Referer"] * request.url.endswith("/2"))


class OwnOffsite(OffsiteMiddleware):
    def should_follow(self, request, spider):
        note(self.crawler, "asked", request)
        return super().should_follow(request, spider)


class OwnStats(MemoryStatsCollector):
    def inc_value(self, key, count=1, start=0):
        super().inc_value(key, count, start)
        if key.endswith("filtered"):
            super().inc_value(f"calls/{key}")


#: Settings, the arguments of requests, the obstacle that is reported, and whether any is dropped.
CIRCUMSTANCES = {
    "plain": ({}, {}, None, True),
    "debug log": ({"LOG_LEVEL": "DEBUG"}, {}, None, True),
    "pipeline": ({"ITEM_PIPELINES": {Pipeline: 1}}, {}, None, True),
    "few workers": ({"ITEM_PIPELINES": {Pipeline: 1}, "CONCURRENT_ITEMS": 2}, {}, None, True),
    "depth limit": ({"DEPTH_LIMIT": 2, "DEPTH_PRIORITY": 1, "LOG_LEVEL": "DEBUG"}, {}, None, True),
    "depth stats": ({"DEPTH_STATS_VERBOSE": True}, {}, None, True),
    "policy": ({"REFERRER_POLICY": "origin-when-cross-origin"}, {}, None, True),
    "own stats": ({"STATS_CLASS": OwnStats}, {}, None, True),
    "verified": ({"STREAMHTML_VERIFY": 0.3}, {}, None, True),
    "meta": ({}, {"meta": {"referrer_policy": "origin", "retry_times": 0}}, None, True),
    "POST": ({}, {"method": "POST", "body": "a"}, None, True),
    "dont_filter": ({"CLOSESPIDER_PAGECOUNT": 1}, {"dont_filter": True}, None, False),
    "idle listener": (listener("scheduler_empty"), {}, None, True),
    "scheduled": (listener("request_scheduled"), {}, "listener", False),
    "dropped": (listener("request_dropped"), {}, "listener", True),
    "scheduler": ({"SCHEDULER": OwnScheduler}, {}, "scheduler", True),
    "filter": ({"DUPEFILTER_CLASS": OwnFilter}, {}, "dupefilter", True),
    "fingerprinter": ({"REQUEST_FINGERPRINTER_CLASS": OwnFingerprinter}, {}, "fingerprinter", True),
    "debugged drops": ({"DUPEFILTER_DEBUG": True, "LOG_LEVEL": "DEBUG"}, {}, "debug", True),
    "middleware": (
        {"SPIDER_MIDDLEWARES": {OwnSpiderMiddleware: 750}},
        {},
        "spider_middleware",
        True,
    ),
    "catcher": ({"SPIDER_MIDDLEWARES": {CatchingMiddleware: 543}}, {}, "spider_middleware", True),
    "offsite": (
        {"DOWNLOADER_MIDDLEWARES": {global_object_name(OffsiteMiddleware): None, OwnOffsite: 50}},
        {},
        "method",
        False,
    ),
    "no patch": ({"STREAMHTML_PATCH": False}, {}, None, False),
}


def random_site(serve, seed):
    site = serve({})
    site.routes = random_routes(random.Random(seed), site.url(""))
    return site


@pytest.mark.parametrize("turn", range(8 if LONG else 1))
@pytest.mark.parametrize("name", CIRCUMSTANCES)
@crawling
async def test_a_project_sees_the_same_crawl(serve, tmp_path, name, turn):
    settings, arguments, obstacle, drops = CIRCUMSTANCES[name]
    number = list(CIRCUMSTANCES).index(name) + turn
    spider = YieldsFrom if arguments else SPIDERS[number % len(SPIDERS)]
    if name == "dont_filter":
        # An off-site request would be made.
        site = serve({"/0": b'<a href="/0">' * 9})
    else:
        site = random_site(serve, f"{name} {turn}")
    if number % 3 == 0:
        settings = settings | {"JOBDIR": True}
    stats = await assert_same_crawl(site, spider, settings, tmp_path, arguments=arguments)
    assert bool(stats[DROPPED]) == drops
    blocked = [key.removeprefix(BLOCKED) for key in stats if key.startswith(BLOCKED)]
    assert set(blocked) - BUILT_FOR_NOTHING == {obstacle} - {None}
    assert stats["streamhtml/verify/differences"] == 0
    assert bool(stats["streamhtml/verify/drops"]) == (name == "verified")


@pytest.mark.parametrize("seed", range(40 if LONG else 4))
@crawling
async def test_a_replay_from_the_cache_keeps_its_order(serve, tmp_path, seed):
    """No time passes between its downloads, so one turn of the event loop would change it."""
    site, spider = random_site(serve, seed), SPIDERS[seed % len(SPIDERS)]
    settings = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(tmp_path / "cache")}
    settings |= {"ITEM_PIPELINES": {Pipeline: 1} if seed % 3 else {}, "LOG_LEVEL": "DEBUG"}
    settings |= {"CONCURRENT_ITEMS": [100, 2, 20][seed // 2 % 3]}
    settings |= {"HTTPCACHE_STORAGE": "scrapy.extensions.httpcache.DbmCacheStorage"}
    await observe(site, spider, settings | STOCK, tmp_path)
    await assert_same_crawl(site, spider, settings | {"HTTPCACHE_IGNORE_MISSING": True}, tmp_path)


@pytest.mark.parametrize("seed", range(20 if LONG else 2))
@crawling
async def test_a_job_is_paused_and_resumed_alike(serve, tmp_path, seed):
    site, spider = random_site(serve, seed), [Rules, YieldsFrom][seed % 2]
    for pages in (2, 3, 0):
        settings = {"JOBDIR": True, "CLOSESPIDER_PAGECOUNT": pages}
        await assert_same_crawl(site, spider, settings, tmp_path)


@crawling
async def test_stock_scrapy_resumes_a_job_that_the_plugin_began(serve, tmp_path):
    site = random_site(serve, 1)
    found = []
    for first in (STOCK, PATCHED):
        folder = tmp_path / str(len(found))
        await observe(site, Rules, {"JOBDIR": True, "CLOSESPIDER_PAGECOUNT": 3} | first, folder)
        found.append((await observe(site, Rules, {"JOBDIR": True} | STOCK, folder))[1])
    assert found[0] == found[1]
    assert len(found[0]["requests"]) > 3
