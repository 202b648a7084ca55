cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.spans cimport Span

cdef enum:
    ABSENT = -1


@cython.final
cdef class Interner:
    cdef int32_t count
    cdef Buffer text, entries, table

    cdef int32_t find(self, Span key) noexcept nogil
    cdef int32_t add(self, Span key) except -1 nogil
    cdef Span get(self, int32_t index) noexcept nogil
    cdef void truncate(self, int32_t count) noexcept nogil
    cdef Py_ssize_t nbytes(self) noexcept nogil
