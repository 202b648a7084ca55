cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from streamhtml._base.spans cimport Span, length_of, span


@cython.final
@cython.no_gc
cdef class Buffer:
    cdef uint8_t* data  # never NULL
    cdef Py_ssize_t size
    cdef Py_ssize_t capacity

    cdef int grow(self, Py_ssize_t extra) except -1 nogil
    cdef void discard(self, Py_ssize_t count) noexcept nogil
    cdef void release(self) noexcept nogil

    cdef inline void* extend(self, Py_ssize_t count) except NULL nogil:
        """Adds `count` bytes for the caller to fill."""
        if count > self.capacity - self.size:
            self.grow(count)
        self.size += count
        return self.data + (self.size - count)

    cdef inline int append(self, Span text) except -1 nogil:
        """`text` must not lie in this buffer."""
        memcpy(self.extend(length_of(text)), text.start, length_of(text))
        return 0

    cdef inline int append_byte(self, uint8_t byte) except -1 nogil:
        (<uint8_t*>self.extend(1))[0] = byte
        return 0

    cdef inline Span since(self, Py_ssize_t mark) noexcept nogil:
        """What was appended since the size was `mark`. Valid until the buffer grows."""
        return span(self.data + mark, self.data + self.size)


cdef int out_of_memory() except -1 nogil
