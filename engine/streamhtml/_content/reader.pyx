"""The events through which both a walk of the DOM and a stream give an element to its reader."""

from streamhtml._base.spans cimport Bytes, is_digit, skip_spaces, word
from streamhtml._tokenizer.attributes cimport Attribute, find_attribute
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, view_decoded

cdef enum:
    LARGEST_NUMBER = 999_999_999


cdef class Reader:
    """Hears one element and its content in document order. It never sees the tree."""

    def __init__(self, Names names not None, Meter meter not None):
        self.names = names
        self.meter = meter
        self.scratch = Buffer()

    cdef int open(self, const Element* element) except -1 nogil:
        """Whether the element is read. If not, neither its content nor its close may follow."""
        return False

    cdef int text(self, Span raw, int decoding) except -1 nogil:
        """A text may come in fragments of whole characters, which must not change the result."""
        return 0

    cdef int close(self) except -1 nogil:
        return 0

    cdef Py_ssize_t size(self) noexcept nogil:
        """About how many bytes of the result there are so far."""
        return 0

    cdef int attribute(self, const Element* element, const char* name, Span* value) except -1 nogil:
        """Whether there is one. Its decoded value is valid until `scratch` is used again."""
        cdef Attribute found
        value[0] = word("")
        if not find_attribute(element.attributes, word(name), &found):
            return False
        value[0] = found.value
        self.decode(value)
        return True

    cdef int decode(self, Span* value) except -1 nogil:
        """Decodes an attribute's value, which is then valid until `scratch` is used again."""
        self.scratch.size = 0
        return view_decoded(value, ATTRIBUTE_VALUE | self.names.decoding, self.scratch)

    cdef int64_t number(self, const Element* element, const char* name) except -2 nogil:
        """An attribute by the standard's rules for parsing non-negative integers."""
        cdef Span value
        self.attribute(element, name, &value)
        cdef Bytes p = skip_spaces(value.start, value.end)
        cdef bint is_negative = p < value.end and p[0] == c'-'
        cdef int64_t number = 0
        p += p < value.end and p[0] in b"+-"
        if p == value.end or not is_digit(p[0]):
            return NOT_A_NUMBER
        while p < value.end and is_digit(p[0]):
            number = min(10 * number + (p[0] - c'0'), <int64_t>LARGEST_NUMBER)
            p += 1
        return NOT_A_NUMBER if is_negative and number else number


cdef bint has_attribute(const Element* element, const char* name) noexcept nogil:
    cdef Attribute found
    return find_attribute(element.attributes, word(name), &found)
