# Expressions that a predicate runs for many nodes, and that tables or caches can answer.


@cython.final
cdef class Tally(Expression):
    """count() of a step without filters, or whether it has a node.

    To compare a count with `bound`, it is enough to count one further than that. This is what
    :nth-child(), :has() and their kin come down to.
    """

    cdef Step step
    cdef Py_ssize_t cap

    def __cinit__(self, type, Step step not None, bound):
        self.type = TYPES[type]
        self.step = step
        self.cap = as_limit(bound, 1)

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return self.count(run, focus.node) > 0

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return self.count(run, focus.node)

    cdef Py_ssize_t count(self, Run run, Ref context) except -1:
        if self.step.may_tabulate and run.wants_tables(context):
            return min(table_of(self.step, HOW_MANY, run)[node_of(context)], self.cap)
        cdef Py_ssize_t base = run.height()
        self.step.walk(run, context, self.cap)
        cdef Py_ssize_t count = run.height() - base
        run.pop_to(base)
        return count


@cython.final
cdef class FirstNode(Expression):
    """The first node of a path whose steps have no filters, and lead to no attributes."""

    cdef Expression start
    cdef tuple steps

    def __cinit__(self, Expression start not None, steps):
        self.start = start
        self.steps = tuple([<Step?>step for step in steps])

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height()
        cdef Node first = NO_NODE
        self.start.nodes(run, focus)
        for index in range(base, run.height()):
            if not run.wants_tables(run.at(index)):
                return self.walk(run, base)
            first = merged(EARLIEST, first, self.table(run)[node_of(run.at(index))])
        run.pop_to(base)
        return 0 if first == NO_NODE else run.push(ref_to(first))

    cdef int walk(self, Run run, Py_ssize_t base) except -1:
        apply_steps(self.steps, run, base)
        run.pop_to(min(base + 1, run.height()))
        return 0

    cdef const int32_t* table(self, Run run) except NULL:
        """Each node's first result. It is built backward, one step at a time from the last."""
        cdef Buffer matches, firsts = run.recall(self)
        cdef Node node
        if firsts is None:
            for step in reversed(self.steps):
                matches = find_matches(<Step>step, EARLIEST, run)
                for node in range(0 if firsts is None else run.page_nodes):
                    if (<int32_t*>matches.data)[node] != NO_NODE:
                        (<int32_t*>matches.data)[node] = (<int32_t*>firsts.data)[node]
                firsts = tabulate((<Step>step).axis, EARLIEST, run, matches)
            run.tables[self] = firsts
        return <int32_t*>firsts.data


@cython.final
cdef class Elsewhere(Operation):
    """Evaluates the second operand, a number, at the first operand's node. 0 if there is none."""

    cdef double number(self, Run run, const Focus* focus) except? -1:
        cdef Focus moved = Focus(first_node(self.first, run, focus), 1, 1)
        if moved.node == NO_REF:
            return 0
        if not run.remembers_tag(node_of(moved.node)):
            return self.second.number(run, &moved)
        cdef tuple key = (self, moved.node)
        if run.recall(key) is None:
            run.tables[key] = self.second.number(run, &moved)
        return run.tables[key]


@cython.final
cdef class Invariant(Operation):
    """An operand that has the same value everywhere in a page, and so is evaluated once."""

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t mark = run.refs.size
        refs = run.recall(self)
        if refs is None or run.in_forest:
            self.first.nodes(run, focus)
            run.tables[self] = to_bytes(run.refs.since(mark))
            return 0
        run.meter.spend(len(<bytes>refs) // BYTES_PER_STEP)
        return run.refs.append(span_of(<bytes>refs))

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return <bint>self.value(run, focus)

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return self.value(run, focus)

    cdef int string(self, Run run, const Focus* focus) except -1:
        text = self.value(run, focus)
        run.meter.spend(len(text) // BYTES_PER_STEP)
        return append_str(run.text, text)

    cdef object value(self, Run run, const Focus* focus):
        value = run.recall(self)
        if value is None or run.in_forest:
            value = run.tables[self] = scalar(self.first, run, focus)
        return value
