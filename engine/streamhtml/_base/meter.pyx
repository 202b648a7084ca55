"""Enforces one Limits for one parse, stream or query."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.math cimport INFINITY
from libc.stdint cimport INT64_MAX, uint8_t

from streamhtml._base.spans cimport is_continuation

from streamhtml.errors import (
    BudgetExceeded,
    InputTooLarge,
    ResultTooLarge,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
)
from streamhtml.limits import DEFAULT_LIMITS, Limits

cdef extern from "cpu_clock.h" nogil:
    double thread_cpu_time "sh_thread_cpu_time"()
    const double SECONDS_BETWEEN_SETTLINGS "SH_CPU_CLOCK_INTERVAL"

cdef enum:
    STEPS_BETWEEN_READINGS = 4096
    BYTES_PER_BUDGET = 16 * 1024 * 1024
    FIRST_LEAD_PAST_LATIN_1 = 0xC4
    FIRST_LEAD_PAST_BMP = 0xF0

# Looking for Ctrl-C takes the GIL, which another thread may hold for a while.
cdef double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1
cdef double NOT_READ = -1

# A Limits as C numbers.
cdef struct Bounds:
    int64_t max_input, max_nodes, max_token, max_depth, max_result
    double budget


cdef Bounds bounds_of(limits):
    if not isinstance(limits, Limits):
        raise TypeError(f"limits must be a Limits object or None, not {limits!r}")
    return Bounds(
        limits.max_input,
        limits.max_nodes,
        limits.max_token,
        limits.max_depth,
        limits.max_result,
        INFINITY if limits.budget is None else limits.budget,
    )


cdef Bounds DEFAULT_BOUNDS = bounds_of(DEFAULT_LIMITS)


@cython.final
@cython.freelist(8)
cdef class Meter:
    """The budget is charged with the thread's CPU time between enter() and leave().

    The CPU clock is a system call, too slow to read around every handler. So the wall clock
    measures the stretches in the engine, and about once a millisecond settle() charges their sum,
    cut down to the CPU time that the thread has used meanwhile.
    """

    def __cinit__(self, limits):
        cdef Bounds bounds = DEFAULT_BOUNDS
        if limits is not None and limits is not DEFAULT_LIMITS:
            bounds = bounds_of(limits)
        self.max_input = bounds.max_input
        self.max_nodes = bounds.max_nodes
        self.max_token = bounds.max_token
        self.max_depth = bounds.max_depth
        self.max_result = bounds.max_result
        self.budget = bounds.budget
        self.next_renewal = INT64_MAX
        self.restart()

    cdef void restart(self) noexcept nogil:
        """Begins a new budget and a new count of results.

        Without enter(), time runs from the first reading. That spares the many queries that end
        sooner a look at the clock.
        """
        self.spent = self.unsettled = 0
        self.started = self.settled = self.signals_checked = self.cpu_reading = NOT_READ
        self.steps_left = STEPS_BETWEEN_READINGS
        self.forget_results()

    cdef void enter(self) noexcept nogil:
        if self.budget == INFINITY:
            return
        self.started = monotonic()
        if self.settled == NOT_READ:
            self.settled = self.started
        elif self.started - self.settled > SECONDS_BETWEEN_SETTLINGS:
            # Leaves behind the CPU time that the caller has used since leave().
            self.settle(self.started)

    cdef int leave(self) except -1 nogil:
        if self.budget != INFINITY:
            self.read_clock()
        return 0

    cdef int read_clock(self) except -1 nogil:
        cdef double now = monotonic()
        self.steps_left = STEPS_BETWEEN_READINGS
        if self.started == NOT_READ:
            self.settled = now
        elif self.budget != INFINITY:
            self.unsettled += now - self.started
            if (
                now - self.settled > SECONDS_BETWEEN_SETTLINGS
                or self.spent + self.unsettled > self.budget
            ):
                self.settle(now)
        self.started = now
        if self.parsed >= self.next_renewal:
            self.next_renewal = (self.parsed // BYTES_PER_BUDGET + 1) * BYTES_PER_BUDGET
            self.spent = self.unsettled = 0
        if self.spent > self.budget:
            with gil:
                raise BudgetExceeded(self.budget, self.parsed)
        if self.signals_checked == NOT_READ:
            self.signals_checked = now
        elif now - self.signals_checked > SECONDS_BETWEEN_SIGNAL_CHECKS:
            self.signals_checked = now
            with gil:
                PyErr_CheckSignals()
        return 0

    cdef int expect_long_step(self) except -1 nogil:
        """Checks the budget before work that may take any time, so that all of it is charged."""
        if self.budget != INFINITY:
            self.read_clock()
            if self.cpu_reading == NOT_READ:
                self.settle(self.started)
        return 0

    cdef void settle(self, double now) noexcept nogil:
        """Charges the unsettled wall time, but no more than the CPU time used meanwhile."""
        cdef double reading = thread_cpu_time()
        cdef double used = reading - self.cpu_reading
        # There is nothing to compare with at first, or when a session has changed threads.
        if self.cpu_reading == NOT_READ or used < 0:
            used = SECONDS_BETWEEN_SETTLINGS
        self.spent += min(self.unsettled, used)
        self.unsettled = 0
        self.cpu_reading = reading
        self.settled = now

    cdef int refuse_input(self, int64_t size) except -1 nogil:
        with gil:
            raise InputTooLarge(size, self.max_input)

    cdef int refuse_token(self, int64_t size) except -1 nogil:
        with gil:
            raise TokenTooLarge(size, self.max_token)

    cdef int refuse_result(self, int64_t size) except -1 nogil:
        with gil:
            raise ResultTooLarge(size, self.max_result)

    cdef int refuse_depth(self) except -1 nogil:
        with gil:
            raise TooDeep(self.max_depth + 1, self.max_depth)

    cdef int refuse_nodes(self) except -1 nogil:
        with gil:
            raise TooManyNodes(self.max_nodes + 1, self.max_nodes)


cdef Meter one_pass_meter(limits):
    """For a reader that keeps no page, whose input may be endless. Its budget is renewed."""
    cdef Meter meter = Meter(limits)
    meter.next_renewal = BYTES_PER_BUDGET
    return meter


cdef int64_t size_as_text(Span utf8) noexcept nogil:
    """What size_of_text() would say of the decoded text."""
    cdef Py_ssize_t index
    cdef int64_t characters = 0
    cdef uint8_t highest = 0
    for index in range(length_of(utf8)):
        characters += not is_continuation(utf8.start[index])
        highest = max(highest, utf8.start[index])
    if highest >= FIRST_LEAD_PAST_BMP:
        return 4 * characters
    return 2 * characters if highest >= FIRST_LEAD_PAST_LATIN_1 else characters
