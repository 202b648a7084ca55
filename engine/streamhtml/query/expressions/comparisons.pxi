# https://www.w3.org/TR/1999/REC-xpath-19991116/#booleans


@cython.final
cdef class Comparison(Operation):
    """Two values of one type, or nodes and then a string or a number."""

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


@cython.final
cdef class SetComparison(Operation):
    """Nodes, a string or a number, and then nodes, in time linear in both sets.

    The second operand's values are gathered once in a run if it is an Invariant.
    """

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        if self.first.type != NODES:
            value = scalar(self.first, run, focus)
            return self.holds(value, self.others(run, focus))
        cdef Py_ssize_t index, base = run.height()
        cdef bint result = False
        self.first.nodes(run, focus)
        cdef set others = self.others(run, focus)
        for index in range(base, run.height()):
            if result := self.holds(self.value_of(run, run.at(index)), others):
                break
        run.pop_to(base)
        return result

    cdef int holds(self, value, set others) except -1:
        if self.variant == EQUAL:
            return value in others
        if self.variant == NOT_EQUAL:
            return len(others) > (value in others)
        return any([compare(self.variant, value, extreme) for extreme in others])

    cdef object value_of(self, Run run, Ref ref):
        cdef Span text
        if self.first.type == NUMBER or self.variant > NOT_EQUAL:
            return run.number(ref)
        run.peek_value(ref, &text)
        return to_str(text)

    cdef set others(self, Run run, const Focus* focus):
        if run.in_forest or not isinstance(self.second, Invariant):
            return self.gather(run, focus)
        if run.recall(self) is None:
            run.tables[self] = self.gather(run, focus)
        return run.tables[self]

    cdef set gather(self, Run run, const Focus* focus):
        """The second operand's values. For an order, only the least and the greatest matter."""
        cdef Py_ssize_t index, base = run.height()
        self.second.nodes(run, focus)
        cdef set values = {self.value_of(run, run.at(index)) for index in range(base, run.height())}
        run.pop_to(base)
        if self.variant <= NOT_EQUAL:
            return values
        numbers = [value for value in values if not isnan(value)]
        return {min(numbers), max(numbers)} if numbers else set()
