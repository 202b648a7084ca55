"""A pool of equal-sized structs, addressed by handles that stay valid when the pool grows."""

cimport cython
from libc.stdint cimport INT32_MAX

from streamhtml._base.buffer cimport out_of_memory


@cython.final
@cython.no_gc
@cython.freelist(16)
cdef class Pool:
    """take() and give_back() are O(1).

    Memory is proportional to the peak number of items in use.
    """

    def __cinit__(self, Py_ssize_t item_size):
        self.items = Buffer()
        self.item_size = item_size
        self.count = FIRST_HANDLE

    cdef Handle grow(self) except -1 nogil:
        if self.count == INT32_MAX:
            out_of_memory()
        self.items.extend((self.count + 1) * self.item_size - self.items.size)
        self.count += 1
        return self.count - 1
