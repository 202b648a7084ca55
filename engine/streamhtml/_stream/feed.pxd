cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.spans cimport Span
from streamhtml._tokenizer.machine cimport Machine


cdef class Feed:
    cdef Machine machine
    cdef int64_t removed  # how many bytes of the input so far were not passed to the tokenizer

    cdef int feed(self, Span chunk) except -1 nogil
    cdef int finish(self) except -1 nogil


@cython.final
cdef class XmlFeed(Feed):
    pass
