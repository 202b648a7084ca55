cimport cython
from libc.stdint cimport int32_t, int64_t

from streamhtml._base.buffer cimport Buffer
from streamhtml._base.meter cimport Meter
from streamhtml._base.spans cimport Span, span
from streamhtml._content.reader cimport Element, Reader
from streamhtml._tokenizer.names cimport NameId

cdef enum:
    NO_CELL = -1

cdef struct Cell:
    Py_ssize_t text_start
    int32_t colspan, rowspan
    bint is_header

cdef struct Row:
    int32_t first_cell
    int32_t group  # which rows share one
    NameId group_name

# A row of the finished grid.
cdef struct GridRow:
    Py_ssize_t first_slot
    int32_t width  # the slots from there on are empty
    NameId group_name
    bint has_own_cells  # rather than only those that reach into it from above


@cython.final
cdef class Grid:
    cdef Buffer text  # of all the cells, to which the owner appends that of the last
    cdef Buffer cells, rows
    cdef int32_t group
    cdef NameId group_name
    cdef bint in_row

    cdef Buffer slots, grid_rows, columns
    cdef int64_t width, height

    cdef void clear(self) noexcept nogil
    cdef void start_group(self, NameId name) noexcept nogil
    cdef int start_row(self) except -1 nogil
    cdef int start_cell(self, Reader reader, const Element* element) except -1 nogil
    cdef int form(self, int64_t max_slots, Meter meter) except -1 nogil

    cdef inline int32_t cell_count(self) noexcept nogil:
        return self.cells.size // sizeof(Cell)

    cdef inline Cell* cell(self, int32_t index) noexcept nogil:
        return <Cell*>self.cells.data + index

    cdef inline Span text_of(self, int32_t index) noexcept nogil:
        cdef Span text = self.text.since(self.cell(index).text_start)
        if index + 1 < self.cell_count():
            return span(text.start, self.text.data + self.cell(index + 1).text_start)
        return text

    cdef inline GridRow* row(self, int64_t y) noexcept nogil:
        return <GridRow*>self.grid_rows.data + y

    cdef inline int32_t cell_at(self, int64_t x, int64_t y) noexcept nogil:
        if x >= self.row(y).width:
            return NO_CELL
        return (<int32_t*>self.slots.data)[self.row(y).first_slot + x]
