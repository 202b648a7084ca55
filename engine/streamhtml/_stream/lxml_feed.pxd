cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.machine cimport Machine
from streamhtml._base.spans cimport Span


@cython.final
cdef class LxmlFeed:
    cdef Machine machine
    cdef int64_t removed  # how many bytes of the input so far were not passed to the tokenizer
    cdef Buffer held  # trailing whitespace, and then perhaps part of a character
    cdef Py_ssize_t held_spaces
    cdef bint has_begun, after_nul
    cdef int mark_length  # how much of a byte order mark has come, or PAST_MARK

    cdef int feed(self, Span chunk) except -1 nogil
    cdef int finish(self) except -1 nogil
