# Captures: the text or markup of a matched node, gathered while the node is open. Nested nodes
# share one buffer. Inner text and Markdown are not shared: each has a reading of its own.
#
# A long value that cannot be output yet is not copied. Its candidate points into the shared buffer
# (a *loan*), and gets a copy only when the buffer is about to be reused. By then most candidates
# have been output or dropped. Copying the value of each of many nested nodes would be quadratic.

cdef enum:
    SHORTEST_LOAN = 1024
    NO_READING = -1

cdef struct Capture:
    int32_t depth
    Handle candidate  # 0 if it is no longer wanted
    Py_ssize_t start
    bint is_markup
    int32_t reading  # for inner text and Markdown, its index in x.readings. Otherwise NO_READING.


cdef inline Capture* innermost_capture(Extractor x) noexcept nogil:
    return <Capture*>(x.captures.data + x.captures.size) - 1


cdef int begin_capture(Extractor x, Handle candidate, bint is_markup) except -1 nogil:
    if is_markup and x.writer is None:
        make_writer(x)
    if is_markup:
        if not x.markup_captures:
            end_loans(x, x.markup_loans, True)
            x.writer.out.size = 0
        x.markup_captures += 1
    else:
        if not x.string_captures:
            end_loans(x, x.string_loans, False)
            x.string.size = 0
        x.string_captures += 1
    cdef Py_ssize_t start = x.writer.out.size if is_markup else x.string.size
    return push_capture(x, Capture(x.matcher.depth, candidate, start, is_markup, NO_READING))


cdef int begin_reading(Extractor x, Handle candidate, Format format) except -1 nogil:
    return push_capture(x, Capture(x.matcher.depth, candidate, 0, False, x.readings.start(format)))


cdef inline int push_capture(Extractor x, Capture capture) except -1 nogil:
    (<Capture*>x.captures.extend(sizeof(Capture)))[0] = capture
    candidate_at(x, capture.candidate).capture = x.captures.size // sizeof(Capture)
    return 0


cdef int make_writer(Extractor x) except -1 with gil:
    x.writer = XmlWriter() if x.matcher.tree_kind == XML_TREE else LxmlWriter()
    return 0


cdef int abandon_capture(Extractor x, int32_t index) except -1 nogil:
    cdef Capture* capture = <Capture*>x.captures.data + index
    candidate_at(x, capture.candidate).capture = 0
    capture.candidate = 0
    if capture.reading != NO_READING:
        return x.readings.abandon(capture.reading)
    x.markup_captures -= capture.is_markup
    x.string_captures -= not capture.is_markup
    return 0


cdef inline int check_captures(Extractor x) except -1 nogil:
    if x.markup_captures:
        x.meter.check_token(x.writer.out.size)
    return x.meter.check_token(x.string.size) if x.string_captures else 0


cdef int finish_captures(Extractor x) except -1 nogil:
    cdef Capture capture
    cdef Span value
    check_captures(x)
    while x.captures.size and innermost_capture(x).depth == x.matcher.depth:
        capture = innermost_capture(x)[0]
        if capture.reading != NO_READING:
            finish_reading(x, &capture)
        elif capture.candidate:
            abandon_capture(x, x.captures.size // sizeof(Capture) - 1)
            if capture.is_markup:
                value = x.writer.out.since(capture.start)
            else:
                value = x.string.since(capture.start)
            if length_of(value) < SHORTEST_LOAN:
                complete(x, capture.candidate, value)
            else:
                lend(x, &capture, length_of(value))
        x.captures.size -= sizeof(Capture)
    return 0


cdef int finish_reading(Extractor x, const Capture* capture) except -1 nogil:
    cdef Span value
    if capture.candidate:
        x.readings.finish(capture.reading, &value)
        abandon_capture(x, x.captures.size // sizeof(Capture) - 1)
        complete(x, capture.candidate, value)
    x.readings.pop()
    return 0


cdef int lend(Extractor x, const Capture* capture, Py_ssize_t size) except -1 nogil:
    cdef Candidate* candidate = candidate_at(x, capture.candidate)
    candidate.loan = Loan(True, capture.is_markup, capture.start)
    candidate.size = size
    candidate.is_complete = True
    if capture.is_markup:
        push_handle(x.markup_loans, capture.candidate)
    else:
        push_handle(x.string_loans, capture.candidate)
    return review_later(x, candidate.slot)


cdef Span borrowed_value(Extractor x, const Candidate* candidate) noexcept nogil:
    if candidate.loan.is_markup:
        return span_at(x.writer.out.data + candidate.loan.start, candidate.size)
    return span_at(x.string.data + candidate.loan.start, candidate.size)


cdef inline int end_loans(Extractor x, Buffer loans, bint is_markup) except -1 nogil:
    """Copies the values that still point into a shared buffer, before that is reused.

    A handle in `loans` may since have been reused for another candidate, so each is checked.
    """
    cdef Candidate* candidate
    while loans.size:
        candidate = candidate_at(x, pop_handle(loans))
        if candidate.loan.is_open and candidate.loan.is_markup == is_markup:
            x.meter.spend(candidate.size >> 6)
            keep_copy(x, candidate, borrowed_value(x, candidate))
            candidate.loan.is_open = False
    return 0
