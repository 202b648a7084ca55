"""Unpacks a body that is itself a gzip file, as a sitemap.xml.gz is. No header says so reliably."""

from collections.abc import Iterator
from contextlib import suppress

from scrapy.http import Response

from scrapy_streamhtml._compat.versions import DownloadCancelledError, data_loss_error
from scrapy_streamhtml._http.codings import CODING_ERRORS, GZIP_MAGIC, Decoder, TooLarge

#: Enough of a file to unpack a document's prolog from.
_OPENING = 16_384


def opening_of(body: bytes) -> bytes:
    """At least the start of a body, unpacked if it is a gzip file. Damage only shortens it."""
    if not body.startswith(GZIP_MAGIC):
        return body
    opening = b""
    with suppress(TooLarge, *CODING_ERRORS):
        for piece in Decoder([b"gzip"], _OPENING).decode(body):
            opening += piece
    return opening


def unpacked(response: Response, max_size: float) -> bytes:
    if not response.body.startswith(GZIP_MAGIC):
        return response.body
    unpacker = Unpacker(response, max_size)
    return b"".join([*unpacker.feed(response.body), unpacker.close()])


class Unpacker:
    """Passes any other body on as it is. Its errors are those of a Content-Encoding."""

    def __init__(self, response: Response, max_size: float) -> None:
        self._name = str(response)
        self._limit = max_size
        self._held = b""
        self._decoder: Decoder | None = None

    def feed(self, chunk: bytes) -> Iterator[bytes]:
        if self._decoder is None:
            self._held += chunk
            if len(self._held) < len(GZIP_MAGIC):
                return
            chunk, self._held = self._held, b""
            is_packed = chunk.startswith(GZIP_MAGIC)
            self._decoder = Decoder([b"gzip"], self._limit) if is_packed else Decoder([], 0)
        try:
            yield from filter(None, self._decoder.decode(chunk))
        except TooLarge:
            raise DownloadCancelledError(
                f"The gzip file {self._name} holds more than DOWNLOAD_MAXSIZE ({self._limit} "
                "bytes). Set meta download_maxsize to 0 to lift the limit for this request."
            ) from None
        except CODING_ERRORS as error:
            raise data_loss_error(f"The gzip file {self._name} is damaged: {error}") from error

    def close(self) -> bytes:
        if self._decoder and self._decoder.is_midway:
            raise data_loss_error(f"The gzip file {self._name} has no end.")
        return self._held
