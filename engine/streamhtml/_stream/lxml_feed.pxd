cimport cython

from streamhtml._base.buffer cimport Buffer
from streamhtml._stream.feed cimport Feed


@cython.final
cdef class LxmlFeed(Feed):
    cdef Buffer held  # trailing whitespace, and then perhaps part of a character
    cdef Py_ssize_t held_spaces
    cdef bint has_begun, after_nul
    cdef int mark_length  # how much of a byte order mark has come, or PAST_MARK
