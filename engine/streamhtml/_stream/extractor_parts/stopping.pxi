# Where a page can be cut without changing what is extracted from it.


@cython.final
cdef class StopAtMarkup(Sink):
    """Halts at the end of the first tag or comment after which the extractor is done.

    It never stops in text, because where a fragment of text ends depends on the chunks. If the
    extractor is done only because the root element has closed, no stop is reported: what the query
    was waiting for never came.
    """

    cdef Sink sink
    cdef Extractor extractor
    cdef int64_t offset
    cdef bint is_found

    def __cinit__(self, Sink sink not None, Extractor extractor not None):
        self.sink = sink
        self.reads_xml = sink.reads_xml
        self.extractor = extractor

    cdef int after(self, const Token* token, int result) noexcept nogil:
        # A comment that the input cuts short is the end anyway.
        if self.extractor.is_done and token.source.end[-1] == c'>':
            self.offset = token.offset + length_of(token.source)
            self.is_found = self.extractor.stack.depth > 0
            self.extractor.meter.halted = True
        return result

    cdef int start_tag(self, const Token* token) except -1 nogil:
        return self.after(token, self.sink.start_tag(token))

    cdef int end_tag(self, const Token* token) except -1 nogil:
        return self.after(token, self.sink.end_tag(token))

    cdef int comment(self, const Token* token) except -1 nogil:
        return self.after(token, self.sink.comment(token))

    cdef int instruction(self, const Token* token) except -1 nogil:
        return self.after(token, self.sink.instruction(token))

    cdef int text(self, const Token* token) except -1 nogil:
        return self.sink.text(token)

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        return self.sink.skipped(token, what)

    cdef int cdata_allowed(self) except -1 nogil:
        return self.sink.cdata_allowed()

    cdef int is_open(self, Span name) except -1 nogil:
        return self.sink.is_open(name)

    cdef int end_of_input(self) except -1 nogil:
        return self.sink.end_of_input()
