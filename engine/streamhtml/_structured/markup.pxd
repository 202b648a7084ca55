cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._dom.arena cimport Arena
from streamhtml._dom.columns cimport Node

# How much of the result something is.
cdef struct Size:
    int64_t characters  # in bytes, as Python stores them
    int64_t values


@cython.final
cdef class Markup:
    cdef Arena arena
    cdef Node root
    cdef Meter meter
    cdef Buffer scratch
    cdef Size charged
    cdef str base_url  # None until it is needed

    cpdef str attribute(self, Node element, const char* name)
    cpdef int charge(self, int64_t characters, int64_t values) except -1
    cpdef int charge_text(self, str text) except -1
    cdef Node top(self) except -1
    cpdef str absolute(self, str url)
