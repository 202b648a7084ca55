"""Pages and content codings for the tests of stopping early."""

import gzip
import zlib

import brotli

from corpus import generate_page
from corpus.server import Reply
from scrapy_streamhtml.stopping.codings import zstd

STOP_AT_HEAD = {"streamhtml_stop_after": "head"}
PARTIAL = "streamhtml_partial"

#: Even compressed, it is longer than any handler's chunk and the default drain together.
PAGE = generate_page(2_000_000)
HEAD = PAGE[: PAGE.index(b"</head>") + 7]

_COMPRESSORS = {
    "gzip": lambda data: gzip.compress(data, 1),
    "x-gzip": lambda data: gzip.compress(data, 1),
    "deflate": lambda data: zlib.compress(data, 1),
    "br": lambda data: brotli.compress(data, quality=1),
    "zstd": lambda data: zstd.compress(data, 1),
}


def compress(body, codings):
    for coding in codings.lower().split(", "):
        body = _COMPRESSORS[coding](body)
    return body


def coded(body, codings, **options):
    """A reply with `body` in the content codings that a header such as "gzip, br" names."""
    if not codings:
        return Reply(body, **options)
    return Reply(compress(body, codings), headers={"Content-Encoding": codings}, **options)


def split(data, size):
    return [data[start : start + size] for start in range(0, len(data), size)]
