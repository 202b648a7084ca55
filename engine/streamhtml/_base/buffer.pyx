"""The growable block of memory that holds the engine's text, stacks and tables."""

cimport cython
from libc.stdlib cimport free, malloc, realloc
from libc.string cimport memmove

from streamhtml._base.sanitizer cimport room_for

cdef enum:
    # Added to what is needed. First blocks then differ in size, which suits allocators that keep a
    # few spare blocks of each size.
    LEAST_SPARE = 448
    # Allocators keep those spare blocks up to about this size, so the spare does not go past it.
    SMALL_BLOCK = 1024
    # A larger buffer grows by an eighth. Doubled, one near max_result would need twice that limit.
    LARGEST_DOUBLED = 1 << 27

# Where an empty buffer points, so that its spans are valid without an allocation.
cdef double nothing


@cython.final
@cython.no_gc
@cython.freelist(128)  # Reading one page takes dozens, most of which stay empty.
cdef class Buffer:
    """Bytes, or an array of structs. Appending is amortized O(1) and may move the data."""

    def __cinit__(self):
        self.data = <uint8_t*>&nothing

    def __dealloc__(self):
        self.release()

    cdef int grow(self, Py_ssize_t extra) except -1 nogil:
        cdef Py_ssize_t needed = self.size + extra
        cdef Py_ssize_t step = self.capacity // (1 if self.capacity <= LARGEST_DOUBLED else 8)
        cdef Py_ssize_t wanted = max(needed + LEAST_SPARE, self.capacity + step)
        if self.capacity == 0 and needed <= SMALL_BLOCK:
            wanted = min(wanted, <Py_ssize_t>SMALL_BLOCK)
        cdef Py_ssize_t capacity = room_for(needed, wanted)
        cdef void* data = realloc(self.data, capacity) if self.capacity else malloc(capacity)
        if data == NULL:
            out_of_memory()
        self.data = <uint8_t*>data
        self.capacity = capacity
        return 0

    cdef void discard(self, Py_ssize_t count) noexcept nogil:
        """Removes the first `count` bytes."""
        if count:
            self.size -= count
            memmove(self.data, self.data + count, self.size)

    cdef void release(self) noexcept nogil:
        """Empties the buffer and gives its memory back."""
        if self.capacity:
            free(self.data)
        self.data = <uint8_t*>&nothing
        self.size = self.capacity = 0


cdef int out_of_memory() except -1 nogil:
    with gil:
        raise MemoryError
