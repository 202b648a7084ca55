"""Streams are held to the limits on memory and time."""

import asyncio
from functools import partial

import pytest

from streamhtml import BudgetExceeded, Query, first, rows
from tests.support.crawl import crawling
from tests.support.stopping import coded
from tests.support.streaming import (
    OFFERS,
    OFFERS_FROM_TREE,
    OPENING,
    Endless,
    each_row,
    row,
    stream,
    until,
)


@pytest.mark.parametrize("query", [OFFERS, OFFERS_FROM_TREE], ids=["one pass", "tree"])
@crawling
async def test_what_streams_hold_counts_against_the_scrapers_limit(serve, query):
    page = OPENING + row(0, "x" * 1000) * 200
    running, counts = set(), []

    async def read(response):
        running.add(response)
        counts.append(len(running))
        async for _ in each_row(response, query):
            await asyncio.sleep(0.3)
            break
        running.remove(response)

    settings = {"SCRAPER_SLOT_MAX_ACTIVE_SIZE": 3 * len(page), "CONCURRENT_REQUESTS": 2}
    result = await stream(*[serve({"/": page}).url()] * 20, read=read, settings=settings)
    assert len(counts) == 20
    assert max(counts) <= 9
    assert result.crawler.engine.scraper.slot.active_size == 0


@crawling
async def test_feeds_that_are_read_as_they_come_leave_room_for_more(serve):
    feed, settings = Endless(pause=0.05), {"CONCURRENT_REQUESTS": 30}

    async def read(response):
        async for _ in each_row(response):
            if feed.opened == 30:
                break

    settings["CONCURRENT_REQUESTS_PER_DOMAIN"] = 30
    result = await stream(*[serve({"/": feed}).url()] * 30, read=read, settings=settings)
    await until(lambda: feed.closed == 30)
    assert result.errors == []


@pytest.mark.parametrize("streaming", [True, False])
@crawling
async def test_a_small_page_cannot_hold_the_crawler_past_the_budget(serve, streaming):
    query = Query({"offers": rows(".offer", {"p": first("div .price::text")})})
    site = serve({"/": coded(b"<div class=offer>" * 6000, "gzip")})
    settings = {"STREAMHTML_BUDGET": 0.05, "STREAMHTML_STREAMING": streaming}
    result = await stream(site.url(), read=partial(each_row, query=query), settings=settings)
    assert list(map(type, result.errors)) == [BudgetExceeded]
