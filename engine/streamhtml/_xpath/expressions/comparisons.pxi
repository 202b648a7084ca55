# https://www.w3.org/TR/1999/REC-xpath-19991116/#booleans

cdef dict COMPARISONS = {symbol: comparison_code(symbol) for symbol in signatures.COMPARISONS}


cdef class Comparison(Operation):
    """Compares two values of one type, or nodes on the left with a string or a number."""

    def __cinit__(self, type, str operator, *operands):
        self.variant = COMPARISONS[operator]

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Span left, right
        cdef double number
        if self.first.type == NUMBER:
            number = self.first.number(run, focus)
            return compare(self.variant, number, self.second.number(run, focus))
        if self.first.type == STRING:
            self.two_strings(run, focus, &left, &right)
            return equal(left, right) == (self.variant == EQUAL)
        if self.first.type == BOOLEAN:
            number = self.first.boolean(run, focus)
            return compare(self.variant, number, self.second.boolean(run, focus))

        cdef Py_ssize_t base = run.height()
        cdef Py_ssize_t mark = run.text.size
        cdef bint result
        self.first.nodes(run, focus)
        cdef Py_ssize_t top = run.height()
        if self.second.type == STRING:
            self.second.string(run, focus)
            result = self.any_string(run, base, top, mark)
        else:
            result = self.any_number(run, base, top, self.second.number(run, focus))
        run.pop_to(base)
        run.text.size = mark
        return result

    cdef int any_string(self, Run run, Py_ssize_t base, Py_ssize_t top, Py_ssize_t mark) except -1:
        """Compares with the text since `mark`."""
        cdef Py_ssize_t index
        cdef Span value
        for index in range(base, top):
            run.peek_value(run.at(index), &value)
            if equal(value, run.text.since(mark)) == (self.variant == EQUAL):
                return True
        return False

    cdef int any_number(self, Run run, Py_ssize_t base, Py_ssize_t top, double other) except -1:
        cdef Py_ssize_t index
        for index in range(base, top):
            if compare(self.variant, run.number(run.at(index)), other):
                return True
        return False
