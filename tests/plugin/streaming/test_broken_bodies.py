"""A body that is cut off, stalls, is damaged or is too large."""

import asyncio
import zlib
from functools import partial
from random import Random

import pytest
import scrapy
from scrapy import signals
from scrapy.exceptions import StopDownload

from corpus.server import Reply
from scrapy_streamhtml._compat.versions import (
    DownloadCancelledError,
    DownloadTimeoutError,
    data_loss_error,
)
from tests.support.crawl import crawling
from tests.support.stopping import coded, compress
from tests.support.streaming import (
    OFFERS,
    OFFERS_FROM_TREE,
    OPENING,
    Endless,
    Gated,
    answer_with,
    each_row,
    offers,
    raw_reply,
    row,
    stream,
    table,
    until,
)

DataLoss = type(data_loss_error(""))
CUT = OPENING + row(0) + row(1) + b"<tr id=2><td>te"


def gzip_without_end(data):
    compressor = zlib.compressobj(wbits=31)
    return compressor.compress(data) + compressor.flush(zlib.Z_SYNC_FLUSH)


CUT_OFF = {
    "length": raw_reply(CUT, "Content-Length: 9000"),
    "chunked": raw_reply(b"%x\r\n%b\r\n" % (len(CUT), CUT), "Transfer-Encoding: chunked"),
    "gzip": raw_reply(gzip_without_end(CUT), "Content-Encoding: gzip"),
}


@pytest.mark.parametrize("fails", [True, False])
@pytest.mark.parametrize("framing", CUT_OFF)
@crawling
async def test_a_body_that_is_cut_off_gives_its_complete_rows(host, framing, fails):
    site = answer_with(host({}), CUT_OFF[framing])
    result = await stream(site.url(), settings={"DOWNLOAD_FAIL_ON_DATALOSS": fails})
    assert result.items == offers(2)
    assert list(map(type, result.errors)) == [DataLoss] * fails
    assert ("dataloss" in result.responses[0].flags) != fails


@pytest.mark.parametrize("query", [OFFERS, OFFERS_FROM_TREE], ids=["stream", "tree"])
@pytest.mark.parametrize("streaming", [True, False])
@crawling
async def test_no_half_row_is_given_however_the_body_is_read(serve, query, streaming):
    site = answer_with(serve({}), CUT_OFF["length"])
    result = await stream(
        site.url(),
        read=partial(each_row, query=query),
        settings={"STREAMHTML_STREAMING": streaming},
        meta={"download_fail_on_dataloss": False},
    )
    assert (result.items, result.errors) == (offers(2), [])


@crawling
async def test_rows_that_waited_for_the_encoding_come_before_the_error(host):
    body = OPENING + row(0, "thé") + row(1, "чай")[:-11]
    result = await stream(answer_with(host({}), raw_reply(body, "Content-Length: 900")).url())
    assert result.items == [{"id": 0, "name": "thé"}]
    assert list(map(type, result.errors)) == [DataLoss]


@crawling
async def test_a_body_that_ends_with_its_connection_is_flagged_as_in_scrapy(host):
    result = await stream(answer_with(host({}), raw_reply(table(2))).url())
    assert (result.items, result.response.flags) == (offers(2), ["partial"])


@pytest.mark.parametrize("coding", ["gzip", "deflate", "br", "zstd"])
@crawling
async def test_a_truncated_or_damaged_coding_raises_though_http_is_complete(host, coding):
    noise = Random(0).randbytes(150_000).hex().encode()
    whole = compress(OPENING + row(0) + row(1) + b"<tr id=2><td>" + noise + b"</tr>", coding)
    bodies = {"/short": whole[:-5000], "/damaged": whole[:-5000] + b"\xff" * 40}
    headers = {"Content-Encoding": coding}
    site = host({path: Reply(body, headers=headers) for path, body in bodies.items()})
    result = await stream(*map(site.url, bodies), settings={"DOWNLOAD_FAIL_ON_DATALOSS": False})
    assert sorted(item["id"] for item in result.items) == [0, 0, 1, 1]
    assert list(map(type, result.errors)) == [DataLoss] * 2


@pytest.mark.parametrize("rest", [b"", b"</html>" + b"<!-- -->" * 99_999], ids=["end", "more"])
@pytest.mark.parametrize("coding", ["gzip", "deflate"])
@crawling
async def test_a_wrong_checksum_raises_after_every_row(serve, coding, rest):
    body = bytearray(compress(b"<html>" + table(900) + rest, coding))
    body[-6 if coding == "gzip" else -2] ^= 1
    site = serve({"/": Reply(bytes(body), headers={"Content-Encoding": coding})})
    result = await stream(site.url())
    assert (result.items, len(site.visits)) == (offers(900), 1)
    assert "damaged" in str(*result.errors)


@pytest.mark.parametrize(("coding", "missing"), [("gzip", 8), ("gzip", 3), ("deflate", 4)])
@crawling
async def test_a_missing_checksum_is_no_damage(serve, coding, missing):
    body = compress(table(900), coding)[:-missing]
    result = await stream(serve({"/": Reply(body, headers={"Content-Encoding": coding})}).url())
    assert (result.items, result.errors) == (offers(900), [])


@pytest.mark.parametrize("after", [b"\r\n\0\0", b"<!-- cached -->"])
@pytest.mark.parametrize("coding", ["gzip", "deflate"])
@crawling
async def test_bytes_after_a_compressed_body_are_no_damage(serve, coding, after):
    body = compress(OPENING + row(0) + b"<tr id=1><td>tea", coding)
    reply = Reply([body + after, after], headers={"Content-Encoding": coding})
    result = await stream(serve({"/": reply}).url())
    assert (result.items, result.errors) == (offers(2), [])


@pytest.mark.parametrize("streaming", [True, False])
@pytest.mark.parametrize("name", ["UTF-8", "none", "identity", "8bit"])
@crawling
async def test_a_content_encoding_that_is_no_coding_is_ignored(serve, name, streaming):
    site = serve({"/": Reply(table(2), headers={"Content-Encoding": name})})
    result = await stream(site.url(), settings={"STREAMHTML_STREAMING": streaming})
    assert (result.items, result.errors) == (offers(2), [])
    assert ("streamhtml/streamed" in result.stats) == streaming


@crawling
async def test_a_timeout_of_zero_is_no_instant_stall(serve):
    page = Gated(OPENING + row(0), row(1))

    async def read(response):
        asyncio.get_running_loop().call_later(0.1, page.gate.set)
        async for offer in each_row(response):
            yield offer

    url = serve({"/": page.reply}).url()
    result = await stream(url, read=read, settings={"DOWNLOAD_TIMEOUT": 0})
    assert (result.items, result.errors) == (offers(2), [])


@crawling
async def test_a_stall_raises_after_the_complete_rows(host):
    page = Gated(CUT)
    meta = {"download_timeout": 0.5, "dont_retry": True}
    result = await stream(host({"/": page.reply}).url(), meta=meta)
    page.gate.set()
    assert result.items == offers(2)
    assert list(map(type, result.errors)) == [DownloadTimeoutError]


@crawling
async def test_the_timeout_does_not_run_while_the_spider_is_the_slow_side(host):
    page = Gated(OPENING + row(0), row(1))

    async def read(response):
        async for offer in each_row(response):
            yield offer
            if not page.gate.is_set():
                await asyncio.sleep(0.7)
                page.gate.set()

    result = await stream(host({"/": page.reply}).url(), read=read, meta={"download_timeout": 0.5})
    assert (result.items, result.errors) == (offers(2), [])


@crawling
async def test_maxsize_applies_to_decompressed_bytes(host):
    site = host({"/": coded(table(200), "gzip")})
    limit = len(table(100))
    assert len(site.routes["/"].body) < limit
    result = await stream(site.url(), settings={"DOWNLOAD_MAXSIZE": limit})
    assert result.items == offers(100)
    assert list(map(type, result.errors)) == [DownloadCancelledError]

    lifted = {"download_maxsize": 0}
    result = await stream(site.url(), settings={"DOWNLOAD_MAXSIZE": limit}, meta=lifted)
    assert (result.items, result.errors) == (offers(200), [])


@crawling
async def test_a_content_length_over_maxsize_fails_before_the_callback(host):
    url = host({"/": table(200)}).url()
    if url.startswith("https") and scrapy.version_info < (2, 17):
        pytest.skip("an older Scrapy may leave the refused TLS connection open, add-on or not")
    result = await stream(url, settings={"DOWNLOAD_MAXSIZE": 100})
    assert [type(item["failure"]) for item in result.items] == [DownloadCancelledError]


@pytest.mark.parametrize("fail", [True, False])
@crawling
async def test_a_receiver_of_bytes_can_stop_the_download(host, fail):
    page = Endless()

    def stop():
        raise StopDownload(fail=fail)

    def read(response):
        response.meta["crawler"].signals.connect(stop, signals.bytes_received)
        return each_row(response)

    result = await stream(host({"/": page}).url(), read=read)
    assert result.responses[0].flags == ["download_stopped"]
    assert list(map(type, result.errors)) == [StopDownload] * fail
    await until(lambda: page.closed)
