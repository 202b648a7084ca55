"""Enforces one Limits for one parse, stream or query."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from cpython.time cimport monotonic
from libc.math cimport INFINITY

from streamhtml.errors import BudgetExceeded, InputTooLarge, TokenTooLarge, TooDeep, TooManyNodes
from streamhtml.limits import DEFAULT_LIMITS, Limits

cdef enum:
    STEPS_BETWEEN_READINGS = 4096

# Looking for Ctrl-C takes the GIL, which another thread may hold for a while.
cdef double SECONDS_BETWEEN_SIGNAL_CHECKS = 0.1
cdef double NOT_STARTED = -1


@cython.final
cdef class Meter:
    """Only the time between enter() and leave() is charged to the budget."""

    def __cinit__(self, limits):
        if limits is None:
            limits = DEFAULT_LIMITS
        elif not isinstance(limits, Limits):
            raise TypeError(f"limits must be a Limits object or None, not {limits!r}")
        self.max_input = limits.max_input
        self.max_nodes = limits.max_nodes
        self.max_token = limits.max_token
        self.max_depth = limits.max_depth
        self.budget = INFINITY if limits.budget is None else limits.budget
        self.restart()

    cdef void restart(self) noexcept nogil:
        """Starts a new budget.

        If enter() is not called, timing starts at the first read_clock(). Most queries finish
        before that, and so never pay for reading the clock.
        """
        self.spent = self.signals_checked = 0
        self.started = NOT_STARTED
        self.steps_left = STEPS_BETWEEN_READINGS

    cdef void enter(self) noexcept nogil:
        self.started = NOT_STARTED if self.budget == INFINITY else monotonic()

    cdef int leave(self) except -1 nogil:
        if self.budget != INFINITY:
            self.read_clock()
        return 0

    cdef int read_clock(self) except -1 nogil:
        cdef double reading = monotonic()
        if self.started != NOT_STARTED:
            self.spent += reading - self.started
        self.started = reading
        self.steps_left = STEPS_BETWEEN_READINGS
        if self.spent > self.budget:
            with gil:
                raise BudgetExceeded(self.budget, self.parsed)
        if self.spent - self.signals_checked > SECONDS_BETWEEN_SIGNAL_CHECKS:
            self.signals_checked = self.spent
            with gil:
                PyErr_CheckSignals()
        return 0

    cdef int refuse_input(self, int64_t size) except -1 nogil:
        with gil:
            raise InputTooLarge(size, self.max_input)

    cdef int refuse_token(self, int64_t size) except -1 nogil:
        with gil:
            raise TokenTooLarge(size, self.max_token)

    cdef int refuse_depth(self) except -1 nogil:
        with gil:
            raise TooDeep(self.max_depth + 1, self.max_depth)

    cdef int refuse_nodes(self) except -1 nogil:
        with gil:
            raise TooManyNodes(self.max_nodes + 1, self.max_nodes)
