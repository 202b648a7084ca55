# https://www.w3.org/TR/1999/REC-xpath-19991116/#section-Number-Functions


@cython.final
cdef class Arithmetic(Operation):
    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef double left = self.first.number(run, focus)
        cdef double right = self.second.number(run, focus)
        if self.variant == ADD or self.variant == SUBTRACT:
            return left + right if self.variant == ADD else left - right
        if self.variant == MULTIPLY:
            return left * right
        return left / right if self.variant == DIVIDE else fmod(left, right)


cdef inline double round_half_up(double number) noexcept:
    cdef double below = floor(number)
    return copysign(below + (number - below >= 0.5), number)


@cython.final
cdef class Rounding(Operation):
    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef double number = self.first.number(run, focus)
        if self.variant == NEGATE:
            return -number
        if self.variant == ROUND:
            return round_half_up(number)
        return floor(number) if self.variant == FLOOR else ceil(number)


@cython.final
cdef class Position(Operation):
    """position() and last()."""

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return focus.size if self.variant == LAST else focus.position


@cython.final
cdef class Total(Operation):
    """count() and sum()."""

    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef Py_ssize_t index, base = run.height()
        cdef double total = 0
        self.first.nodes(run, focus)
        for index in range(base, run.height()):
            total += run.number(run.at(index)) if self.variant == SUM else 1
        run.pop_to(base)
        return total
