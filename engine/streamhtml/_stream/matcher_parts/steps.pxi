# What it means for the current node to pass a step.


cdef inline int visit_step(Matcher m, int32_t index) except -1 nogil:
    """The node has passed the step's node test."""
    cdef const Step* step = &m.program.steps[index]
    cdef Handle entry
    cdef Truth truth
    if step.role >= COUNT:
        return take_note(m, index)
    entry = first_in_reach(m, index)
    if not entry:
        return 0
    if step.guard != NONE:
        if evaluate(m, step.guard) == FALSE:
            return 0
        plan_change(m, CONSUME, index, NO_OWNER, FALSE)
    if step.role == SELECT:
        truth = truth_of_step(m, index)
        return pass_for_each_owner(m, index, truth) if truth != FALSE else 0
    if step.role == EXIST and m.gates.now(entry_at(m, entry).truth) >= PENDING:
        truth = truth_of_step(m, index)
        m.gates.connect(truth, entry_at(m, entry).truth)
    return 0


cdef int visit_steps_that_share_a_bit(Matcher m, NameId name) except -1 nogil:
    cdef int32_t index, first = m.program.by_name[name], last = m.program.by_name[name + 1]
    for index in range(first, last):
        if m.program.candidates[index] >= SHARED_BIT:
            visit_step(m, m.program.candidates[index])
    return m.meter.spend((last - first) >> 2)


cdef int take_note(Matcher m, int32_t index) except -1 nogil:
    """Handles a COUNT or NEAREST step, which needs no entry to match.

    It adds an entry, which the conditions on later nodes then read.
    """
    cdef const Step* step = &m.program.steps[index]
    if step.role == COUNT_TYPES:
        earlier_of_type(m)
        return 0
    if step.role == NEAREST and evaluate(m, step.guard) == FALSE:
        return 0
    cdef Truth truth = truth_of_step(m, index)
    if step.role == COUNT and truth == FALSE:
        return 0
    return plan_change(m, WAIT, index, NO_OWNER, truth)


cdef inline Truth truth_of_step(Matcher m, int32_t index) except -1 nogil:
    cdef StepState* state = state_of(m, index)
    if m.program.steps[index].condition == NONE:
        return TRUE
    if state.truth_serial != m.serial:
        state.truth = evaluate(m, m.program.steps[index].condition)
        state.truth_serial = m.serial
    return m.gates.now(state.truth)


cdef int pass_for_each_owner(Matcher m, int32_t index, Truth truth) except -1 nogil:
    """Passes the step for each entry in reach, and removes the entries that can no longer match."""
    cdef const Step* step = &m.program.steps[index]
    cdef Handle* link = &state_of(m, index).top
    cdef Entry* entry
    while if_in_reach(m, step, link[0]):
        entry = entry_at(m, link[0])
        if m.gates.now(entry.truth) != FALSE and not (entry.owner and m.owner(entry.owner).retired):
            pass_step(m, step, entry.owner, m.gates.both(entry.truth, truth))
        elif not entry.patches:
            remove_entry(m, index, link)
            continue
        link = &entry.below
        m.meter.spend(1)
    return 0


cdef inline int pass_step(Matcher m, const Step* step, Handle owner, Truth truth) except -1 nogil:
    if truth == FALSE:
        return 0
    if step.next != NONE:
        return arrive(m, step.next, owner, truth)
    cdef Attribute found
    if not length_of(step.attribute):
        return add_hit(m, owner, truth, NULL, step.attribute)
    if find_own(m, step.attribute, &found):
        add_hit(m, owner, truth, found.name.start, value_of(m, &found))
    return 0


cdef int arrive(Matcher m, int32_t index, Handle owner, Truth truth) except -1 nogil:
    """Makes the current node a context of the step."""
    cdef const Step* step = &m.program.steps[index]
    if step.axis != SELF:
        plan_change(m, WAIT, index, owner, truth)
    if step.axis in (SELF, DESCENDANT_OR_SELF) and passes(step.test, m.name):
        pass_step(m, step, owner, m.gates.both(truth, truth_of_step(m, index)))
    return 0


cdef inline int add_hit(
    Matcher m, Handle owner, Truth truth, Bytes attribute, Span value
) except -1 nogil:
    if m.owner(owner).last_hit == m.serial:
        return add_another_hit(m, Hit(owner, truth, attribute, value))
    m.owner(owner).last_hit = m.serial
    cdef Hit* hit = <Hit*>m.hits.extend(sizeof(Hit))
    hit.owner, hit.truth, hit.attribute, hit.value = owner, truth, attribute, value
    return 0


cdef int add_another_hit(Matcher m, Hit hit) except -1 nogil:
    """An owner's hits on one node are kept in document order, and each only once."""
    cdef Py_ssize_t index
    cdef Hit* other
    for index in range(m.hit_count()):
        other = m.hit(index)
        if other.owner == hit.owner and other.attribute == hit.attribute:
            other.truth = m.gates.either(other.truth, hit.truth)
            return 0
    for index in range(m.hit_count()):
        other = m.hit(index)
        if other.owner == hit.owner and <size_t>other.attribute > <size_t>hit.attribute:
            other[0], hit = hit, other[0]
    (<Hit*>m.hits.extend(sizeof(Hit)))[0] = hit
    return 0
