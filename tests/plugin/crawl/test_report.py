"""What the log says at the end of a crawl."""

import logging
import re

import parsel
import pytest
import scrapy.linkextractors
import scrapy.loader
from scrapy import Spider
from scrapy.spiders import CrawlSpider, Rule

import scrapy_streamhtml
from corpus.server import Reply
from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._crawl.call_sites import CallSite
from scrapy_streamhtml._crawl.lxml_costs import LxmlCosts
from streamhtml import Query, first
from tests.support.crawl import crawl, crawling, fetch

PAGES = {"/1": b"<a href=/2>x</a>", "/2": b"<a href=/1>y</a>"}


class UsingSpider(Spider):
    name = "using"

    def parse(self, response):
        yield {"found": self.use(response)}


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO)

    def messages(level):
        ours = (each for each in caplog.records if each.name.startswith("scrapy_streamhtml"))
        return [each.getMessage() for each in ours if each.levelno == level]

    return messages


async def use_on_two_pages(serve, use, **settings):
    site = serve(PAGES)
    result = await crawl(UsingSpider, settings, start_urls=list(map(site.url, PAGES)), use=use)
    assert [bool(item["found"]) for item in result.items] == [True, True]
    return result


@pytest.mark.parametrize(
    ("use", "remedy"),
    [
        (lambda page: scrapy.linkextractors.LinkExtractor().extract_links(page), "LinkExtractor"),
        (lambda page: scrapy.loader.ItemLoader({}, response=page).get_css("a"), "own ItemLoader"),
        (lambda page: scrapy.Selector(page).css("a"), "own Selector. Set STREAMHTML_PATCH"),
        (lambda page: page.selector.root.tag + page.text, ".root"),
        (lambda page: scrapy_streamhtml.Selector(text=page.text).root.tag, ".root"),
    ],
)
@crawling
async def test_each_parse_by_lxml_is_traced_to_its_line(serve, logged, use, remedy):
    result = await use_on_two_pages(serve, use)
    [report] = logged(logging.INFO)
    counts, site = report.splitlines()
    assert counts == "Of 2 HTML responses, the engine answered queries on 0 and lxml parsed 2."
    assert site.startswith(f"  2 lxml parses at {__file__}:{use.__code__.co_firstlineno}: ")
    assert remedy in site
    assert result.stats["streamhtml/lxml_handovers"] == 2
    [warning] = logged(logging.WARNING)
    assert re.search("did nothing.*STREAMHTML_PATCH", warning)


@pytest.mark.parametrize(
    "use",
    [
        lambda page: page.css("a") + page.replace(status=201).xpath("//a"),
        lambda page: page.extract(Query({"a": first("a")})),
        lambda page: scrapy_streamhtml.LinkExtractor().extract_links(page),
        lambda page: scrapy_streamhtml.ItemLoader({}, response=page).get_css("a"),
        lambda page: scrapy_streamhtml.Selector(text=page.text).css("a"),
        lambda page: scrapy.loader.ItemLoader({}, page.selector).get_css("a"),
    ],
)
@pytest.mark.parametrize("verify", [0, 1])
@crawling
async def test_work_on_the_engine_is_counted_once_for_a_response(serve, logged, use, verify):
    result = await use_on_two_pages(serve, use, STREAMHTML_VERIFY=verify)
    assert result.stats["streamhtml/queried"] == 2
    assert logged(logging.INFO)[0].endswith("queries on 2 and lxml parsed 0.")
    assert logged(logging.WARNING) == []


@crawling
async def test_a_rule_is_traced_to_the_crawl_spider(serve, logged):
    class Follower(CrawlSpider):
        name = "follower"
        rules = (Rule(),)

    await crawl(Follower, start_urls=[serve(PAGES).url("/1")])
    assert re.search(r"3 lxml parses at .*crawl\.py:\d+: .*each Rule", logged(logging.INFO)[0])


def test_the_lines_that_cost_the_most_are_listed_and_the_rest_summed():
    costs = LxmlCosts()
    for line in range(1, 8):
        for _ in range(8 - line):
            costs.add(CallSite(f"spider.py:{line}", "Stop."), 10.0**line)
    *sites, rest = costs.report(is_patched=False)
    assert [site.split(": ")[0] for site in sites] == [
        f"{8 - line} lxml parses at spider.py:{line}" for line in (7, 6, 5, 4, 3)
    ]
    assert rest == "Other lines that made lxml parse: 2, for 670.000 s of CPU."


@crawling
async def test_verifying_nothing_is_no_success(serve, logged):
    await use_on_two_pages(serve, lambda page: parsel.Selector(page.text), STREAMHTML_VERIFY=1)
    did_nothing, compared_nothing = logged(logging.WARNING)
    assert "did nothing" in did_nothing
    assert "STREAMHTML_VERIFY compared nothing" in compared_nothing
    assert not any("differences" in message for message in logged(logging.INFO))


@crawling
async def test_html_inside_json_is_work_too(serve, logged):
    site = serve({"/": Reply(b'["<b>tea"]', content_type="application/json")})
    await fetch(site.url())
    assert logged(logging.WARNING) == [
        "scrapy-streamhtml did nothing in this crawl: no HTML response reached its middleware."
    ]

    def use(page):
        return scrapy_streamhtml.Selector(text=page.json()[0]).css("b")

    await crawl(UsingSpider, start_urls=[site.url()], use=use)
    assert len(logged(logging.WARNING)) == 1
    assert "also read 1 other pieces of HTML" in logged(logging.INFO)[-1]


@crawling
async def test_responses_left_to_scrapy_are_counted_with_the_reason(serve, logged):
    result = await fetch(serve(PAGES).url("/1"), meta={"streamhtml": False})
    assert result.stats["streamhtml/skipped/meta"] == 1
    assert "1 were left to Scrapy, because their requests have meta=" in logged(logging.INFO)[0]
    [warning] = logged(logging.WARNING)
    assert warning.endswith('because their requests have meta={"streamhtml": False}.')


@crawling
async def test_the_log_is_right_when_stats_are_discarded(serve, logged):
    dummy = "scrapy.statscollectors.DummyStatsCollector"
    await use_on_two_pages(serve, lambda p: p.css("a"), STATS_CLASS=dummy, STREAMHTML_VERIFY=1)
    report, verified = logged(logging.INFO)
    assert report == "Of 2 HTML responses, the engine answered queries on 2 and lxml parsed 0."
    assert "compared 2 queries on 2 responses" in verified
    assert logged(logging.WARNING) == []


@crawling
async def test_a_setting_that_is_on_is_not_given_as_the_remedy(serve, logged):
    class Tagged(scrapy.Selector):
        __slots__ = ("tag",)

    await use_on_two_pages(serve, Tagged, STREAMHTML_PATCH=True)
    [report] = logged(logging.INFO)
    assert re.search("2 lxml parses at .* that STREAMHTML_PATCH leaves on lxml", report)


@pytest.mark.parametrize("part", [parts.SELECTOR, parts.RESPONSE_SELECTOR], ids=lambda p: p.name)
@crawling
async def test_a_part_that_is_off_is_given_as_the_cause(serve, logged, monkeypatch, part):
    monkeypatch.setattr(part, "works", False)
    await use_on_two_pages(serve, lambda page: page.selector)
    assert logged(logging.INFO)[0].splitlines() == [
        "Of 2 HTML responses, the engine answered queries on 0 and lxml parsed 2.",
        f"  The plugin could not rely on {part.name}, so {part.instead}.",
    ]
    [warning] = logged(logging.WARNING)
    assert "could not rely on" in warning
