cimport cython
from libc.stdint cimport int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._content.grid cimport Grid
from streamhtml._content.inner_text cimport InnerText
from streamhtml._content.reader cimport Reader


@cython.final
cdef class Table(Reader):
    cdef Grid grid
    cdef InnerText cell
    cdef Buffer parts  # what each open element is to the table
    cdef bint in_cell
    cdef int64_t nested_tables
    cdef int64_t unread  # how many open elements are hidden, or inside one that is
    cdef bint is_preformatted

    cdef list rows(self, int64_t slot_bytes)
    cdef list shapes(self)
