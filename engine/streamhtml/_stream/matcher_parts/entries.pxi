# Each step's stack of entries, innermost first, and the changes that a node makes to them.

cdef enum:
    NO_OWNER = 0

cdef struct Entry:
    Handle below
    int32_t depth  # of the node whose end removes it: the context, or for siblings its parent
    Handle owner
    int32_t patches  # how many patches refer to it. It cannot be removed until they are undone
    # The meaning depends on the step's role. SELECT, PROBE and NEAREST: the condition under which
    # the context matched. EXIST: the gate that matches feed. COUNT: whether the latest sibling
    # counts too, in addition to `count`.
    Truth truth
    int64_t count

cdef struct StepState:
    Handle top
    # Cached for one node, named by its serial: the step's condition, and an EXIST step's gate.
    Truth truth, gate
    int64_t truth_serial, gate_serial

cdef enum Action:
    WAIT  # add an entry, with the current node as its context
    # Remove the entries in reach, since the step takes only the first node that passes its guard.
    CONSUME

cdef struct Change:
    Action action
    int32_t step
    Handle owner
    Truth truth

# An owner has only one entry for a descendant step. A nested context ORs its condition into that
# entry, and a patch restores the old condition when the nested context closes.
cdef struct Patch:
    int32_t depth
    Handle entry
    Truth old


cdef inline Entry* entry_at(Matcher m, Handle entry) noexcept nogil:
    return <Entry*>m.entries.at(entry)


cdef inline StepState* state_of(Matcher m, int32_t step) noexcept nogil:
    return <StepState*>m.step_states.data + step


cdef inline Handle if_in_reach(Matcher m, const Step* step, Handle entry) noexcept nogil:
    """The entry, if the current node is on the step's axis from it."""
    if entry and (reaches_down(step) or entry_at(m, entry).depth == m.depth - 1):
        return entry
    return 0


cdef inline Handle first_in_reach(Matcher m, int32_t step) noexcept nogil:
    return if_in_reach(m, &m.program.steps[step], state_of(m, step).top)


cdef inline int plan_change(
    Matcher m, Action action, int32_t step, Handle owner, Truth truth
) except -1 nogil:
    (<Change*>m.changes.extend(sizeof(Change)))[0] = Change(action, step, owner, truth)
    m.gates.keep(truth)
    return 0


cdef inline int mark(Matcher m, int32_t depth, int32_t step) except -1 nogil:
    """Notes that there is work to do when the open node at this depth closes."""
    cdef Py_ssize_t missing = (<Py_ssize_t>depth + 1 - m.mark_count) * <Py_ssize_t>sizeof(uint64_t)
    if missing > 0:
        memset(m.mark_memory.extend(missing), 0, missing)
        m.marks = <uint64_t*>m.mark_memory.data
        m.mark_count = depth + 1
    m.marks[depth] |= step_bit(step)
    return 0


cdef int apply_changes(Matcher m) except -1 nogil:
    cdef Change* changes = <Change*>m.changes.data
    cdef Py_ssize_t index, count = m.changes.size // sizeof(Change)
    for index in range(count):
        if changes[index].action == CONSUME:
            while first_in_reach(m, changes[index].step):
                remove_entry(m, changes[index].step, &state_of(m, changes[index].step).top)
    for index in range(count):
        if changes[index].action == WAIT:
            wait(m, changes[index].step, changes[index].owner, changes[index].truth)
            m.gates.release(changes[index].truth)
    m.changes.size = 0
    return 0


cdef int wait(Matcher m, int32_t index, Handle owner, Truth truth) except -1 nogil:
    cdef const Step* step = &m.program.steps[index]
    cdef int32_t depth = m.depth - (step.axis == SIBLING)
    cdef Handle entry = state_of(m, index).top
    cdef Py_ssize_t passed = 0
    cdef bint is_new
    # One is added to the serial, so that 0 stands for an owner that has never had an entry.
    if owner and m.owner(owner).last_wait != m.serial + 1:
        is_new = m.owner(owner).last_wait == 0
        m.owner(owner).last_wait = m.serial + 1
        # The owner has no entry in reach, and each nested row would search those of all the others.
        if is_new or step.axis == CHILD:
            return push_entry(m, index, depth, owner, truth)
    while entry and (reaches_down(step) or entry_at(m, entry).depth == depth):
        if entry_at(m, entry).owner == owner:
            break
        entry = entry_at(m, entry).below
        passed += 1
    else:
        return push_entry(m, index, depth, owner, truth) + m.meter.spend(passed >> 2)

    cdef Truth old = entry_at(m, entry).truth
    if step.role == NEAREST:
        return push_entry(m, index, depth, owner, truth)
    if step.role == EXIST:
        # A match below or after the current node is also below or after the earlier context.
        m.gates.connect(truth, old)
        if step.axis != SIBLING:
            return push_entry(m, index, depth, owner, truth)
        m.gates.seal(old)
    elif step.role == COUNT:
        entry_at(m, entry).count += m.gates.now(old) == TRUE
    else:
        truth = m.gates.either(old, truth)
        if truth == m.gates.now(old):
            return m.meter.spend(passed >> 2)
        if entry_at(m, entry).depth != depth:
            (<Patch*>m.patches.extend(sizeof(Patch)))[0] = Patch(depth, entry, m.gates.keep(old))
            entry_at(m, entry).patches += 1
            mark(m, depth, index)
    entry_at(m, entry).truth = m.gates.keep(truth)
    return m.gates.release(old)


cdef int push_entry(
    Matcher m, int32_t step, int32_t depth, Handle owner, Truth truth
) except -1 nogil:
    cdef Handle entry = m.entries.take()
    entry_at(m, entry)[0] = Entry(state_of(m, step).top, depth, owner, 0, m.gates.keep(truth), 0)
    state_of(m, step).top = entry
    m.waiting |= step_bit(step)
    if owner:
        m.owner(owner).holds += 1
    return mark(m, depth, step)


cdef int remove_entry(Matcher m, int32_t step, Handle* link) except -1 nogil:
    """Removes the entry that `link` points to."""
    cdef Entry entry = entry_at(m, link[0])[0]
    m.entries.give_back(link[0])
    link[0] = entry.below
    if not state_of(m, step).top and step < SHARED_BIT:
        m.waiting &= ~step_bit(step) | m.program.counting_bits
    if m.program.steps[step].role == EXIST:
        m.gates.seal(entry.truth)
    if entry.owner and m.released is not None:
        push_handle(m.released, entry.owner)
    return m.gates.release(entry.truth)


cdef int remove_entries(Matcher m, uint64_t steps) except -1 nogil:
    """Removes the entries of the node that is closing, and undoes its patches."""
    cdef Patch* patch
    cdef int32_t step
    while m.patches.size:
        patch = <Patch*>(m.patches.data + m.patches.size) - 1
        if patch.depth != m.depth:
            break
        m.gates.release(entry_at(m, patch.entry).truth)
        entry_at(m, patch.entry).truth = patch.old
        entry_at(m, patch.entry).patches -= 1
        m.patches.size -= sizeof(Patch)
    while steps & ~step_bit(SHARED_BIT):
        remove_entries_of_step(m, lowest_bit(steps))
        steps &= steps - 1
    if steps:
        for step in range(SHARED_BIT, m.program.step_count):
            remove_entries_of_step(m, step)
    return m.meter.spend(m.program.step_count >> 3)


cdef inline int remove_entries_of_step(Matcher m, int32_t step) except -1 nogil:
    cdef Handle* top = &state_of(m, step).top
    while top[0] and entry_at(m, top[0]).depth == m.depth:
        remove_entry(m, step, top)
    return 0
