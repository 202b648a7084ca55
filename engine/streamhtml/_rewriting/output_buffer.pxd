cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from streamhtml._base.spans cimport Span, length_of


@cython.final
cdef class OutputBuffer:
    cdef PyObject* block  # a bytes object that nothing else refers to, or NULL
    cdef uint8_t* data
    cdef Py_ssize_t size, capacity

    cdef int reserve(self, Py_ssize_t capacity) except -1 with gil
    cdef bytes detach(self)

    cdef inline int append(self, Span text) except -1 nogil:
        if length_of(text) > self.capacity - self.size:
            self.reserve(self.size + length_of(text) + self.size // 2)
        if length_of(text):
            memcpy(self.data + self.size, text.start, length_of(text))
            self.size += length_of(text)
        return 0
