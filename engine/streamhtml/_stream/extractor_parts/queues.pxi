# Slots and their queues of candidates.

cdef struct Slot:
    # `owner.holds` is a reference count. It counts the slot's matcher entries, its candidates, and
    # each time that it is listed in matcher.released. At zero, the slot can get no more results.
    Owner owner
    Handle row  # 0 once the row has been removed
    Handle next_in_row
    Handle head, tail
    bint is_finished
    int64_t count

cdef struct Loan:
    bint is_open, is_markup
    Py_ssize_t start

cdef struct Candidate:
    Handle slot
    Handle previous, next
    Truth truth  # TRUE, or a gate that follows `source` and reports to this candidate
    Truth source
    bint is_complete
    int32_t capture  # its index in `captures` plus one, or 0 for none
    int64_t weight  # how many nodes it stands for in a count
    uint8_t* value  # a copy of the value, while that is complete but cannot be output yet
    Py_ssize_t size
    Loan loan  # for a long value, used in place of a copy: see captures.pxi
    Handle first_slot  # of a row
    int32_t open_slots


cdef inline Slot* slot_at(Extractor x, Handle slot) noexcept nogil:
    return <Slot*>x.matcher.owners.at(slot)


cdef inline Candidate* candidate_at(Extractor x, Handle candidate) noexcept nogil:
    return <Candidate*>x.candidates.at(candidate)


cdef inline const Output* output_of(Extractor x, Handle slot) noexcept nogil:
    return x.schema.output(slot_at(x, slot).owner.selector)


cdef inline int review_later(Extractor x, Handle slot) except -1 nogil:
    slot_at(x, slot).owner.holds += 1
    return push_handle(x.matcher.released, slot)


cdef int add_slots(Extractor x, Handle row, int32_t first, int32_t count) except -1 nogil:
    """Creates a row's slots. Each starts with one hold, which start_row() releases."""
    cdef int32_t selector
    cdef Handle slot
    for selector in range(first + count - 1, first - 1, -1):
        slot = x.matcher.add_owner(selector)
        slot_at(x, slot).owner.holds = 1
        slot_at(x, slot).row = row
        slot_at(x, slot).next_in_row = candidate_at(x, row).first_slot
        candidate_at(x, row).first_slot = slot
    candidate_at(x, row).open_slots = count
    if count == 0:
        complete_row(x, row)
    return write_record(x, ROW_BEGUN, row, first, count)


cdef int start_row(Extractor x, Handle row) except -1 nogil:
    cdef Handle slot = candidate_at(x, row).first_slot
    while slot:
        x.matcher.start_here(slot)
        push_handle(x.matcher.released, slot)
        slot = slot_at(x, slot).next_in_row
    return 0


cdef int complete_row(Extractor x, Handle row) except -1 nogil:
    candidate_at(x, row).is_complete = True
    if row != x.page:
        return review_later(x, candidate_at(x, row).slot)
    x.is_done = True
    x.meter.halted = x.halts
    return 0


cdef int take_hit(Extractor x, Hit hit) except -1 nogil:
    cdef Slot* slot = slot_at(x, hit.owner)
    cdef const Output* output = output_of(x, hit.owner)
    cdef Truth truth = x.matcher.gates.now(hit.truth)
    cdef Handle candidate
    if truth == FALSE or slot.owner.retired:
        return 0
    if output.kind == COUNT:
        return count_hit(x, hit.owner, truth)
    if truth == TRUE and output.kind == FIRST:
        slot.owner.retired = True
    if hit.attribute != NULL and truth == TRUE and not slot.head:
        return give_value(x, hit.owner, hit.value, ATTRIBUTE_VALUE | x.matcher.names.decoding)

    candidate = enqueue(x, hit.owner, truth)
    if output.kind == ROWS:
        add_slots(x, candidate, output.first_field, output.field_count)
        return start_row(x, candidate)
    if hit.attribute != NULL:
        return complete_from_source(x, candidate, hit.value, ATTRIBUTE_VALUE)
    if x.matcher.name in (COMMENT, INSTRUCTION) and output.reading != MARKUP:
        return complete_from_source(x, candidate, x.comment_data, 0)
    if output.format != NO_FORMAT and x.matcher.name >= FIRST_ELEMENT:
        return begin_reading(x, candidate, <Format>output.format)
    return begin_capture(x, candidate, output.reading == MARKUP and x.matcher.name != TEXT)


cdef int count_hit(Extractor x, Handle slot, Truth truth) except -1 nogil:
    """Counts a hit. Consecutive hits that wait on the same gate share one candidate."""
    cdef Handle last = slot_at(x, slot).tail
    if truth == TRUE:
        return add_to_count(x, slot, 1)
    if not last or candidate_at(x, last).source != truth or not is_pending(x, last):
        last = enqueue(x, slot, truth)
    candidate_at(x, last).weight += 1
    return 0


cdef inline int add_to_count(Extractor x, Handle slot, int64_t nodes) except -1 nogil:
    slot_at(x, slot).count += nodes
    return finish(x, slot) if nodes and output_of(x, slot).reading == EXISTENCE else 0


cdef inline bint is_pending(Extractor x, Handle candidate) noexcept nogil:
    return x.matcher.gates.now(candidate_at(x, candidate).truth) >= PENDING


cdef Handle enqueue(Extractor x, Handle slot, Truth truth) except -1 nogil:
    cdef Handle handle = x.candidates.take()
    cdef Candidate* candidate = candidate_at(x, handle)
    candidate.slot = slot
    candidate.source = candidate.truth = truth
    if truth != TRUE:
        candidate.truth = x.matcher.gates.keep(x.matcher.gates.watch(truth, handle))
    candidate.previous = slot_at(x, slot).tail
    if candidate.previous:
        candidate_at(x, candidate.previous).next = handle
    else:
        slot_at(x, slot).head = handle
    slot_at(x, slot).tail = handle
    slot_at(x, slot).owner.holds += 1
    check_waiting(x)
    return handle


cdef int remove(Extractor x, Handle handle) except -1 nogil:
    """Takes a candidate out of its queue, with whatever it has gathered."""
    cdef Candidate* candidate = candidate_at(x, handle)
    cdef Slot* slot = slot_at(x, candidate.slot)
    if candidate.previous:
        candidate_at(x, candidate.previous).next = candidate.next
    else:
        slot.head = candidate.next
    if candidate.next:
        candidate_at(x, candidate.next).previous = candidate.previous
    else:
        slot.tail = candidate.previous
    push_handle(x.matcher.released, candidate.slot)
    if candidate.truth >= PENDING:
        x.matcher.gates.at(candidate.truth).watcher = 0
        x.matcher.gates.release(candidate.truth)
    if candidate.capture:
        abandon_capture(x, candidate.capture - 1)
    if output_of(x, candidate.slot).kind == ROWS:
        dissolve_row(x, handle)
    drop_copy(x, candidate)
    candidate.loan.is_open = False
    x.candidates.give_back(handle)
    return 0


cdef int dissolve_row(Extractor x, Handle row) except -1 nogil:
    cdef Handle slot = candidate_at(x, row).first_slot
    while slot:
        slot_at(x, slot).row = 0
        finish(x, slot)
        review_later(x, slot)
        slot = slot_at(x, slot).next_in_row
    return write_record(x, ROW_FORGOTTEN, row, 0, 0)


cdef int finish(Extractor x, Handle handle) except -1 nogil:
    cdef Slot* slot = slot_at(x, handle)
    if slot.is_finished:
        return 0
    slot.is_finished = slot.owner.retired = True
    while slot.head:
        remove(x, slot.head)
    if not slot.row:
        return 0
    if slot.count:
        write_record(x, COUNTED, slot.row, slot.owner.selector, slot.count)
    candidate_at(x, slot.row).open_slots -= 1
    return 0 if candidate_at(x, slot.row).open_slots else complete_row(x, slot.row)


cdef int give_value(Extractor x, Handle slot, Span value, int decoding) except -1 nogil:
    write_value(x, slot, value, decoding)
    return finish(x, slot) if output_of(x, slot).kind == FIRST else 0


cdef int complete(Extractor x, Handle handle, Span value) except -1 nogil:
    cdef Candidate* candidate = candidate_at(x, handle)
    cdef Handle slot = candidate.slot
    if not candidate.previous and x.matcher.gates.now(candidate.truth) == TRUE:
        remove(x, handle)
        return give_value(x, slot, value, DECODED)
    return keep_copy(x, candidate, value)


cdef int complete_from_source(
    Extractor x, Handle candidate, Span raw, int decoding
) except -1 nogil:
    x.scratch.size = 0
    view_decoded(&raw, decoding | x.matcher.names.decoding, x.scratch)
    return complete(x, candidate, raw)


cdef int settle(Extractor x) except -1 nogil:
    """Processes settled gates and changed slots, until none is left."""
    cdef Truth gate
    while True:
        if x.matcher.gates.settled.size:
            gate = pop_handle(x.matcher.gates.settled)
            if x.matcher.gates.at(gate).watcher:
                decide(x, x.matcher.gates.at(gate).watcher, x.matcher.gates.now(gate))
            x.matcher.gates.release(gate)
        elif x.matcher.released.size:
            review(x, pop_handle(x.matcher.released))
        else:
            x.ignores_text = not (
                x.captures.size or x.matcher.text_readers or x.matcher.may_match(TEXT)
            )
            x.moment += 1
            return 0


cdef int decide(Extractor x, Handle candidate, bint holds) except -1 nogil:
    cdef Handle slot = candidate_at(x, candidate).slot
    if holds and output_of(x, slot).kind != COUNT:
        if output_of(x, slot).kind == FIRST:
            slot_at(x, slot).owner.retired = True
            while slot_at(x, slot).tail != candidate:
                remove(x, slot_at(x, slot).tail)
        return review_later(x, slot)
    cdef int64_t nodes = holds * candidate_at(x, candidate).weight
    remove(x, candidate)
    return add_to_count(x, slot, nodes)


cdef int review(Extractor x, Handle handle) except -1 nogil:
    """Outputs the ready candidates at the head of a slot's queue, and releases one hold on it."""
    cdef Slot* slot = slot_at(x, handle)
    cdef Candidate* head
    while slot.head:
        head = candidate_at(x, slot.head)
        if not head.is_complete or x.matcher.gates.now(head.truth) != TRUE:
            break
        if output_of(x, handle).kind == ROWS:
            write_record(x, ROW_GIVEN, slot.row, slot.owner.selector, slot.head)
        elif head.loan.is_open:
            x.meter.spend(head.size >> 6)
            give_value(x, handle, borrowed_value(x, head), DECODED)
        else:
            give_value(x, handle, span_at(head.value, head.size), DECODED)
        if slot.head:
            remove(x, slot.head)
    slot.owner.holds -= 1
    if slot.owner.holds == 0:
        finish(x, handle)
        if not slot.row:
            x.matcher.owners.give_back(handle)
    return 0
