# The memory of the candidates that cannot be output yet.
#
# With nested nodes or rows it is quadratic, as the results are. It may take half of max_result,
# on top of the results themselves.

cdef enum:
    CANDIDATE_COST = 160  # with its capture and its gate
    ALWAYS_ALLOWED = 1 << 24  # so that a small max_result refuses only for what is returned


cdef inline int check_waiting(Extractor x) except -1 nogil:
    cdef int64_t size = x.copied + <int64_t>x.candidates.count * CANDIDATE_COST
    return x.meter.check_unfinished(2 * size) if size > ALWAYS_ALLOWED else 0


cdef int keep_copy(Extractor x, Candidate* candidate, Span value) except -1 nogil:
    candidate.value = <uint8_t*>malloc(length_of(value) + 1)
    if candidate.value == NULL:
        out_of_memory()
    memcpy(candidate.value, value.start, length_of(value))
    candidate.size = length_of(value)
    candidate.is_complete = True
    x.copied += candidate.size
    return check_waiting(x)


cdef inline void drop_copy(Extractor x, Candidate* candidate) noexcept nogil:
    if candidate.value != NULL:
        x.copied -= candidate.size
        free(candidate.value)
        candidate.value = NULL
