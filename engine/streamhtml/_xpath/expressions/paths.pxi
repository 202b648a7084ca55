# Location paths, filters and unions: steps applied to whole sets of nodes.

cdef enum:
    # How many references a step may push before its duplicates are first removed.
    UNSORTED_ALLOWANCE = 4096


@cython.final
cdef class Root(Expression):
    cdef int nodes(self, Run run, const Focus* focus) except -1:
        """As in lxml, the root of a dropped node is still that of its page."""
        cdef Node node = node_of(focus.node)
        return run.push(ref_to(DOCUMENT_NODE if node < run.page_nodes else run.top(node)))


@cython.final
cdef class Path(Expression):
    cdef Expression start  # None for the context node
    cdef tuple steps

    def __cinit__(self, Expression start, steps):
        self.start = start
        self.steps = tuple([<Step?>step for step in steps])

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t base = run.height()
        if self.start is None:
            run.push(focus.node)
        else:
            self.start.nodes(run, focus)
        return apply_steps(self.steps, run, base)


cdef inline int apply_steps(tuple steps, Run run, Py_ssize_t base) except -1:
    for step in steps:
        if run.height() > base:
            apply_step(<Step>step, run, base)
    return 0


cdef int apply_step(Step step, Run run, Py_ssize_t base) except -1:
    """Replaces the nodes from `base` up with what the step selects from them."""
    cdef Py_ssize_t top = run.height()
    if top - base == 1 or step.filters or run.in_forest:
        walk_from_each(step, run, base, top)
    elif step.axis == DESCENDANT or step.axis == DESCENDANT_OR_SELF:
        walk_down_once(step, run, base, top)
    elif step.axis == ANCESTOR or step.axis == ANCESTOR_OR_SELF:
        walk_up_once(step, run, base, top)
    elif step.axis == FOLLOWING_SIBLING or step.axis == PRECEDING_SIBLING:
        walk_siblings_once(step, run, base, top)
    elif step.axis == FOLLOWING:
        step.walk(run, first_to_end(run, base, top), NO_LIMIT)
    elif step.axis == PRECEDING:
        walk_from_each(step, run, top - 1, top)
    else:
        walk_from_each(step, run, base, top)
    run.sort(top)
    run.replace(base, top)
    return 0


cdef int walk_from_each(Step step, Run run, Py_ssize_t base, Py_ssize_t top) except -1:
    cdef Py_ssize_t index, start
    cdef Py_ssize_t allowance = UNSORTED_ALLOWANCE
    for index in range(base, top):
        start = run.height()
        if not (run.wants_tables(run.at(index)) and look_up(step, run, node_of(run.at(index)))):
            step.walk(run, run.at(index), step.limit)
        for predicate in step.filters:
            apply_filter(<Expression>predicate, run, start)
        if step.is_reverse:
            reverse(run.stack() + start, run.stack() + run.height())
        if run.height() - top > allowance:
            run.sort(top)
            allowance = UNSORTED_ALLOWANCE + 2 * (run.height() - top)
    return 0


cdef inline void reverse(Ref* start, Ref* end) noexcept:
    while end - start > 1:
        end -= 1
        start[0], end[0] = end[0], start[0]
        start += 1


cdef int apply_filter(Expression predicate, Run run, Py_ssize_t base) except -1:
    cdef Focus focus = Focus(0, 0, run.height() - base)
    cdef Py_ssize_t kept = base
    while focus.position < focus.size:
        focus.node = run.at(base + focus.position)
        focus.position += 1
        run.meter.spend(1)
        if predicate.boolean(run, &focus):
            run.stack()[kept] = focus.node
            kept += 1
    run.pop_to(kept)
    return 0


# Without filters, a node is selected or not whichever context reaches it. So each of the
# following visits a node once, where walking from every context would be quadratic.

cdef int walk_down_once(Step step, Run run, Py_ssize_t base, Py_ssize_t top) except -1:
    cdef Py_ssize_t index
    cdef Node covered = 0
    cdef Ref context
    for index in range(base, top):
        context = run.at(index)
        if slot_of(context):
            step.walk(run, context, NO_LIMIT)
        elif node_of(context) >= covered:
            step.walk(run, context, NO_LIMIT)
            covered = run.arena.nodes.end[node_of(context)]
    return 0


cdef int walk_up_once(Step step, Run run, Py_ssize_t base, Py_ssize_t top) except -1:
    """Each walk stops at the first ancestor that an earlier walk has visited."""
    cdef Walk walk = step.begin(run, NO_LIMIT)
    cdef Py_ssize_t index, start
    cdef Node node, first, covered = NO_NODE
    cdef Ref context
    for index in range(base, top):
        context = run.at(index)
        start = run.height()
        first = node_of(context)
        if slot_of(context) and step.axis == ANCESTOR_OR_SELF and step.test == NODE_TEST:
            step.accept(run, &walk, context)
        elif not slot_of(context) and step.axis == ANCESTOR:
            first = run.arena.parent(first)
        node = first
        while node > covered:
            step.offer(run, &walk, node)
            node = run.arena.parent(node)
        covered = max(covered, first)
        reverse(run.stack() + start, run.stack() + run.height())
    return 0


cdef int walk_siblings_once(Step step, Run run, Py_ssize_t base, Py_ssize_t top) except -1:
    """A walk ends at the next context among the siblings, whose own walk carries on from there."""
    cdef Walk walk = step.begin(run, NO_LIMIT)
    cdef Py_ssize_t index, start
    cdef Node node
    for index in range(base, top):
        if slot_of(run.at(index)):
            continue
        node = node_of(run.at(index))
        start = run.height()
        while True:
            if step.axis == FOLLOWING_SIBLING:
                node = run.arena.next_sibling(node)
            else:
                node = run.arena.previous_sibling(node)
            if node == NO_NODE:
                break
            step.offer(run, &walk, node)
            if is_among(run, ref_to(node), base, top):
                break
        if step.axis == PRECEDING_SIBLING:
            reverse(run.stack() + start, run.stack() + run.height())
    return 0


cdef inline bint is_among(Run run, Ref ref, Py_ssize_t low, Py_ssize_t high) noexcept:
    """Searches sorted references."""
    cdef Py_ssize_t middle
    while low < high:
        middle = (low + high) // 2
        if run.at(middle) == ref:
            return True
        if run.at(middle) < ref:
            low = middle + 1
        else:
            high = middle
    return False


cdef Ref first_to_end(Run run, Py_ssize_t base, Py_ssize_t top) noexcept:
    cdef Ref first = run.at(base)
    cdef Py_ssize_t index
    for index in range(base + 1, top):
        if slot_of(first) or node_of(run.at(index)) >= run.arena.nodes.end[node_of(first)]:
            break
        first = run.at(index)
    return first


@cython.final
cdef class Filter(Operation):
    """The nodes of the first operand that pass the other operands, which are predicates."""

    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t index, base = run.height()
        self.first.nodes(run, focus)
        for index in range(1, len(self.operands)):
            apply_filter(<Expression>self.operands[index], run, base)
        return run.sort(base)


@cython.final
cdef class Union(Operation):
    cdef int nodes(self, Run run, const Focus* focus) except -1:
        cdef Py_ssize_t base = run.height()
        for operand in self.operands:
            (<Expression>operand).nodes(run, focus)
        return run.sort(base)
