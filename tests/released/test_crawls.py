"""Today's code resumes the JOBDIR, and reads the HTTP caches, that a release wrote."""

import json
from decimal import Decimal

import pytest
import scrapy

from tests.released import carrying, objects, project
from tests.released.project import HEAD, PAGE, Offer, ShopSpider
from tests.support.crawl import crawl, crawling

UP_TO_NAME = PAGE[: PAGE.index(b"<!--")]
UP_TO_PRICE = PAGE[: PAGE.index(b"<table>")]
REWRITTEN = (
    PAGE.replace(b">Tea<", b">TEA<")
    .replace(b"<!--draft-->", b"")
    .replace(b"=/1>", b'=/1 rel="nofollow">')
    .replace(b"=/2>", b'=/2 rel="nofollow">')
    .replace(b">End<", b">End (3)<")
)
#: lxml's tree has the link inside <noscript>, so today's rewriter sees it whatever its `scripting`.
REWRITTEN_TODAY = REWRITTEN.replace(b"=/plain>", b'=/plain rel="nofollow">')
WHOLE_PAGE = {
    "class": "StreamHtmlResponse",
    "body": PAGE,
    "is_partial": False,
    "title": "Tea",
    "has_tbody": False,
}
#: How each page's item differs from WHOLE_PAGE.
DIFFERENCES = {
    "whole": {},
    "head": {"body": HEAD, "is_partial": True},
    "selector": {"body": UP_TO_PRICE, "is_partial": True},
    "query": {
        "body": UP_TO_PRICE,
        "is_partial": True,
        "fields": {"name": "Thé vert", "price": Decimal("4.50")},
    },
    "html5-query": {
        "fields": {
            "colour": "green",
            "sizes": ["50 G"],
            "links": 2,
            "offers": [Offer("/1", Decimal("1.25")), Offer("/2", Decimal("2.50"))],
        }
    },
    "loader": {"body": UP_TO_NAME, "is_partial": True, "fields": {"name": ["Thé vert"]}},
    "rewriter": {"body": REWRITTEN, "title": "TEA"},
    "rewriter-path": {"body": REWRITTEN, "title": "TEA"},
    "html5": {"has_tbody": True},
    "off": {"class": "HtmlResponse"},
}


def assert_items(result, pages, differences=DIFFERENCES):
    assert result.errors == []
    assert sorted(result.items, key=lambda item: item["page"]) == [
        {"page": page, **WHOLE_PAGE, **differences[page]} for page in sorted(pages)
    ]


needs_scrapy_2_19 = pytest.mark.skipif(
    scrapy.version_info < (2, 19), reason="Scrapy 2.19 wrote the JOBDIR"
)


@needs_scrapy_2_19
@crawling
async def test_a_paused_crawl_resumes(stored_copy, serve):
    settings = project.settings_for(serve(project.ROUTES))
    result = await crawl(ShopSpider, settings | {"JOBDIR": str(stored_copy / "jobdir")})
    today = {"body": REWRITTEN_TODAY, "title": "TEA"}
    assert_items(result, project.META, DIFFERENCES | {"rewriter": today, "rewriter-path": today})
    # The spider asked for every page again, and each was known. So the items are the queue's.
    assert result.stats["dupefilter/filtered"] == len(project.META)
    assert result.stats["scheduler/dequeued/disk"] == len(project.META)
    assert "scheduler/enqueued" not in result.stats


@needs_scrapy_2_19
@pytest.mark.parametrize("stored", ["v2"], indirect=True)
@crawling
async def test_what_a_paused_crawls_requests_carry_is_whole(stored_copy, serve):
    job = {"JOBDIR": str(stored_copy / "jobdir-carrying"), **carrying.SETTINGS}
    result = await crawl(
        carrying.CarryingSpider, project.settings_for(serve(carrying.ROUTES)) | job
    )
    assert {item["page"]: item["body"] for item in result.items} == {
        "objects": PAGE.replace(b">Tea<", b">TEA<"),
        "metadata": PAGE[: PAGE.index(b"Th")],
        "stream": PAGE,
    }
    assert result.stats["streamhtml/streamed"] == 1

    [response] = [item["response"] for item in result.items if item["page"] == "objects"]
    meta = response.meta
    assert meta["values"] == objects.values()
    assert {name: (type(error), error.args) for name, error in meta["errors"].items()} == {
        name: (type(error), error.args) for name, error in objects.errors().items()
    }
    assert meta["tools"]["rewriter"].rewrite(PAGE) == REWRITTEN
    assert meta["tools"]["response"].css("tbody td::text").get() == "50 g"
    for page in (response, response.replace(tree="html5")):
        assert [link.text for link in meta["extractor"].extract_links(page)] == ["Two"]


@pytest.mark.parametrize("priority", project.CACHED)
@crawling
async def test_a_cache_is_read(stored_copy, serve, priority):
    site = serve({})
    cache = {"HTTPCACHE_ENABLED": True, "HTTPCACHE_DIR": str(stored_copy / f"cache-{priority}")}
    pages = project.CACHED[priority]
    settings = project.settings_for(site, priority=priority) | cache
    result = await crawl(ShopSpider, settings, pages=pages)
    # This cache holds a page as the rewriter of its release left it.
    body = REWRITTEN if stored_copy.name == "v1" else REWRITTEN_TODAY
    assert_items(result, pages, DIFFERENCES | {"rewriter": {"body": body, "title": "TEA"}})
    assert result.stats["httpcache/hit"] == len(pages)
    assert site.visits == []


def test_the_cache_at_priority_950_names_our_response_class(stored):
    entries = [path.read_bytes() for path in stored.glob("cache-950/shop/*/*/response_data")]
    assert len(entries) == len(project.CACHED[950])
    assert all(b"scrapy_streamhtml.response.StreamHtmlResponse" in entry for entry in entries)


@crawling
async def test_fingerprints_are_unchanged(stored, serve):
    result = await crawl(ShopSpider, project.settings_for(serve({})), pages=[])
    fingerprint = result.crawler.request_fingerprinter.fingerprint
    today = {name: fingerprint(project.request_for(name)).hex() for name in project.META}
    assert today == json.loads((stored / "fingerprints.json").read_text(encoding="utf-8"))
