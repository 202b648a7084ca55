cimport cython
from libc.stdint cimport int32_t, uint8_t

from streamhtml._stream.pool cimport Handle, Pool
from streamhtml._base.buffer cimport Buffer

# A boolean that may not be known yet: FALSE, TRUE, or the handle of a pending gate.
ctypedef Handle Truth

cdef enum:
    FALSE, TRUE, PENDING

cdef enum:
    INPUTS, OUTPUTS

cdef struct Gate:
    int32_t references
    int32_t waiting  # how many inputs are undecided, plus one until the gate is sealed
    Handle wires[2]  # the heads of its lists of INPUTS and OUTPUTS
    Handle watcher  # the candidate to tell when it settles, or 0
    uint8_t state
    uint8_t decisive  # the input that settles it at once: FALSE for "and", TRUE for "or"
    bint inverted


@cython.final
cdef class Gates:
    cdef Pool gates, wires
    cdef Buffer temporary, unfinished
    cdef Buffer settled  # watched gates that have settled. Whoever pops one must release it

    cdef Truth open(self, Truth decisive) except -1 nogil
    cdef int connect(self, Truth source, Truth gate) except -1 nogil
    cdef int seal(self, Truth gate) except -1 nogil
    cdef Truth join(self, Truth decisive, Truth left, Truth right) except -1 nogil
    cdef Truth negate(self, Truth truth) except -1 nogil
    cdef Truth watch(self, Truth truth, Handle watcher) except -1 nogil
    cdef int drop(self, Truth gate) except -1 nogil
    cdef int forget_temporaries(self) except -1 nogil

    cdef inline Gate* at(self, Truth gate) noexcept nogil:
        return <Gate*>self.gates.at(gate)

    cdef inline Truth now(self, Truth truth) noexcept nogil:
        """FALSE or TRUE if it is known by now, otherwise the gate."""
        if truth < PENDING or self.at(truth).state == PENDING:
            return truth
        return self.at(truth).state

    cdef inline Truth both(self, Truth left, Truth right) except -1 nogil:
        return self.now(right) if left == TRUE else self.join(FALSE, left, right)

    cdef inline Truth either(self, Truth left, Truth right) except -1 nogil:
        return self.join(TRUE, left, right)

    cdef inline Truth keep(self, Truth truth) noexcept nogil:
        if truth >= PENDING:
            self.at(truth).references += 1
        return truth

    cdef inline int release(self, Truth truth) except -1 nogil:
        return self.drop(truth) if truth >= PENDING else 0
