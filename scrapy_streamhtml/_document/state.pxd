from libc.stdint cimport int64_t

from scrapy_streamhtml._crawl.ledger cimport Ledger
from streamhtml._dom.arena cimport Arena

# The node of a root selector, whose page may not have been parsed yet.
cdef enum:
    ROOT_NODE = -1


cdef class NativeState:
    cdef public Arena parsed  # None until the first query
    cdef public double budget
    cdef public int64_t max_result
    cdef bytearray marks  # a byte for each node, which is set when a query gives the node out

    cdef int check_size(self, int64_t size, Py_ssize_t count) except -1

    cdef inline int mark(self, Py_ssize_t node) except -1:
        if self.marks is None:
            self.marks = bytearray(self.parsed.count)
        self.marks[node] = True
        return 0


cdef class DocumentState:
    cdef public NativeState native
    cdef public bint is_fast  # whether compiled code may answer for the native back end
    cdef public object root_selector  # a weak reference, or None
    cdef public object namespaces  # that selector's, since it may have to be made again
    cdef public Ledger ledger  # None outside a crawl
    cdef public set missed  # the selectors that have been counted as missing on this page

    cpdef int note_query(self, selector, bint is_css, bint has_matched) except -1
