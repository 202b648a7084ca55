"""Rules out a <base> tag in a part of a page, without decoding it."""

from libc.stdint cimport uint8_t

from streamhtml._base.spans cimport Bytes, span_of

cdef enum:
    LOWER_CASE_BIT = 0x20


def may_have_base(bytes utf8 not None, Py_ssize_t start, Py_ssize_t end):
    """Whether `utf8[start:end]` has "<ba", in any case.

    The name's other letters are left out, since w3lib may take a long s for its "s".
    """
    cdef Bytes page = span_of(utf8).start
    cdef Py_ssize_t index
    cdef uint8_t found = False
    # The loop has no exit, so that the compiler can vectorize it.
    for index in range(max(start, 0), min(max(end, 0), len(utf8)) - 2):
        found |= (
            (page[index] == c'<')
            & (page[index + 1] | LOWER_CASE_BIT == c'b')
            & (page[index + 2] | LOWER_CASE_BIT == c'a')
        )
    return found != 0
