"""Splits a tag's attribute span into attributes, on demand. The tokenizer only skips over it."""

cimport cython

from streamhtml._base.spans cimport equal
from streamhtml._tokenizer.text cimport append_name

cdef enum:
    # Up to this many names, comparing each with the others is cheaper than hashing.
    FEW = 16


cdef int is_duplicate(AttributeList attributes, Span name) except -1 nogil:
    cdef Py_ssize_t index
    if attributes.count < FEW:
        for index in range(attributes.count):
            if equal(attributes.name(index), name):
                return True
        return False
    for index in range(attributes.seen.count, attributes.count):
        attributes.seen.add(attributes.name(index))
    return attributes.seen.add(name) < attributes.count


@cython.final
cdef class AttributeList:
    """The attributes of one tag at a time, in source order and without duplicates.

    Reading is linear in the span. The attributes point into it.
    """

    def __cinit__(self):
        self.items = Buffer()
        self.names = Buffer()
        self.name_ends = Buffer()
        self.seen = Interner()

    cdef int read(self, Span source, int decoding) except -1 nogil:
        cdef Attribute attribute
        cdef Py_ssize_t mark
        self.count = self.items.size = self.names.size = self.name_ends.size = 0
        if self.seen.count:
            self.seen.truncate(0)
        while next_attribute(&source, &attribute):
            mark = self.names.size
            append_name(self.names, attribute.name, decoding)
            if is_duplicate(self, self.names.since(mark)):
                self.names.size = mark
                continue
            (<Attribute*>self.items.extend(sizeof(Attribute)))[0] = attribute
            (<Py_ssize_t*>self.name_ends.extend(sizeof(Py_ssize_t)))[0] = self.names.size
            self.count += 1
        return 0

    cdef Span name(self, Py_ssize_t index) noexcept nogil:
        """The decoded name."""
        cdef Py_ssize_t* ends = <Py_ssize_t*>self.name_ends.data
        return span(
            self.names.data + (ends[index - 1] if index else 0), self.names.data + ends[index]
        )


cdef int find_unusual_attribute(
    Span source, Span name, int decoding, Buffer scratch, Attribute* found
) except -1 nogil:
    """Finds the first attribute whose decoded name is `name`, which may not lie in `scratch`."""
    cdef Py_ssize_t mark = scratch.size
    cdef bint same = False
    while not same and next_attribute(&source, found):
        append_name(scratch, found.name, decoding)
        same = equal(scratch.since(mark), name)
        scratch.size = mark
    return same
