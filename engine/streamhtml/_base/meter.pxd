cimport cython
from cpython.unicode cimport PyUnicode_GET_LENGTH, PyUnicode_KIND
from libc.stdint cimport int64_t

from streamhtml._base.spans cimport Span, length_of

cdef enum:
    # A result is also a Python object in a list. That matters only when there are very many, so
    # the first results are charged for their characters alone.
    RESULTS_WITHOUT_OVERHEAD = 10_000
    RESULT_OVERHEAD = 128
    WIDEST_CHARACTER = 4


cdef inline int64_t size_of_text(str text) noexcept:
    """Python stores each character in 1, 2 or 4 bytes, as the string's widest one requires."""
    return <int64_t>PyUnicode_GET_LENGTH(text) * PyUnicode_KIND(text)


cdef int64_t size_as_text(Span utf8) noexcept nogil
cdef Meter one_pass_meter(limits)


@cython.final
cdef class Meter:
    cdef int64_t max_input, max_nodes, max_token, max_depth, max_result
    cdef double budget  # infinite when there is none
    cdef int64_t parsed  # bytes
    cdef int64_t next_renewal  # of the budget, by `parsed`
    cdef bint halted  # set by a consumer that needs no more input
    cdef int64_t result_size, result_count  # of what the current call will return
    cdef int64_t steps_left
    cdef double spent  # seconds of CPU time, up to the last settle()
    cdef double unsettled  # seconds of wall time in the engine since then
    cdef double started, settled, signals_checked  # readings of the wall clock
    cdef double cpu_reading  # of the thread's CPU clock, at the last settle()

    cdef void restart(self) noexcept nogil
    cdef void enter(self) noexcept nogil
    cdef int leave(self) except -1 nogil
    cdef int read_clock(self) except -1 nogil
    cdef int expect_long_step(self) except -1 nogil
    cdef void settle(self, double now) noexcept nogil
    cdef int refuse_input(self, int64_t size) except -1 nogil
    cdef int refuse_token(self, int64_t size) except -1 nogil
    cdef int refuse_result(self, int64_t size) except -1 nogil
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

    cdef inline int check_unfinished(self, int64_t size) except -1 nogil:
        """Bounds a string while it is being built, by its bytes of UTF-8. Charges nothing."""
        return self.refuse_result(size) if size > self.max_result else 0

    cdef inline int check_result(self, int64_t size) except -1 nogil:
        """Refuses if `size` more bytes would pass max_result. Charges nothing."""
        size += self.result_size
        return self.refuse_result(size) if size > self.max_result else 0

    cdef inline int check_decoding(self, Span utf8) except -1 nogil:
        """Refuses before a str is made of `utf8`, if that str would not fit. Charges nothing."""
        if self.result_size + WIDEST_CHARACTER * <int64_t>length_of(utf8) > self.max_result:
            self.check_result(size_as_text(utf8))
        return 0

    cdef inline int charge_result(self, int64_t size) except -1 nogil:
        """Counts one result with `size` bytes of characters, which is 0 for a node or a row."""
        self.result_count += 1
        if self.result_count > RESULTS_WITHOUT_OVERHEAD:
            size += RESULT_OVERHEAD
        self.result_size += size
        return self.check_result(0)

    cdef inline int charge_text(self, str text) except -1:
        return self.charge_result(size_of_text(text))

    cdef inline void forget_results(self) noexcept nogil:
        """Begins the count for another call."""
        self.result_size = self.result_count = 0
