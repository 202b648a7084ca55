"""Pages and content codings for the tests of stopping early."""

import gzip
import zlib
from typing import ClassVar

import pytest
import scrapy

from corpus import generate_page
from corpus.server import Reply
from scrapy_streamhtml import StreamLoader
from scrapy_streamhtml._compat.decompressors import brotli, zstd
from scrapy_streamhtml._crawl import conditions
from scrapy_streamhtml._http.codings import can_decode, scrapy_decodes
from streamhtml import Query, first

STOP_AT_HEAD = {"streamhtml_stop_after": "head"}
PARTIAL = "streamhtml_partial"

#: Even compressed, it is longer than any handler's chunk and the default drain together.
PAGE = generate_page(2_000_000)
HEAD = PAGE[: PAGE.index(b"</head>") + 7]
UP_TO_H1 = PAGE[: PAGE.index(b"</h1>") + 5]


class NameLoader(StreamLoader):
    default_item_class = dict
    fields: ClassVar = {"title": first("title::text"), "name": first("h1", text=True)}


#: One of each kind of condition, all of which are met at the same place.
AFTER_H1 = {
    "selector": "main > h1",
    "query": Query({"name": first(xpath="//h1", text=True, convert=str.upper)}),
    "loader": NameLoader,
}

_COMPRESSORS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "x-gzip": lambda data: gzip.compress(data, 1),
    "deflate": lambda data: zlib.compress(data, 1),
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": lambda data: zstd.compress(data, 1),
}

_HANDLERS = {
    "http11": "scrapy.core.downloader.handlers.http11.HTTP11DownloadHandler",
    "aiohttp": "scrapy.core.downloader.handlers._aiohttp.AiohttpDownloadHandler",
    "httpx": "scrapy.core.downloader.handlers._httpx.HttpxDownloadHandler",
    "http2": "scrapy.core.downloader.handlers.http2.H2DownloadHandler",
}


def using(handler):
    """A value for DOWNLOAD_HANDLERS."""
    pytest.importorskip(_HANDLERS[handler].rpartition(".")[0], exc_type=ImportError)
    if handler == "httpx":
        pytest.importorskip("httpx2" if scrapy.version_info >= (2, 18) else "httpx")
    return dict.fromkeys(["http", "https"], _HANDLERS[handler])


def stop_after(value):
    return {"streamhtml_stop_after": value}


def condition_for(value):
    return conditions.condition_for(value, "lxml")


def is_installed(coding):
    return can_decode([coding.encode()]) and scrapy_decodes([coding.encode()])


def compress(body, codings):
    for coding in codings.lower().split(", "):
        if not is_installed(coding):
            pytest.skip(f"the package for {coding} is not installed")
        body = _COMPRESSORS[coding](body)
    return body


def coded(body, codings, **options):
    """A reply with `body` in the content codings that a header such as "gzip, br" names."""
    if not codings:
        return Reply(body, **options)
    return Reply(compress(body, codings), headers={"Content-Encoding": codings}, **options)


def chunks_of(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]
