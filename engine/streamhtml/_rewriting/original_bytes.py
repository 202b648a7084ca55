"""A Rewriter's input, which is tokenized in its own encoding so that it can be passed on as it is.

In every encoding that is let through, the bytes that delimit tags occur in no other character.
"""

from streamhtml._encoding.charsets import is_ascii_compatible
from streamhtml._encoding.transcoding import Chunk, Transcoder, frozen

_FAMILIAR_NAMES = {
    "utf-16-le": "UTF-16LE",
    "utf-16-be": "UTF-16BE",
    "iso2022_jp": "ISO-2022-JP",
    "replacement": "the replacement encoding",
}


def can_rewrite(encoding: str | None) -> bool:
    """Whether a page in this encoding can be rewritten. `encoding` is w3lib's name for it."""
    return encoding is None or is_ascii_compatible(encoding)


class OriginalBytes(Transcoder):
    """Chooses the encoding as a Transcoder does, but leaves the bytes in it."""

    def __init__(self, encoding: str | None) -> None:
        super().__init__(encoding, drops_str_mark=True)

    @property
    def legacy_encoding(self) -> str | None:
        encoding = self._sniffer.encoding
        return None if encoding == "utf-8" else encoding

    def whole(self, page: Chunk) -> bytes:
        """Does feed() and close() for a whole page, without the copy that joining them needs."""
        page = frozen(page)
        return self.feed(page) if isinstance(page, str) else self._transcode(page, final=True)

    def take_mark(self) -> bytes:
        """Returns the page's byte order mark on the first call, and b"" after that."""
        mark, self._sniffer.mark = self._sniffer.mark, b""
        return mark

    def encoding_at(self, offset: int) -> str | None:
        """The encoding for content inserted at `offset`, or None if it is not known by then."""
        encoding = "utf-8" if self.from_str else self._sniffer.encoding_at(offset)
        return encoding if can_rewrite(encoding) else "ascii"

    def _transcode(self, data: bytes, *, final: bool) -> bytes:
        if self.from_str:
            return b""
        data = self._sniffer.feed(data, final=final)
        encoding = self._sniffer.encoding
        if encoding and not can_rewrite(encoding):
            raise ValueError(
                f"cannot rewrite a page in {_FAMILIAR_NAMES.get(encoding, encoding)}, which is not "
                "ASCII-compatible; decode it and pass the str"
            )
        return data
