cimport cython


@cython.final
cdef class FeedGuard:
    cdef public bint closed
    cdef bint is_reading, has_failed  # the GIL guards these
    cdef str owner

    cdef int enter(self) except -1
    cdef void leave(self, bint has_failed) noexcept
