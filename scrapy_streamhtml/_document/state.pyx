"""The fields of a Document and of its native back end that the selectors' compiled code reads."""

from streamhtml._base.meter cimport RESULT_OVERHEAD, RESULTS_WITHOUT_OVERHEAD, size_of_text

from streamhtml import ResultTooLarge

ROOT = ROOT_NODE


cdef class NativeState:
    cdef int check_size(self, int64_t size, Py_ssize_t count) except -1:
        """Counts as a Meter does, which would take longer to make than most queries take."""
        if count > RESULTS_WITHOUT_OVERHEAD:
            size += RESULT_OVERHEAD * <int64_t>(count - RESULTS_WITHOUT_OVERHEAD)
        if size > self.max_result:
            raise ResultTooLarge(size, self.max_result)
        return 0

    def note_given_out(self, list items not None):
        """Remembers the nodes among a query's results, or refuses them all for their size."""
        cdef int64_t size = 0
        if self.parsed is None:
            raise TypeError("the page has not been parsed")
        for item in items:
            if type(item) is int:
                self.mark(item)
            elif isinstance(item, str):
                size += size_of_text(<str>item)
        self.check_size(size, len(items))

    def given_out(self):
        """The nodes that a selector may stand for, besides ROOT."""
        cdef Py_ssize_t node
        cdef bytearray marks = self.marks or bytearray()
        return [node for node in range(len(marks)) if marks[node]]


cdef class DocumentState:
    cpdef int note_query(self, selector, bint is_css, bint has_matched) except -1:
        if self.ledger is None or type(selector) is not str:
            return 0
        if has_matched:
            return self.ledger.note_match(selector)
        if not self.ledger.has_matched(selector) and selector not in self.missed:
            self.missed.add(selector)
            (<object>self).note_miss(selector, is_css)
        return 0
