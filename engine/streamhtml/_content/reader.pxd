from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport Span, equal, word
from streamhtml._tokenizer.names cimport NameId, Names

cdef enum:
    NOT_A_NUMBER = -1
    BYTES_PER_REPEATED_STEP = 32
    FREE_REPEATED_STEPS = 1 << 25

cdef struct Element:
    NameId name
    Span attributes  # as they are written
    int64_t offset  # where they are in the page, which the html5 tree's copies of an element share


cdef class Reader:
    cdef Names names
    cdef Meter meter
    cdef Buffer scratch

    cdef int open(self, const Element* element) except -1 nogil
    cdef int text(self, Span raw, int decoding) except -1 nogil
    cdef int close(self) except -1 nogil
    cdef Py_ssize_t size(self) noexcept nogil

    cdef int attribute(self, const Element* element, const char* name, Span* value) except -1 nogil
    cdef int decode(self, Span* value) except -1 nogil
    cdef int64_t number(self, const Element* element, const char* name) except -2 nogil


cdef bint has_attribute(const Element* element, const char* name) noexcept nogil


cdef inline bint is_named(Reader reader, const Element* element, const char* name) noexcept nogil:
    return equal(reader.names.spelling(element.name), word(name))


cdef inline int64_t steps_for(Span source) noexcept nogil:
    """The work of reading one tag or text, in the meter's steps."""
    return 1 + ((source.end - source.start) >> 5)


cdef inline int check_repeats(Meter meter, int64_t steps) except -1 nogil:
    """Bounds the work of reading the same nodes again, for each of several nested matches.

    That work can be quadratic even if the results are small, and there may be no budget. So past
    what any ordinary page needs, it is held to max_result.
    """
    if steps > FREE_REPEATED_STEPS:
        meter.check_unfinished(BYTES_PER_REPEATED_STEP * steps)
    return 0
