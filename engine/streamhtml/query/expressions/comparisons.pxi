# https://www.w3.org/TR/1999/REC-xpath-19991116/#booleans


@cython.final
cdef class Comparison(Operation):
    """Two values of one type, or nodes and then a string, a number or more nodes."""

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
        elif self.second.type == NUMBER:
            result = self.any_number(run, base, top, self.second.number(run, focus))
        else:
            self.second.nodes(run, focus)
            result = self.any_pair(run, base, top)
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

    cdef int any_pair(self, Run run, Py_ssize_t base, Py_ssize_t top) except -1:
        """Compares with the nodes from `top` up, in time linear in both sets."""
        cdef Py_ssize_t index
        cdef Span value
        cdef double number, extreme = NAN
        if self.variant != EQUAL and self.variant != NOT_EQUAL:
            for index in range(top, run.height()):
                number = run.number(run.at(index))
                if isnan(extreme) or compare(self.variant, extreme, number):
                    extreme = number
            return self.any_number(run, base, top, extreme)

        cdef Interner values = Interner()
        for index in range(top, run.height()):
            run.peek_value(run.at(index), &value)
            values.add(value)
        for index in range(base, top):
            run.peek_value(run.at(index), &value)
            if self.variant == EQUAL:
                if values.find(value) != ABSENT:
                    return True
            elif values.count > (values.find(value) != ABSENT):
                return True
        return False


@cython.final
cdef class AttributeTest(Expression):
    cdef WantedName name
    cdef bytes value
    cdef int match

    def __cinit__(self, str name, int match, str value):
        self.type = BOOLEAN
        self.name = WantedName(name)
        self.match = match
        self.value = value.encode()
        self.clue = clue_to(span_of(self.name.lower_case), match, span_of(self.value))

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Span value
        if not attribute_value(run, focus.node, self.name.spelling_in(run.arena), &value):
            return False
        return value_matches(value, self.match, span_of(self.value))


cdef inline int attribute_value(Run run, Ref ref, Span name, Span* value) except -1:
    """Finds an element's attribute. The value is valid until the scratch buffer is next used."""
    cdef Attribute found
    if slot_of(ref) or not run.arena.is_element(node_of(ref)):
        return False
    cdef Span source = run.arena.span_of(node_of(ref))
    run.walked(length_of(source) // BYTES_PER_STEP)
    if not find_attribute(source, name, &found):
        return False
    value[0] = written_value(run.arena, &found)
    run.scratch.size = 0
    view_decoded(value, ATTRIBUTE_VALUE | run.arena.decoding, run.scratch)
    return True
