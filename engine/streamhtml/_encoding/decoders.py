"""Incremental decoders whose output, once joined, is what w3lib gives for the whole page."""

import codecs
import re

from w3lib.encoding import to_unicode

from streamhtml._encoding.charsets import USES_PYTHON_CODECS, is_ascii_compatible

_UNFINISHED = "\ud800"  # a marker: no decoder outputs a lone surrogate
#: What w3lib makes of a stray 0x80 in GB18030: a euro sign from 2.5 on.
_GB18030_0X80 = to_unicode(b"\x80    ", "gb18030")[0]
_ISO_2022_JP_ESCAPE = re.compile(rb".*(\x1b(?:\([BIJ]|\$[@B]))(.?)", re.DOTALL)


def decode_whole_characters(data: bytes, encoding: str) -> tuple[str, int]:
    """Decodes `data` up to any incomplete last character. Returns the text and the bytes used."""
    if USES_PYTHON_CODECS:
        marked = data.decode(encoding, "streamhtml_mark_unfinished")
        text = marked.rstrip(_UNFINISHED)
        return text, len(data) - (len(marked) - len(text))
    size = len(data)
    while True:
        text = to_unicode(data[:size], encoding)
        # An incomplete character decodes to U+FFFD, as an invalid one does. To tell them apart,
        # append 0xFF: an incomplete character absorbs it, while after an invalid one it adds a
        # second U+FFFD.
        if (
            text[-1:] != "\ufffd"
            or len(to_unicode(data[:size] + b"\xff", encoding)) == len(text) + 1
        ):
            return text, size
        size -= 1


def _mark_unfinished(error: UnicodeError) -> tuple[str, int]:
    """Replaces errors as w3lib does, but marks each byte of an incomplete character."""
    assert isinstance(error, UnicodeDecodeError)
    if error.reason.startswith("incomplete"):
        return _UNFINISHED * (error.end - error.start), error.end
    is_euro = error.encoding == "gb18030" and error.object[error.start] == 0x80
    return _GB18030_0X80 if is_euro else "\ufffd", error.end


codecs.register_error("streamhtml_mark_unfinished", _mark_unfinished)


def decoder_for(encoding: str) -> codecs.IncrementalDecoder:
    if USES_PYTHON_CODECS and encoding.startswith("iso2022"):
        return _PythonsIso2022Decoder(encoding)
    if encoding == "iso2022_jp":
        return _Iso2022JpDecoder()
    if is_ascii_compatible(encoding):
        return _LegacyDecoder(encoding)
    return codecs.getincrementaldecoder(encoding)("replace")


class _LegacyDecoder(codecs.BufferedIncrementalDecoder):
    """Decodes with w3lib, because Python's legacy codecs differ from the Encoding Standard.

    w3lib is not incremental, so an incomplete last character is held back for the next chunk.
    """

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
            # Two escapes in a row are an error, so if anything followed this one, add a dummy byte
            # after it. The U+FFFD for that byte is cut from the text below.
            self._context = last[1] + b"\xff" * len(last[2])
        return text[context.count(b"\xff") :], size - len(context)


class _PythonsIso2022Decoder(codecs.BufferedIncrementalDecoder):
    """Python's own decoder, which by itself fails if a chunk ends in a long broken escape."""

    def __init__(self, encoding: str) -> None:
        super().__init__()
        self._decoder = codecs.getincrementaldecoder(encoding)("replace")
        #: Kept apart from the decoder, so that a shallow copy has a state of its own.
        self._state = self._decoder.getstate()

    def _buffer_decode(self, data: bytes, errors: str, final: bool) -> tuple[str, int]:  # type: ignore[override]
        size = len(data)
        while True:
            self._decoder.setstate(self._state)
            try:
                text = self._decoder.decode(data[:size], final)
            except UnicodeError:  # It can hold back 8 bytes, and an escape may take 16.
                if final or not size:
                    raise
                size -= 1
            else:
                self._state = self._decoder.getstate()
                return text, size
