"""Passes a stream to the tokenizer, less the bytes that its tree leaves out."""

cimport cython

from streamhtml._base.spans cimport Bytes, find_control, length_of, span, word

cdef enum:
    # How much is searched for control characters at a time. It then stays in the cache, and little
    # is searched in vain if the query is done early.
    SLICE = 32768


cdef class Feed:
    def __cinit__(self, Machine machine not None):
        self.machine = machine

    cdef int feed(self, Span chunk) except -1 nogil:
        return self.machine.feed(chunk)

    cdef int finish(self) except -1 nogil:
        return self.machine.finish(word(""))


@cython.final
cdef class XmlFeed(Feed):
    """Deletes control characters, as _tree/xml_builder.pyx does in a whole document."""

    cdef int feed(self, Span chunk) except -1 nogil:
        cdef Bytes end
        while length_of(chunk) and not self.machine.meter.halted:
            end = find_control(chunk.start, chunk.start + min(length_of(chunk), <Py_ssize_t>SLICE))
            if end == chunk.start:
                end += 1
                self.removed += 1
                self.machine.meter.spend(1)
            else:
                self.machine.feed(span(chunk.start, end))
            chunk.start = end
        return 0
