"""No request is dropped that Scrapy would have made, whatever changes during the crawl."""

import logging
from functools import partial
from unittest.mock import patch

import pytest
import scrapy.utils.request
from scrapy import Request, Spider, signals
from scrapy.dupefilters import RFPDupeFilter
from scrapy.exceptions import DropItem
from scrapy.logformatter import LogFormatter
from scrapy.spiders import CrawlSpider, Rule
from scrapy.statscollectors import MemoryStatsCollector
from scrapy.utils.request import RequestFingerprinter, fingerprint
from scrapy.utils.trackref import live_refs

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.crawling import verdicts
from scrapy_streamhtml._compat.crawling.dropping import Unbuilt
from tests.support.crawl import crawl, crawling
from tests.support.sites import PATCHED, assert_same_crawl, note
from tests.support.stopping import STOP_AT_HEAD

DROPPED = "streamhtml/short_cuts/requests"


@pytest.fixture
def site(serve):
    """Under the name localhost, it stands for another site."""
    site = serve({})
    other = site.url("").replace("127.0.0.1", "localhost")
    links = "".join(f"<a href={origin}/{n % 3}></a>" for n in range(9) for origin in ("", other))
    site.routes = {f"/{n}": f"<head></head>{links}".encode() for n in range(3)}
    return site


class Changes(Spider):
    """On its second page, `change` runs after the links have been yielded."""

    name = "changes"
    pages = 0

    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        self.allowed_domains = ["127.0.0.1"]

    def parse(self, response):
        self.pages += 1
        yield from response.follow_all(css="a")
        if self.pages == 2:
            yield from self.change(self, response) or ()

    def hear(self, request):
        note(self.crawler, request)


def seen_set(duplicates):
    [name] = (name for name, value in vars(duplicates).items() if isinstance(value, set))
    return name, getattr(duplicates, name)


def forget_all(spider, response):
    seen_set(spider.crawler.engine._slot.scheduler.df)[1].clear()


def swap_one(spider, response):
    """The filter stays as large as it was."""
    _, seen = seen_set(spider.crawler.engine._slot.scheduler.df)
    found = fingerprint(response.request)
    seen -= {found, found.hex()}
    seen.add("another")


CHANGES = {
    "another domain": lambda spider, response: spider.allowed_domains.append("localhost"),
    "a listener": lambda spider, response: spider.crawler.signals.connect(
        spider.hear, signals.request_scheduled
    ),
    "an emptied filter": forget_all,
    "one forgotten page": swap_one,
    "allow_offsite": lambda _, response: response.follow_all(css="a", meta={"allow_offsite": True}),
    "dont_filter": lambda spider, response: response.follow_all(["/0"] * 3, dont_filter=True),
    "verbatim_url": lambda _, response: response.follow_all(
        ["/1?", "/1#a", "/1#b"], meta={"verbatim_url": True}
    ),
}


@pytest.mark.parametrize("change", CHANGES)
@crawling
async def test_what_a_callback_changes_counts_as_in_scrapy(site, tmp_path, change):
    assert (await assert_same_crawl(site, Changes, {}, tmp_path, change=CHANGES[change]))[DROPPED]


@crawling
async def test_a_request_that_stops_early_is_no_duplicate_of_the_whole_page(site):
    def change(spider, response):
        return response.follow_all(["/0", "/1", "/2"], meta=STOP_AT_HEAD)

    result = await crawl(Changes, PATCHED, start_urls=[site.url("/0")], change=change)
    assert result.stats["streamhtml/partial_responses"] == 3


@crawling
async def test_verifying_finds_a_wrong_drop_and_makes_the_request(site, monkeypatch, caplog):
    def mistaken(url):
        return verdicts.fingerprint_of_url(site.url("/0"))

    def change(spider, response):
        return response.follow_all(["/0", "/new"])

    monkeypatch.setattr(verdicts, "_remembered_fingerprint", mistaken)
    settings = PATCHED | {"STREAMHTML_VERIFY": 1}
    result = await crawl(Changes, settings, start_urls=[site.url("/0")], change=change)
    assert "/new" in [visit.path for visit in site.visits]
    assert result.stats["streamhtml/verify/differences"] > 0
    assert "/new>: a short cut would drop it" in caplog.text


@crawling
async def test_the_report_names_what_stood_in_the_way(site, caplog):
    with caplog.at_level("INFO"):
        await crawl(
            Changes, PATCHED, start_urls=[site.url("/0")], change=CHANGES["a listener"], seen=[]
        )
    assert "duplicate or off-site requests were dropped by a short cut" in caplog.text
    assert "because Changes.hear listens to request_scheduled." in caplog.text


class OwnStats(MemoryStatsCollector):
    pass


class Ruled(CrawlSpider, Changes):
    rules = (Rule(),)


class Marking(Ruled):
    rules = (Rule(process_request=lambda request, response: request),)


class Building(Ruled):
    def _build_request(self, index, link):
        return super()._build_request(index, link)


@pytest.mark.parametrize(
    ("spider", "settings", "reason", "cause"),
    [
        (Ruled, {"DEPTH_LIMIT": 1}, "depth", "they were at DEPTH_LIMIT"),
        (Ruled, {"DEPTH_STATS_VERBOSE": True}, "depth", "DEPTH_STATS_VERBOSE is set"),
        (Ruled, {"STATS_CLASS": OwnStats}, "stats", "the project has its own stats collector"),
        (Marking, {}, "rule", "a rule's own function sees each link or request"),
        (Building, {}, "method", "the spider overrides a method of CrawlSpider"),
    ],
)
@crawling
async def test_the_report_says_why_requests_were_built(
    site, caplog, spider, settings, reason, cause
):
    with caplog.at_level("INFO"):
        result = await crawl(spider, PATCHED | settings, start_urls=[site.url("/0")])
    assert result.stats[f"streamhtml/short_cuts/blocked/{reason}"] == 3
    assert f"On 3 pages every link became a request, because {cause}." in caplog.text


class Bloom:
    """It has all that Scrapy asks of its set."""

    def __init__(self):
        self.add = (kept := set()).add
        self.has = kept.__contains__

    def __contains__(self, key):
        return self.has(key)


class BloomFilter(RFPDupeFilter):
    def __init__(self, *arguments, **options):
        super().__init__(*arguments, **options)
        setattr(self, seen_set(self)[0], Bloom())


@crawling
async def test_a_filter_may_keep_its_fingerprints_in_its_own_way(site, tmp_path):
    settings = {"DUPEFILTER_CLASS": BloomFilter}
    stats = await assert_same_crawl(site, Changes, settings, tmp_path, change=lambda *_: None)
    assert stats["streamhtml/short_cuts/blocked/dupefilter"]


@crawling
async def test_a_mistake_in_allowed_domains_is_reported_by_scrapy(site, tmp_path):
    class Mistaken(Changes):
        def __init__(self, *arguments, **options):
            super().__init__(*arguments, **options)
            self.allowed_domains = [["127.0.0.1"]]

    stats = await assert_same_crawl(site, Mistaken, {}, tmp_path, change=lambda *_: None)
    assert not stats[DROPPED]


def with_fragments(request):
    return fingerprint(request, keep_fragments=True)


@pytest.mark.parametrize("way", ["function", "instance", "class"])
@crawling
async def test_a_patched_fingerprint_stays_in_effect(serve, monkeypatch, way):
    class Extension:
        @classmethod
        def from_crawler(cls, crawler):
            if way == "instance":
                crawler.request_fingerprinter.fingerprint = with_fragments
            if way == "class":
                monkeypatch.setattr(
                    RequestFingerprinter, "fingerprint", staticmethod(with_fragments)
                )
            return cls()

    for part in parts.PARTS:
        monkeypatch.setattr(part, "works", part.works)
    if way == "function":
        patched = partial(fingerprint, keep_fragments=True)
        monkeypatch.setattr(scrapy.utils.request, "fingerprint", patched)
    site = serve({"/0": b"<a href=/1><a href=/1><a href=/1#a><a href=/1#b>", "/1": b"<p>"})
    settings = PATCHED | {"EXTENSIONS": {Extension: 0}}
    await crawl(Changes, settings, start_urls=[site.url("/0")], change=lambda *_: None)
    assert [visit.path for visit in site.visits] == ["/0", "/1", "/1", "/1"]


@crawling
async def test_a_formatter_may_call_its_own_methods(site, tmp_path):
    class Formatter(LogFormatter):
        def dropped(self, item, exception, response, spider):
            return self.scraped(item, response, spider) | {"level": logging.WARNING}

    class Pipeline:
        def process_item(self, item):
            raise DropItem

    settings = {"LOG_FORMATTER": Formatter, "ITEM_PIPELINES": {Pipeline: 1}}
    await assert_same_crawl(site, Changes, settings, tmp_path, change=lambda *_: [{"a": 1}])


@crawling
async def test_a_long_run_of_duplicates_leaves_the_event_loop_its_turns(site):
    class Long(Changes):
        def parse(self, response):
            yield from response.follow_all(["/0"] * 5000)

    passed_over = []

    def count(self, links, *others):
        passed_over.append(len(links))
        initialize(self, links, *others)

    initialize = Unbuilt.__init__
    with patch.object(Unbuilt, "__init__", count):
        await crawl(Long, PATCHED, start_urls=[site.url("/0")])
    assert sum(passed_over) > 4900
    assert max(passed_over) <= 500


@crawling
async def test_a_monkey_patch_of_the_filter_stays_in_effect(site, tmp_path, monkeypatch):
    asked, stock = [], RFPDupeFilter.request_seen

    def request_seen(self, request):
        asked.append(request)
        return stock(self, request)

    monkeypatch.setattr(parts.DROPPING, "works", True)
    monkeypatch.setattr(RFPDupeFilter, "request_seen", request_seen)
    result = await crawl(Changes, PATCHED, start_urls=[site.url("/0")], change=lambda *_: None)
    assert len(asked) == 4 * 9
    assert DROPPED not in result.stats


@pytest.mark.parametrize(
    "part", ["REQUEST_URLS", "FINGERPRINTS", "REFERER", "SPIDER_CHAIN", "OUTPUTS", "FOLLOWING"]
)
@crawling
async def test_each_part_can_be_left_to_scrapy(site, tmp_path, monkeypatch, part):
    monkeypatch.setattr(getattr(parts, part), "works", False)
    await assert_same_crawl(site, Changes, {}, tmp_path, change=CHANGES["allow_offsite"])


@crawling
async def test_no_request_is_built_for_a_link_that_would_be_dropped(site):
    class Counting(Changes):
        def parse(self, response):
            before = len(live_refs[Request])
            yield from response.follow_all(["/0"] * 150, callback=self.parse)
            yield {"built": len(live_refs[Request]) - before}

    result = await crawl(Counting, PATCHED, start_urls=[site.url("/0")])
    assert result.stats["dupefilter/filtered"] == 299
    assert result.items[1]["built"] <= 2
