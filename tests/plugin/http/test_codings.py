import gzip
import zlib

import pytest
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware

from corpus import generate_page
from scrapy_streamhtml._compat.decompressors import zstd
from scrapy_streamhtml._http.codings import _STAGES, CODING_ERRORS, Decoder, TooLarge
from tests.support.crawl import crawling, fetch
from tests.support.stopping import PARTIAL, STOP_AT_HEAD, chunks_of, coded, compress

PAGE = generate_page(200_000)
CODINGS = ["gzip", "x-gzip", "deflate", "br", "zstd", "gzip, br", "br, zstd, deflate"]


def pieces(codings, chunks, max_size=0):
    decoder = Decoder(codings.encode().split(b", "), max_size)
    return (piece for chunk in chunks for piece in decoder.decode(chunk))


@pytest.mark.parametrize("chunk_size", [3, 1400, 10**6])
@pytest.mark.parametrize("codings", CODINGS)
def test_all_is_decoded_however_it_is_split(codings, chunk_size):
    assert b"".join(pieces(codings, chunks_of(compress(PAGE, codings), chunk_size))) == PAGE


def test_a_long_body_reaches_a_decoder_in_short_parts(monkeypatch):
    """zlib copies its unread input for each piece, so a whole body would take quadratic time."""
    monkeypatch.setitem(_STAGES, b"gzip", lambda: lambda data: iter([data]))
    body = PAGE * 5
    parts = list(pieces("gzip", [body]))
    assert b"".join(parts) == body
    assert max(map(len, parts)) < 100_000


@pytest.mark.parametrize("coding", ["gzip", "zstd"])
def test_members_follow_one_another(coding):
    body = compress(PAGE[:32_768], coding) + compress(b"", coding) + compress(PAGE[32_768:], coding)
    assert b"".join(pieces(coding, [body])) == b"".join(pieces(coding, chunks_of(body, 1))) == PAGE


@pytest.mark.parametrize(
    "after", [b"\0\0", b"\x1f", b"<!-- cached -->", b"\n" + gzip.compress(b"!", mtime=0)]
)
@pytest.mark.parametrize("coding", ["gzip", "deflate"])
def test_what_follows_the_end_is_ignored_as_in_scrapy(coding, after):
    body = compress(PAGE[:999], coding) + after
    expected = HttpCompressionMiddleware._decode(body, coding.encode(), 0)
    assert expected == PAGE[:999]
    for size in (1, 7, len(body)):
        assert b"".join(pieces(coding, chunks_of(body, size))) == expected


@pytest.mark.parametrize("chunk_size", [3, 10**6])
@pytest.mark.parametrize("coding", ["gzip", "deflate", "zstd"])
def test_all_is_decoded_before_a_wrong_checksum_is_reported(coding, chunk_size):
    body = bytearray(compress(PAGE, coding))
    if coding == "zstd":
        body = bytearray(zstd.compress(PAGE, options={zstd.CompressionParameter.checksum_flag: 1}))
    body[-1] ^= 1
    taken = bytearray()
    with pytest.raises(CODING_ERRORS):  # noqa: PT012
        for piece in pieces(coding, chunks_of(bytes(body), chunk_size)):
            taken += piece
    assert taken == PAGE


def test_deflate_may_lack_its_header():
    assert b"".join(pieces("deflate", chunks_of(zlib.compress(PAGE)[2:-4], 100))) == PAGE


def test_nothing_that_has_arrived_is_held_back():
    body = gzip.compress(b"a" * 100_000)
    for length in range(len(body)):
        decodable = zlib.decompressobj(31).decompress(body[:length])
        assert b"".join(pieces("gzip", [body[:length]])) == decodable


@pytest.mark.parametrize("codings", CODINGS)
def test_a_bomb_yields_the_limit_and_no_more(codings):
    taken = bytearray()

    def take_all():
        for piece in pieces(codings, [compress(bytes(5_000_000), codings)], max_size=100_001):
            taken.extend(piece)

    with pytest.raises(TooLarge):
        take_all()
    assert len(taken) == 100_001


@pytest.mark.parametrize(("coding", "package"), [("br", "brotli"), ("zstd", "backports.zstd")])
@crawling
async def test_without_its_package_a_coding_is_downloaded_whole_and_named_once(
    serve, monkeypatch, caplog, coding, package
):
    site = serve({"/": coded(PAGE, coding)})
    monkeypatch.delitem(_STAGES, coding.encode())
    result = await fetch(site.url(), site.url("/?again"), meta=STOP_AT_HEAD)
    assert [response.flags for response in result.responses] == [[PARTIAL]] * 2
    assert result.responses[0].body.endswith(b"</head>")
    assert "streamhtml/stopped" not in result.stats
    assert caplog.text.count(f"install {package}") == 1
