"""Decoders that take chunks, and give the text that w3lib gives for the whole."""

import codecs
import re

from w3lib.encoding import to_unicode

from streamhtml._encoding.charsets import USES_PYTHON_CODECS, is_ascii_compatible

_UNFINISHED = "\ud800"  # which no decoder gives
_ISO_2022_JP_ESCAPE = re.compile(rb".*(\x1b(?:\([BIJ]|\$[@B]))(.?)", re.DOTALL)


def decode_whole_characters(data: bytes, encoding: str) -> tuple[str, int]:
    """The text and the length of `data`, less an unfinished character of a legacy encoding."""
    if USES_PYTHON_CODECS:
        marked = data.decode(encoding, "streamhtml_mark_unfinished")
        text = marked.rstrip(_UNFINISHED)
        return text, len(data) - (len(marked) - len(text))
    size = len(data)
    while True:
        text = to_unicode(data[:size], encoding)
        # An unfinished character decodes as an error. It would swallow a following 0xFF, which
        # after any other error is one character more.
        if (
            text[-1:] != "\ufffd"
            or len(to_unicode(data[:size] + b"\xff", encoding)) == len(text) + 1
        ):
            return text, size
        size -= 1


def _mark_unfinished(error: UnicodeError) -> tuple[str, int]:
    """Replaces errors as w3lib 2.5 does, but stands a mark in for each unfinished byte."""
    assert isinstance(error, UnicodeDecodeError)
    if error.reason.startswith("incomplete"):
        return _UNFINISHED * (error.end - error.start), error.end
    is_euro = error.encoding == "gb18030" and error.object[error.start] == 0x80
    return "€" if is_euro else "\ufffd", error.end


codecs.register_error("streamhtml_mark_unfinished", _mark_unfinished)


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    if encoding == "iso2022_jp":
        return _Iso2022JpDecoder()
    if is_ascii_compatible(encoding):
        return _LegacyDecoder(encoding)
    return codecs.getincrementaldecoder(encoding)("replace")


class _LegacyDecoder(codecs.BufferedIncrementalDecoder):
    """Python's own legacy codecs differ from the standard's, and w3lib's take whole characters."""

    def __init__(self, encoding: str) -> None:
        super().__init__()
        self._encoding = encoding

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        if final:
            return to_unicode(data, self._encoding), len(data)
        return decode_whole_characters(data, self._encoding)


class _Iso2022JpDecoder(_LegacyDecoder):
    """Restores the decoder's state by putting the last escape sequence before each chunk."""

    def __init__(self) -> None:
        super().__init__("iso2022_jp")
        self._context = b""

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        context = self._context
        escape = -1 if final else data.rfind(b"\x1b", -2)
        data = context + (data if escape < 0 else data[:escape])
        text, size = super()._buffer_decode(data, errors, final or escape >= 0)
        if last := _ISO_2022_JP_ESCAPE.match(data, 0, size):
            # An escape straight after another is an error, so one byte stands for what followed.
            self._context = last[1] + b"\xff" * len(last[2])
        return text[context.count(b"\xff") :], size - len(context)
