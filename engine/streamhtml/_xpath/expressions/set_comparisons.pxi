# Comparisons with a set of nodes, in time linear in both sides.


@cython.final
cdef class SetComparison(Comparison):
    """A comparison with nodes on the right. If those are an Invariant, their values are cached."""

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height(), mark = run.text.size
        cdef double number
        cdef bint result = False
        cdef Values others
        if self.first.type == NUMBER:
            number = self.first.number(run, focus)
            return (<Numbers?>self.others(run, focus)).compare(number)
        if self.first.type == STRING:
            self.first.string(run, focus)
            text = to_bytes(run.pop_text(mark))
            return (<Texts?>self.others(run, focus)).compare(run, span_of(text))
        self.first.nodes(run, focus)
        if run.height() == base + 1 and is_equality(self.variant) and not self.is_kept(run):
            run.append_value(run.at(base))
            self.second.nodes(run, focus)
            result = self.any_string(run, base + 1, run.height(), mark)
        elif run.height() > base:
            others = self.others(run, focus)
            for index in range(base, run.height()):
                if result := others.compare_node(run, run.at(index)):
                    break
        elif not self.is_kept(run):
            self.second.nodes(run, focus)  # only to raise its errors, as lxml does
        run.pop_to(base)
        run.text.size = mark
        return result

    cdef inline bint is_kept(self, Run run):
        return isinstance(self.second, Invariant) and not run.in_forest

    cdef Values others(self, Run run, const Focus* focus):
        cdef Py_ssize_t index, base = run.height()
        cdef bint is_kept = self.is_kept(run)
        cdef Values values = run.recall(self) if is_kept else None
        if values is None:
            is_numeric = self.first.type == NUMBER or not is_equality(self.variant)
            values = Numbers(self.variant) if is_numeric else Texts(self.variant)
            self.second.nodes(run, focus)
            for index in range(base, run.height()):
                values.add(run, run.at(index))
            run.pop_to(base)
            if is_kept:
                run.tables[self] = values
        return values


cdef class Values:
    """The values of the nodes on the right. The comparison is true if it is true for any one."""

    cdef int operator
    cdef set distinct

    def __cinit__(self, int operator):
        self.operator = operator
        self.distinct = set()

    cdef int add(self, Run run, Ref ref) except -1:
        raise NotImplementedError

    cdef int compare_node(self, Run run, Ref ref) except -1:
        raise NotImplementedError

    cdef bint matches(self, value) except -1:
        if self.operator == EQUAL:
            return value in self.distinct
        return len(self.distinct) > (value in self.distinct)


@cython.final
cdef class Numbers(Values):
    cdef double extreme  # the greatest value for < and <=, the least for > and >=

    def __cinit__(self, operator):
        self.extreme = NAN

    cdef int add(self, Run run, Ref ref) except -1:
        cdef double number = run.number(ref)
        if is_equality(self.operator):
            self.distinct.add(number)
        elif isnan(self.extreme) or compare(self.operator, self.extreme, number):
            self.extreme = number
        return 0

    cdef int compare_node(self, Run run, Ref ref) except -1:
        return self.compare(run.number(ref))

    cdef int compare(self, double number) except -1:
        if is_equality(self.operator):
            return self.matches(number)
        return compare(self.operator, number, self.extreme)


@cython.final
cdef class Texts(Values):
    """Copying the text of every nested node would be quadratic.

    So a node's text is copied only when it is compared with a text of the same length.
    """

    cdef dict unread  # references, by the length of their text

    def __cinit__(self, operator):
        self.unread = {}

    cdef int add(self, Run run, Ref ref) except -1:
        cdef Span text
        run.peek_value(ref, &text)
        self.unread.setdefault(length_of(text), []).append(ref)
        return 0

    cdef int compare_node(self, Run run, Ref ref) except -1:
        cdef Span text
        run.peek_value(ref, &text)
        return self.compare(run, text)

    cdef int compare(self, Run run, Span text) except -1:
        cdef list unread = self.unread.get(length_of(text))
        if self.operator == NOT_EQUAL and len(self.unread) > (unread is not None):
            return True
        if unread is None:
            return False
        cdef bytes value = to_bytes(text)
        while unread and not self.matches(value):
            run.peek_value(unread.pop(), &text)
            self.distinct.add(to_bytes(text))
        return self.matches(value)
