# Predicates on a node's text. Each keeps only the text that its open nodes can still need.

# An open node whose text a predicate is waiting for.
cdef struct Reader:
    int32_t depth
    Truth gate
    # Where the node's text starts, as an offset into all the text that the test has read.
    int64_t start

cdef struct TextState:
    PyObject* readers  # a Buffer of them, outermost first
    PyObject* held  # a Buffer of the text from `dropped` on
    int64_t dropped
    Py_ssize_t settled  # how many readers, counting from the outermost, are already decided


cdef int prepare_text_tests(Matcher m) except -1:
    cdef int32_t index
    cdef TextState* state
    if m.program.text_test_count == 0:
        return 0
    m.text_states = zeros(m.program.test_count * sizeof(TextState))
    m.text_buffers = []
    for index in range(m.program.text_test_count):
        readers, held = Buffer(), Buffer()
        m.text_buffers += [readers, held]
        state = text_state(m, m.program.text_tests[index])
        state.readers = <PyObject*>readers
        state.held = <PyObject*>held
    return 0


cdef inline TextState* text_state(Matcher m, int32_t test) noexcept nogil:
    return <TextState*>m.text_states.data + test


cdef inline Py_ssize_t reader_count(const TextState* state) noexcept nogil:
    return (<Buffer>state.readers).size // sizeof(Reader)


cdef inline Reader* reader_at(const TextState* state, Py_ssize_t index) noexcept nogil:
    return <Reader*>(<Buffer>state.readers).data + index


cdef inline int64_t text_end(const TextState* state) noexcept nogil:
    return state.dropped + (<Buffer>state.held).size


cdef inline Span text_from(const TextState* state, int64_t start) noexcept nogil:
    return (<Buffer>state.held).since(start - state.dropped)


cdef Truth await_text(Matcher m, int32_t test) except -1 nogil:
    cdef TextState* state = text_state(m, test)
    cdef Py_ssize_t count = reader_count(state)
    if count and reader_at(state, count - 1).depth == m.depth:
        return reader_at(state, count - 1).gate
    cdef Reader reader = Reader(m.depth, m.gates.keep(m.gates.open(TRUE)), text_end(state))
    (<Reader*>(<Buffer>state.readers).extend(sizeof(Reader)))[0] = reader
    m.text_readers += 1
    mark(m, m.depth, SHARED_BIT)  # a reader belongs to no step
    return reader.gate


cdef int settle_reader(Matcher m, const Reader* reader, bint holds) except -1 nogil:
    m.text_readers -= 1
    m.gates.connect(holds, reader.gate)
    return m.gates.seal(reader.gate)


cdef int read_text(Matcher m, int32_t index, Span text) except -1 nogil:
    """An outer node has all the text of an inner one, so readers settle outermost first."""
    cdef const Test* test = &m.program.tests[index]
    cdef TextState* state = text_state(m, index)
    cdef Reader* reader
    cdef int64_t needed_from = text_end(state) + length_of(text)
    if state.settled == reader_count(state):
        return 0
    (<Buffer>state.held).append(text)
    while state.settled < reader_count(state):
        reader = reader_at(state, state.settled)
        if test.check == CONTAINS_TEXT:
            if not find_text(text_from(state, max(reader.start, state.dropped)), test.value):
                needed_from = max(state.dropped, text_end(state) - length_of(test.value) + 1)
                break
        elif test.check == TEXT_PLAN or text_end(state) - reader.start <= length_of(test.value):
            needed_from = reader.start
            if test.check == TEXT_PLAN:
                m.meter.check_token(text_end(state) - needed_from)
            break
        if test.check == STARTS_WITH_TEXT:
            settle_reader(m, reader, starts_with(text_from(state, reader.start), test.value))
        else:
            settle_reader(m, reader, test.check == CONTAINS_TEXT)
        state.settled += 1
    (<Buffer>state.held).discard(needed_from - state.dropped)
    state.dropped = needed_from
    return 0


cdef int finish_text(Matcher m, int32_t index) except -1 nogil:
    cdef const Test* test = &m.program.tests[index]
    cdef TextState* state = text_state(m, index)
    cdef Py_ssize_t innermost = reader_count(state) - 1
    cdef Span text
    if innermost < 0 or reader_at(state, innermost).depth != m.depth:
        return 0
    cdef Reader reader = reader_at(state, innermost)[0]
    (<Buffer>state.readers).size = innermost * sizeof(Reader)
    if innermost < state.settled:
        state.settled = innermost
    elif test.check == CONTAINS_TEXT:
        settle_reader(m, &reader, False)
    else:
        text = text_from(state, reader.start)
        m.meter.spend(length_of(text) >> 6)
        if test.check == EQUALS_TEXT:
            settle_reader(m, &reader, equal(text, test.value))
        elif test.check == STARTS_WITH_TEXT:
            settle_reader(m, &reader, starts_with(text, test.value))
        else:
            settle_reader(m, &reader, run_plan(m, test.operand, TEXT, text, True))
    return m.gates.release(reader.gate)
