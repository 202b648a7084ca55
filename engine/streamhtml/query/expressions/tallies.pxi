# Counts the nodes of one step, which is what :nth-child(), :has() and their kin come down to.

cdef enum:
    # Walks per node of the page, after which a table for all of them is the cheaper way.
    WALKS_BEFORE_TABLES = 16


@cython.final
cdef class Tally(Expression):
    """count() of a step without filters, or whether it has a node. It counts no more than `cap`.

    Asked of every node in turn, a walk along siblings, ancestors or descendants is quadratic.
    Once a run has walked that much, the counts for all nodes are made in one linear pass.
    """

    cdef Step step
    cdef Py_ssize_t cap
    cdef bint may_tabulate

    def __cinit__(self, int type, Step step not None, cap, bint may_tabulate):
        self.type = type
        self.step = step
        self.cap = cap or NO_LIMIT
        self.may_tabulate = may_tabulate and step.axis in (
            DESCENDANT, DESCENDANT_OR_SELF, ANCESTOR, ANCESTOR_OR_SELF,
            FOLLOWING_SIBLING, PRECEDING_SIBLING,
        )

    cdef int boolean(self, Run run, const Focus* focus) except -1:
        return self.count(run, focus.node) > 0

    cdef double number(self, Run run, const Focus* focus) except? -1:
        return self.count(run, focus.node)

    cdef Py_ssize_t count(self, Run run, Ref context) except -1:
        if (
            self.may_tabulate
            and run.visited > WALKS_BEFORE_TABLES * <int64_t>run.page_nodes
            and not (slot_of(context) or run.in_forest)
        ):
            return min((<int32_t*>self.table(run).data)[node_of(context)], self.cap)
        cdef Py_ssize_t base = run.height()
        self.step.walk(run, context, self.cap)
        cdef Py_ssize_t count = run.height() - base
        run.pop_to(base)
        return count

    cdef Buffer table(self, Run run):
        if run.tables is None:
            run.tables = {}
        table = run.tables.get(self)
        if table is None:
            table = run.tables[self] = tabulate(self.step, run)
        return <Buffer>table


cdef Buffer tabulate(Step step, Run run):
    cdef Arena arena = run.arena
    cdef Buffer table = Buffer(), matched = Buffer()
    cdef int32_t* counts = <int32_t*>table.extend(arena.count * sizeof(int32_t))
    cdef uint8_t* matches = <uint8_t*>matched.extend(arena.count)
    cdef Walk walk = step.begin(run, NO_LIMIT)
    cdef Node index, node, other
    cdef bint backward = step.axis in (DESCENDANT, DESCENDANT_OR_SELF, FOLLOWING_SIBLING)
    memset(counts, 0, table.size)
    for node in range(arena.count):
        run.meter.spend(1)
        matches[node] = step.matches(run, &walk, node)

    for index in range(arena.count):
        node = arena.count - 1 - index if backward else index
        if step.axis == FOLLOWING_SIBLING:
            other = arena.next_sibling(node)
        elif step.axis == PRECEDING_SIBLING:
            other = arena.previous_sibling(node)
        else:
            other = arena.parent(node)
        if other == NO_NODE:
            continue
        if step.axis == DESCENDANT or step.axis == DESCENDANT_OR_SELF:
            counts[other] += counts[node] + matches[node]
        else:
            counts[node] = counts[other] + matches[other]

    if step.axis == DESCENDANT_OR_SELF or step.axis == ANCESTOR_OR_SELF:
        for node in range(arena.count):
            counts[node] += matches[node]
    return table
