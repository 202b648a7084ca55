"""Protects a Machine, which makes no checks of its own, from misuse by Python callers.

It is compiled because it runs for each chunk, and chunks may be as small as a byte.
"""

cimport cython


@cython.final
cdef class FeedGuard:
    """Entered around each feed() and close(): one call at a time, and none after the end."""

    def __cinit__(self, str owner not None):
        self.owner = owner

    def __enter__(self):
        self.enter()

    def __exit__(self, error_type, error, traceback):
        self.leave(error_type is not None)

    cdef int enter(self) except -1:
        if self.is_reading:
            raise RuntimeError(
                f"this {self.owner} is reading already: it cannot be fed from one of its own "
                "callbacks, nor by two threads at once"
            )
        if self.closed or self.has_failed:
            state = "was ended by an earlier error" if self.has_failed else "is closed"
            raise ValueError(f"this {self.owner} {state}")
        self.is_reading = True
        return 0

    cdef void leave(self, bint has_failed) noexcept:
        self.has_failed = has_failed
        self.is_reading = False
