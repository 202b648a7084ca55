"""A stream that breaks is downloaded again, and its loop goes on where it was."""

import asyncio
from functools import partial

import pytest
from scrapy import Request
from scrapy.http import Response

from corpus.server import HTML, Reply
from scrapy_streamhtml._compat.versions import data_loss_error
from tests.support.crawl import crawling
from tests.support.faults import faulty, witnesses
from tests.support.stopping import coded
from tests.support.streaming import (
    OFFERS,
    OFFERS_FROM_TREE,
    OPENING,
    STREAM,
    each_row,
    in_turn,
    offers,
    row,
    stream,
    table,
    whole_body,
)

DataLoss = type(data_loss_error(""))
PAGE = table(5)


def broken(rows, fault="drop", page=PAGE):
    return faulty(page, len(OPENING) + rows * len(row(0)) + 9, fault, chunked=False)


@pytest.mark.parametrize("query", [OFFERS, OFFERS_FROM_TREE], ids=["one pass", "tree"])
@pytest.mark.parametrize("fault", ["drop", "stall"])
@crawling
async def test_each_row_is_given_once(host, fault, query):
    site = host({"/": in_turn(broken(2, fault), broken(1), coded(PAGE, "gzip"))})
    read = partial(each_row, query=query)
    result = await stream(site.url(), read=read, meta={"download_timeout": 0.5})
    assert (result.items, result.errors) == (offers(5), [])
    assert result.stats["retry/count"] == result.stats["streamhtml/streams_retried"] == 2
    assert result.stats["response_received_count"] == 1


@crawling
async def test_the_middlewares_see_what_they_would_of_an_ordinary_retry(serve):
    site = serve({})
    hooks = []
    for meta in ({}, STREAM):
        seen = []
        site.routes = {"/": in_turn(broken(2), Reply(b"Busy", status=503), Reply(PAGE))}
        settings = {"DOWNLOADER_MIDDLEWARES": witnesses(seen, [560])}
        result = await stream(Request(site.url(), meta=meta), settings=settings, read=whole_body)
        assert result.items == [{"body": PAGE}]
        hooks.append([(hook, value) for _, _, hook, value in seen if hook != "response"])
    assert hooks[0] == hooks[1]
    assert ("exception", DataLoss) in hooks[1]


@pytest.mark.parametrize(
    ("settings", "meta", "visits"),
    [
        ({}, {}, 3),
        ({"RETRY_TIMES": 1}, {}, 2),
        ({}, {"max_retry_times": 4}, 5),
        ({"RETRY_ENABLED": False}, {}, 1),
        ({}, {"dont_retry": True}, 1),
        ({"RETRY_EXCEPTIONS": [KeyError]}, {}, 1),
    ],
    ids=str,
)
@crawling
async def test_the_projects_settings_say_how_often(serve, settings, meta, visits):
    site = serve({"/": lambda visit: broken(2)})
    result = await stream(site.url(), settings=settings, meta=meta)
    assert (result.items, len(site.visits)) == (offers(2), visits)
    assert list(map(type, result.errors)) == [DataLoss]


OTHER_ANSWERS = {
    "another row": (Reply(PAGE.replace(row(1), row(1, "gin"))), "had changed"),
    "a shorter page": (Reply(OPENING), "had changed"),
    "another status": (Reply(PAGE, status=404), "status 404"),
    "another encoding": (Reply(PAGE, content_type="text/html; charset=koi8-r"), "another kind"),
}


@pytest.mark.parametrize("answer", OTHER_ANSWERS)
@crawling
async def test_two_versions_of_a_page_are_never_spliced(serve, answer):
    reply, reason = OTHER_ANSWERS[answer]
    result = await stream(serve({"/": in_turn(broken(2), reply)}).url())
    [error] = result.errors
    assert (result.items, type(error)) == (offers(2), DataLoss)
    assert reason in str(error)


@crawling
async def test_a_page_that_breaks_before_its_body_may_come_again_changed(serve):
    pages = [b"<meta name=token content=%d>" % number + PAGE for number in range(2)]
    site = serve({"/": in_turn(faulty(pages[0], 40, "drop", chunked=True), Reply(pages[1]))})
    result = await stream(site.url())
    assert (result.items, result.errors) == (offers(5), [])


@crawling
async def test_a_middleware_may_answer_the_error_itself(serve):
    class Middleware:
        def process_exception(self, request, exception):
            stored = Response(request.url, headers={"Content-Type": HTML}, body=PAGE)
            return request if len(site.visits) == 1 else stored

    site = serve({"/": lambda visit: broken(2)})
    result = await stream(site.url(), settings={"DOWNLOADER_MIDDLEWARES": {Middleware: 560}})
    assert (result.items, result.errors, len(site.visits)) == (offers(5), [], 2)


@crawling
async def test_a_retried_stream_still_belongs_to_its_callback(serve):
    page = table(3000).replace(b"tea", b"x" * 500)
    site = serve({"/": in_turn(broken(0, page=page), Reply(page))})

    async def read(response):
        count = 0
        async for _ in each_row(response):
            count += 1
            if count == 1:
                await asyncio.sleep(0.8)
        yield {"count": count}

    result = await stream(site.url(), read=read, meta={"download_timeout": 0.5})
    assert result.items == [{"count": 3000}]


@crawling
async def test_a_stream_that_was_fetched_directly_is_retried_too(serve):
    site = serve({"/": table(1), "/more": in_turn(broken(2), Reply(PAGE))})

    async def read(response):
        request = Request(site.url("/more"), meta=STREAM)
        async for offer in each_row(await response.meta["crawler"].engine.download_async(request)):
            yield offer

    result = await stream(site.url(), read=read, settings={"CONCURRENT_REQUESTS_PER_DOMAIN": 1})
    assert (result.items, result.errors) == (offers(5), [])
