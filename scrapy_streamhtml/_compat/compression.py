"""Scrapy's HttpCompressionMiddleware, with a faster gunzip for bodies that are plainly intact."""

from scrapy.downloadermiddlewares import httpcompression

from scrapy_streamhtml._compat.parts import GUNZIP

try:
    from isal import isal_zlib
except ImportError:  # It is a dependency only on the processors that it has wheels for.
    isal_zlib = None  # type: ignore[assignment]

_GZIP_WINDOW = 16 + 15


def can_gunzip() -> bool:
    return isal_zlib is not None and GUNZIP.works


class HttpCompressionMiddleware(httpcompression.HttpCompressionMiddleware):
    """The add-on puts this in the place of Scrapy's, if that is enabled.

    Whatever is unusual goes to Scrapy's code: a damaged or truncated body, several gzip members,
    bytes after the end, and a body past DOWNLOAD_MAXSIZE. So its results and errors are Scrapy's.
    """

    def _decode(self, body: bytes, encoding: bytes, max_size: int) -> bytes:  # type: ignore[override]
        decoded = gunzip_intact(body, max_size) if encoding in (b"gzip", b"x-gzip") else None
        return super()._decode(body, encoding, max_size) if decoded is None else decoded


def gunzip_intact(body: bytes, max_size: float | None) -> bytes | None:
    """None unless the body is one whole gzip member, with a right checksum, within `max_size`."""
    # The member's last four bytes give its size. If they lie, the member does not end there.
    size = int.from_bytes(body[-4:], "little")
    if max_size and size > max_size:
        return None
    stream = isal_zlib.decompressobj(_GZIP_WINDOW)
    try:
        decoded = stream.decompress(body, size + 1)
    except isal_zlib.error:  # type: ignore[misc]
        return None
    return decoded if stream.eof and not stream.unused_data and len(decoded) == size else None
