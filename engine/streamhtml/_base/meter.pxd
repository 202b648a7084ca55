cimport cython
from libc.stdint cimport int64_t


@cython.final
cdef class Meter:
    cdef int64_t max_input, max_nodes, max_token, max_depth
    cdef double budget  # infinite when there is none
    cdef int64_t parsed  # how many bytes have been parsed so far; BudgetExceeded reports it
    cdef bint halted  # set by a consumer that needs no more input
    cdef int64_t steps_left
    cdef double spent, started, signals_checked

    cdef void restart(self) noexcept nogil
    cdef void enter(self) noexcept nogil
    cdef int leave(self) except -1 nogil
    cdef int read_clock(self) except -1 nogil
    cdef int refuse_input(self, int64_t size) except -1 nogil
    cdef int refuse_token(self, int64_t size) except -1 nogil
    cdef int refuse_depth(self) except -1 nogil
    cdef int refuse_nodes(self) except -1 nogil

    cdef inline int spend(self, int64_t steps) except -1 nogil:
        """Counts work. A step is a token, a node, or about as much as those cost."""
        self.steps_left -= steps
        if self.steps_left < 0:
            self.read_clock()
        return 0

    cdef inline int check_input(self, int64_t size) except -1 nogil:
        return self.refuse_input(size) if size > self.max_input else 0

    cdef inline int check_token(self, int64_t size) except -1 nogil:
        return self.refuse_token(size) if size > self.max_token else 0
