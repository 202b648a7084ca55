cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memset

from streamhtml._base.buffer cimport Buffer

# An item of a pool. The first two are never given out, so that 0 can mean none.
ctypedef int32_t Handle

cdef enum:
    FIRST_HANDLE = 2


@cython.final
cdef class Pool:
    cdef Buffer items
    cdef Py_ssize_t item_size
    cdef Handle count  # how many handles were ever given out, plus the two reserved ones
    cdef Handle first_free

    cdef Handle grow(self) except -1 nogil

    cdef inline void* at(self, Handle handle) noexcept nogil:
        """Valid until the next take()."""
        return self.items.data + handle * self.item_size

    cdef inline Handle take(self) except -1 nogil:
        """An item that is all zeros."""
        cdef Handle handle = self.first_free
        if handle:
            self.first_free = (<Handle*>self.at(handle))[0]
        else:
            handle = self.grow()
        memset(self.at(handle), 0, self.item_size)
        return handle

    cdef inline void give_back(self, Handle handle) noexcept nogil:
        """Overwrites the item's first four bytes."""
        (<Handle*>self.at(handle))[0] = self.first_free
        self.first_free = handle


cdef inline int push_handle(Buffer stack, Handle handle) except -1 nogil:
    (<Handle*>stack.extend(sizeof(Handle)))[0] = handle
    return 0


cdef inline Handle pop_handle(Buffer stack) noexcept nogil:
    stack.size -= sizeof(Handle)
    return (<Handle*>(stack.data + stack.size))[0]
