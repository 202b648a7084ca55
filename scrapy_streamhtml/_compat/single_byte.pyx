"""Turns a page in a single-byte encoding into UTF-8, without making a str on the way."""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Bytes, Span, find_encoded, length_of, span, span_of, to_bytes

cdef enum:
    LONGEST_CHARACTER = 4


@cython.final
cdef class ByteTable:
    """The UTF-8 of each byte, from the 256 characters of an encoding that extends ASCII."""

    cdef uint8_t utf8[256][<int>LONGEST_CHARACTER]
    cdef uint8_t lengths[256]

    def __cinit__(self, str characters not None):
        cdef bytes encoded
        for byte in range(256):
            encoded = characters[byte].encode()
            self.lengths[byte] = len(encoded)
            memcpy(self.utf8[byte], <const char*>encoded, len(encoded))

    def to_utf8(self, bytes page not None):
        if page.isascii():
            return page
        cdef Span rest = span_of(page)
        cdef Buffer out = Buffer()
        cdef Bytes plain_end
        out.grow(length_of(rest) + length_of(rest) // 8)
        while length_of(rest):
            plain_end = find_encoded(rest.start, rest.end, 0)
            out.append(span(rest.start, plain_end))
            rest.start = self.append_word(out, plain_end, rest.end)
        return to_bytes(out.since(0))

    cdef inline Bytes append_word(self, Buffer out, Bytes p, Bytes end) except NULL:
        """Appends a byte and the non-ASCII bytes that follow it, and returns where they end."""
        while p < end:
            # Copying a fixed size is faster, and the excess is then taken off.
            memcpy(out.extend(LONGEST_CHARACTER), self.utf8[p[0]], LONGEST_CHARACTER)
            out.size -= LONGEST_CHARACTER - self.lengths[p[0]]
            p += 1
            if p < end and p[0] < 0x80:
                break
        return p
