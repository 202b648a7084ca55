cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Span
from streamhtml._tokenizer.text cimport first_encoded


@cython.final
cdef class Charset:
    cdef str legacy  # the encoding of the bytes that the tokenizer reads, unless that is UTF-8
    cdef int decoding  # FROM_STR or 0
    cdef Buffer scratch

    cdef bytes to_utf8(self, Span raw)
    cdef str decode(self, Span raw, int decoding)
    cdef str name(self, Span raw)

    cdef inline bint needs_transcoding(self, Span raw) noexcept nogil:
        return self.legacy is not None and first_encoded(raw, 0) != raw.end
