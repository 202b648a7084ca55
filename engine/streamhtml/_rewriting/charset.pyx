"""Decodes spans for handlers. A Rewriter's page is tokenized in its own encoding."""

cimport cython

from streamhtml._base.spans cimport span_of, to_bytes
from streamhtml._tokenizer.text cimport append_name, to_str
from streamhtml._tokenizer.text cimport decode as decode_utf8

from w3lib.encoding import to_unicode


@cython.final
cdef class Charset:
    def __cinit__(self):
        self.scratch = Buffer()

    cdef bytes to_utf8(self, Span raw):
        return to_unicode(to_bytes(raw), self.legacy).encode()

    cdef str decode(self, Span raw, int decoding):
        if self.needs_transcoding(raw):
            transcoded = self.to_utf8(raw)
            raw = span_of(transcoded)
        return decode_utf8(raw, decoding | self.decoding, self.scratch)

    cdef str name(self, Span raw):
        if self.needs_transcoding(raw):
            transcoded = self.to_utf8(raw)
            raw = span_of(transcoded)
        self.scratch.size = 0
        append_name(self.scratch, raw, self.decoding)
        return to_str(self.scratch.since(0))
