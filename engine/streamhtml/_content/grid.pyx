"""The standard's table model: which cell covers each slot.

https://html.spec.whatwg.org/multipage/tables.html#forming-a-table
"""

cimport cython
from libc.stdint cimport INT32_MAX, INT64_MAX

from streamhtml._content.reader cimport NOT_A_NUMBER
from streamhtml._tokenizer.tags cimport NO_NAME, TAG_TFOOT, TAG_TH

cdef enum:
    MAX_COLSPAN = 1000
    MAX_ROWSPAN = 65534
    TO_END_OF_GROUP = 0

# The cell that covers a column, and the first row that it does not reach.
cdef struct Column:
    int32_t cell
    int64_t end


@cython.final
@cython.no_gc
cdef class Grid:
    """Gathers one table's rows and cells in source order. Then form() lays them out.

    That takes time and memory in proportion to the slots, of which the caller sets the most.
    """

    def __cinit__(self):
        self.text = Buffer()
        self.cells = Buffer()
        self.rows = Buffer()
        self.slots = Buffer()
        self.grid_rows = Buffer()
        self.columns = Buffer()

    cdef void clear(self) noexcept nogil:
        self.text.size = self.cells.size = self.rows.size = 0
        self.start_group(NO_NAME)

    cdef void start_group(self, NameId name) noexcept nogil:
        """Rows that stand directly in the table are a group with NO_NAME."""
        self.group = self.rows.size // sizeof(Row)
        self.group_name = name
        self.in_row = False

    cdef int start_row(self) except -1 nogil:
        (<Row*>self.rows.extend(sizeof(Row)))[0] = Row(
            self.cell_count(), self.group, self.group_name
        )
        self.in_row = True
        return 0

    cdef int start_cell(self, Reader reader, const Element* element) except -1 nogil:
        cdef int64_t colspan = reader.number(element, "colspan")
        cdef int64_t rowspan = reader.number(element, "rowspan")
        if not self.in_row:
            self.start_row()
        (<Cell*>self.cells.extend(sizeof(Cell)))[0] = Cell(
            self.text.size,
            min(max(colspan, 1), <int64_t>MAX_COLSPAN),
            1 if rowspan == NOT_A_NUMBER else min(rowspan, <int64_t>MAX_ROWSPAN),
            element.name == TAG_TH,
        )
        return 0

    cdef int form(self, int64_t max_slots, Meter meter) except -1 nogil:
        """Whether the grid fits in `max_slots`. Foot groups come last.

        As in a browser, and unlike in the standard's model, a rowspan ends with its group.
        """
        cdef const Row* rows = <Row*>self.rows.data
        cdef Py_ssize_t index, count = self.rows.size // sizeof(Row)
        cdef int32_t cells_end
        cdef int in_foot
        max_slots = min(max_slots, <int64_t>INT32_MAX)
        self.slots.size = self.grid_rows.size = self.columns.size = self.width = self.height = 0
        for in_foot in range(2):
            for index in range(count):
                if (rows[index].group_name == TAG_TFOOT) != in_foot:
                    continue
                cells_end = rows[index + 1].first_cell if index + 1 < count else self.cell_count()
                if not place_cells(self, rows[index].first_cell, cells_end, max_slots):
                    return False
                add_row(self, rows[index].group_name, cells_end > rows[index].first_cell, meter)
                if index + 1 == count or rows[index + 1].group != rows[index].group:
                    self.columns.size = 0
        return True


cdef inline Column* column(Grid grid, int64_t x) noexcept nogil:
    return <Column*>grid.columns.data + x


cdef inline int64_t column_count(Grid grid) noexcept nogil:
    return grid.columns.size // sizeof(Column)


cdef int place_cells(Grid grid, int32_t first, int32_t end, int64_t max_slots) except -1 nogil:
    """Where cells overlap, which is an error of the page's, the one that reaches lower stays."""
    cdef int64_t cell_end, x = 0
    cdef int32_t index
    cdef Cell cell
    for index in range(first, end):
        cell = grid.cell(index)[0]
        while x < column_count(grid) and column(grid, x).end > grid.height:
            x += 1
        grid.width = max(grid.width, x + cell.colspan)
        if grid.width > max_slots:
            return False
        cell_end = INT64_MAX if cell.rowspan == TO_END_OF_GROUP else grid.height + cell.rowspan
        for _ in range(cell.colspan):
            if x == column_count(grid):
                (<Column*>grid.columns.extend(sizeof(Column))).end = 0
            if cell_end > column(grid, x).end:
                column(grid, x)[0] = Column(index, cell_end)
            x += 1
    return grid.width * (grid.height + 1) <= max_slots


cdef int add_row(Grid grid, NameId group_name, bint has_own_cells, Meter meter) except -1 nogil:
    cdef int64_t x, width = column_count(grid)
    (<GridRow*>grid.grid_rows.extend(sizeof(GridRow)))[0] = GridRow(
        grid.slots.size // sizeof(int32_t), width, group_name, has_own_cells
    )
    cdef int32_t* slots = <int32_t*>grid.slots.extend(width * sizeof(int32_t))
    for x in range(width):
        slots[x] = column(grid, x).cell if column(grid, x).end > grid.height else NO_CELL
    grid.height += 1
    return meter.spend(1 + (width >> 4))
