"""What the loop gives, and when."""

import asyncio
import gzip
import tracemalloc
from functools import partial

import pytest
from scrapy import Selector
from scrapy.exceptions import NotSupported
from scrapy.http import HtmlResponse

from corpus.server import Reply
from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import InputTooLarge, Query, first, rows
from tests.support.crawl import crawling
from tests.support.stopping import chunks_of, coded, compress
from tests.support.streaming import (
    OFFERS,
    OFFERS_FROM_TREE,
    OPENING,
    Endless,
    Gated,
    each_row,
    fallbacks,
    offers,
    row,
    stream,
    table,
    until,
    whole_body,
)


@crawling
async def test_a_row_arrives_while_the_server_is_still_sending(host):
    page, seen = Gated(OPENING + row(0), row(1)), []

    async def read(response):
        async for offer in response.aiter_rows(OFFERS, "offers"):
            seen.append((offer["id"], page.has_finished))
            page.gate.set()

    result = await stream(host({"/": page.reply}).url(), read=read)
    assert seen == [(0, False), (1, True)]
    assert (result.stats["streamhtml/streamed"], result.stats["streamhtml/queried"]) == (1, 1)
    assert fallbacks(result) == {}


def _pages_in_many_encodings():
    def page(name, encoding, head=""):
        body = "".join(f"<tr id={number}><td>{name} {number}" for number in range(40))
        return f"<html><head>{head}</head><body><table>{body}".encode(encoding)

    yield page("thé ☕", "utf-8"), "text/html; charset=utf-8"
    yield page("thé ☕", "utf-8"), "text/html"
    yield page("thé ☕", "utf-8-sig"), "text/html; charset=iso-8859-1"
    yield page("thé ☕", "utf-16"), "text/html"
    yield page("чай", "cp1251", "<meta charset=utf-8>"), "text/html; charset=windows-1251"
    yield page("お茶", "shift_jis", "<meta charset=shift_jis>"), "text/html"
    yield page("绿茶", "gb18030", "<meta charset=gbk>"), "text/html; charset=nonsense"


@pytest.mark.parametrize("coding", ["", "gzip", "deflate", "br", "zstd", "gzip, br"])
@crawling
async def test_rows_equal_those_of_the_whole_page(host, coding):
    routes, expected = {}, {}
    for number, (body, content_type) in enumerate(_pages_in_many_encodings()):
        sent = compress(body, coding) if coding else body
        headers = {"Content-Encoding": coding or "identity"}
        routes[f"/{number}"] = Reply(chunks_of(sent, 61), 200, content_type, headers)
        stock = HtmlResponse("data:,", headers={"Content-Type": content_type}, body=body)
        expected[str(number)] = Selector(stock).css("td::text").getall()

    async def read(response):
        yield {response.url[-1]: [offer["name"] async for offer in each_row(response)]}

    result = await stream(*map(host(routes).url, routes), read=read)
    assert {path: names for item in result.items for path, names in item.items()} == expected
    assert result.stats["streamhtml/streamed"] == len(routes)


@crawling
async def test_chunks_take_any_content_type(host):
    body = bytes(range(256)) * 2000
    site = host({"/": coded(body, "gzip", content_type="application/octet-stream")})
    result = await stream(site.url(), read=whole_body)
    assert result.items == [{"body": body}]
    assert "Content-Encoding" not in result.response.headers


@crawling
async def test_without_compression_enabled_chunks_are_as_sent(host):
    reply = coded(table(3), "br")

    async def read(response):
        with pytest.raises(NotSupported, match="still compressed"):
            response.aiter_rows(OFFERS, "offers")
        return await anext(whole_body(response))

    settings = {"COMPRESSION_ENABLED": False}
    result = await stream(host({"/": reply}).url(), read=read, settings=settings)
    assert result.items == [{"body": reply.body}]


@crawling
async def test_a_slow_callback_slows_the_server(host):
    page = Endless(pause=0, name="x" * 60_000)
    site, sent = host({"/": page}), []

    async def until_the_server_is_stuck():
        before = None
        while before != site.body_bytes_sent:
            before = site.body_bytes_sent
            assert before < 100e6
            await asyncio.sleep(0.1)
        sent.append(before)

    async def read(response):
        async for offer in response.aiter_rows(OFFERS, "offers"):
            if offer["id"] == 0:
                await until_the_server_is_stuck()
            elif site.body_bytes_sent > sent[0] + 1e6:
                return

    result = await stream(site.url(), read=read)
    assert result.errors == []
    # Nearly all that was sent was in the kernel's buffers.
    assert result.stats["downloader/response_bytes"] > 256 * 1024
    await until(lambda: page.closed)


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd"])
@crawling
async def test_buffers_are_bounded_after_decompression(host, coding):
    size = 6_000_000

    async def read(response):
        tracemalloc.start()
        try:
            total = sum([len(chunk) async for chunk in response.aiter_chunks()])
            yield {"size": total, "peak": tracemalloc.get_traced_memory()[1]}
        finally:
            tracemalloc.stop()

    [item] = (await stream(host({"/": coded(bytes(size), coding)}).url(), read=read)).items
    assert item["size"] == size
    assert item["peak"] < 1_500_000


@pytest.mark.parametrize("query", [OFFERS, OFFERS_FROM_TREE], ids=["stream", "tree"])
@crawling
async def test_without_a_maxsize_the_limit_on_input_is_not_in_the_way(host, query):
    site = host({"/": coded(table(300), "gzip")})
    settings = {"DOWNLOAD_MAXSIZE": 0, "STREAMHTML_MAX_INPUT": 1000}
    result = await stream(site.url(), read=partial(each_row, query=query), settings=settings)
    assert result.items == offers(300)


@crawling
async def test_a_query_that_needs_a_tree_is_held_to_max_input(serve):
    site = serve({"/": Endless(name="x" * 500)})
    read = partial(each_row, query=OFFERS_FROM_TREE)
    result = await stream(site.url(), read=read, settings={"STREAMHTML_MAX_INPUT": 1000})
    assert list(map(type, result.errors)) == [InputTooLarge]


@crawling
async def test_what_needs_the_whole_body_gives_a_clear_error(host):
    async def read(response):
        for use in (
            lambda: bytes(response.body),
            lambda: response.body.decode(),
            lambda: response.body[:10],
            lambda: b"<tr" in response.body,
            lambda: response.body == b"",
            lambda: str(response.body),
            lambda: response.text,
            lambda: response.css("tr"),
            lambda: response.xpath("//tr"),
            lambda: response.selector,
            lambda: response.json(),
            lambda: response.extract(OFFERS),
            lambda: response.follow_all(css="a"),
            lambda: Selector(response),
        ):
            with pytest.raises(NotSupported, match=r"is streamed\. Read it with response\.aiter"):
                use()
        with pytest.raises(ValueError, match="'cakes' is not among"):
            response.aiter_rows(OFFERS, "cakes")
        async for offer in each_row(response.replace(status=201)):
            yield offer
        with pytest.raises(NotSupported, match="only once"):
            response.aiter_chunks()

    page = gzip.compress(table(2))
    site = host({"/": Reply(page, headers={"Content-Encoding": "gzip"})})
    result = await stream(site.url(), read=read)
    assert (result.errors, result.items) == ([], offers(2))


@crawling
async def test_links_are_joined_as_on_the_whole_page(serve):
    body = "<meta charset=cp1251><base href='/shop/'><table><tr id=0><td>чай".encode("cp1251")

    async def read(response):
        async for offer in each_row(response):
            link = f"find?q={offer['name']}"
            yield {"urls": [response.urljoin("a"), response.follow(link).url]}

    site = serve({"/": Reply(body, content_type="text/html")})
    result = await stream(site.url(), read=read)
    assert result.items == [{"urls": [site.url("/shop/a"), site.url("/shop/find?q=%F7%E0%E9")]}]


@crawling
async def test_markdown_links_are_made_absolute_with_the_responses_url(serve):
    site = serve({"/": b"<p><a href=tea>Tea</a></p>"})
    query = Query({"offers": rows("p", {"text": first("::markdown")})})
    result = await stream(site.url(), read=partial(each_row, query=query))
    assert [item["text"].strip() for item in result.items] == [f"[Tea]({site.url('/tea')})"]


@pytest.mark.parametrize("query", [OFFERS, OFFERS_FROM_TREE], ids=["stream", "tree"])
@crawling
async def test_a_callback_can_be_tested_with_a_saved_page(query):
    body = table(3000).decode().encode("utf-16")
    response = StreamHtmlResponse("https://shop.example/", body=body)
    assert [offer async for offer in each_row(response, query)] == offers(3000)
    assert await anext(whole_body(response)) == {"body": body}
