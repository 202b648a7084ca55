# Values that are gathered while their node is open. Nested nodes share one buffer.

cdef struct Capture:
    int32_t depth
    Handle candidate  # 0 if it is no longer wanted
    Py_ssize_t start
    bint is_markup


cdef inline Capture* innermost_capture(Extractor x) noexcept nogil:
    return <Capture*>(x.captures.data + x.captures.size) - 1


cdef int begin_capture(Extractor x, Handle candidate, bint is_markup) except -1 nogil:
    if is_markup and x.writer is None:
        make_writer(x)
    if is_markup:
        x.writer.out.size = x.writer.out.size if x.markup_captures else 0
        x.markup_captures += 1
    else:
        x.string.size = x.string.size if x.string_captures else 0
        x.string_captures += 1
    (<Capture*>x.captures.extend(sizeof(Capture)))[0] = Capture(
        x.matcher.depth, candidate, x.writer.out.size if is_markup else x.string.size, is_markup
    )
    candidate_at(x, candidate).capture = x.captures.size // sizeof(Capture)
    return 0


cdef int make_writer(Extractor x) except -1 with gil:
    x.writer = LxmlWriter()
    return 0


cdef void abandon_capture(Extractor x, int32_t index) noexcept nogil:
    cdef Capture* capture = <Capture*>x.captures.data + index
    candidate_at(x, capture.candidate).capture = 0
    capture.candidate = 0
    x.markup_captures -= capture.is_markup
    x.string_captures -= not capture.is_markup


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
        if capture.candidate:
            abandon_capture(x, x.captures.size // sizeof(Capture) - 1)
            if capture.is_markup:
                value = x.writer.out.since(capture.start)
            else:
                value = x.string.since(capture.start)
            x.meter.spend(length_of(value) >> 6)
            complete(x, capture.candidate, value)
        x.captures.size -= sizeof(Capture)
    return 0
