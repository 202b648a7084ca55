"""No request is dropped that Scrapy would have made, whatever changes during the crawl."""

import pytest
from scrapy import Request, Spider, signals
from scrapy.dupefilters import RFPDupeFilter
from scrapy.utils.trackref import live_refs

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.crawling import verdicts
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


def forget_all(spider, response):
    duplicates = spider.crawler.engine._slot.scheduler.df
    [seen] = (value for value in vars(duplicates).values() if isinstance(value, set))
    seen.clear()


CHANGES = {
    "another domain": lambda spider, response: spider.allowed_domains.append("localhost"),
    "a listener": lambda spider, response: spider.crawler.signals.connect(
        spider.hear, signals.request_scheduled
    ),
    "an emptied filter": forget_all,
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
