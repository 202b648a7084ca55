"""A table as rows of its cells' inner text."""

cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.spans cimport Span, length_of
from streamhtml._content.grid cimport NO_CELL
from streamhtml._content.reader cimport Element
from streamhtml._tokenizer.tags cimport (
    NO_NAME,
    TAG_TABLE,
    TAG_TBODY,
    TAG_TD,
    TAG_TEMPLATE,
    TAG_TFOOT,
    TAG_TH,
    TAG_THEAD,
    TAG_TR,
)
from streamhtml._tokenizer.text cimport to_str

cdef enum:
    OTHER, GROUP, ROW, CELL, NESTED_TABLE


@cython.final
cdef class Table(Reader):
    """Reads one <table>, with its hidden rows and cells.

    In lxml's tree, other elements can stand between the parts of a table, and a cell can hold the
    next one. So a part belongs to the nearest table around it, and ends the cell before it,
    even from inside a hidden element.
    """

    def __init__(self, InnerText cell not None, bint is_preformatted):
        Reader.__init__(self, cell.names, cell.meter)
        self.cell = cell
        self.is_preformatted = is_preformatted
        self.grid = Grid()
        self.parts = Buffer()

    cdef int open(self, const Element* element) except -1 nogil:
        cdef int part = OTHER if self.nested_tables else part_for(element)
        if part != OTHER:
            end_cell(self)
        if part == GROUP:
            self.grid.start_group(element.name)
        elif part == ROW:
            self.grid.start_row()
        elif part == CELL:
            self.grid.start_cell(self, element)
            self.cell.begin(self.is_preformatted)
            self.cell.open(element)
            self.in_cell = True
        elif self.in_cell:
            if self.unread or not self.cell.open(element):
                if self.nested_tables or element.name in (TAG_TABLE, TAG_TEMPLATE):
                    return False
                self.unread += 1
            elif element.name == TAG_TABLE:
                part = NESTED_TABLE
                self.nested_tables += 1
        elif self.parts.size and element.name in (TAG_TABLE, TAG_TEMPLATE):
            return False
        self.parts.append_byte(part)
        return True

    cdef int text(self, Span raw, int decoding) except -1 nogil:
        return self.cell.text(raw, decoding) if self.in_cell and not self.unread else 0

    cdef int close(self) except -1 nogil:
        self.parts.size -= 1
        cdef int part = self.parts.data[self.parts.size]
        if part == GROUP:
            self.grid.start_group(NO_NAME)
        elif part == ROW:
            self.grid.in_row = False
        elif part == CELL:
            end_cell(self)
        elif self.unread:
            self.unread -= 1
        elif self.in_cell:
            self.nested_tables -= part == NESTED_TABLE
            self.cell.close()
        return 0

    cdef Py_ssize_t size(self) noexcept nogil:
        return self.grid.text.size + self.cell.size()

    cdef list rows(self, bint with_overhang, int64_t slot_bytes):
        """Each slot counts toward the result's limit with its text and `slot_bytes`."""
        cdef Grid grid = self.grid
        cdef int64_t x, y, size = 0
        cdef int32_t index
        cdef list row, rows = []
        if not grid.form(self.meter.max_result // slot_bytes, with_overhang, self.meter):
            self.meter.refuse_result(self.meter.max_result + 1)
        cdef list texts = [to_str(grid.text_of(index)) for index in range(grid.cell_count())]
        for y in range(grid.height):
            row = [""] * grid.width
            size += slot_bytes * grid.width
            for x in range(grid.row(y).width):
                index = grid.cell_at(x, y)
                if index != NO_CELL:
                    row[x] = texts[index]
                    size += length_of(grid.text_of(index))
            self.meter.check_result(size)
            self.meter.spend(1 + (grid.width >> 2))
            rows.append(row)
        return rows

    cdef object header(self):
        """Which of rows() name the columns: the head, or leading rows of <th>, or the first row."""
        cdef Grid grid = self.grid
        cdef int64_t end, start = 0
        while start < grid.height and grid.row(start).group_name != TAG_THEAD:
            start += 1
        end = start
        while end < grid.height and grid.row(end).group_name == TAG_THEAD:
            end += 1
        if is_head(grid, start, end):
            return range(start, end)
        start = 0
        while start < grid.height and not grid.row(start).width:
            start += 1
        end = start
        while end < grid.height and is_header_row(grid, end):
            # A heading across the table, below the columns' names, starts a section of the body.
            if end > start and is_one_cell(grid, end) and not is_one_cell(grid, end - 1):
                break
            end += 1
        return range(end if start < end < grid.height else start + 1)


cdef inline int part_for(const Element* element) noexcept nogil:
    if element.name in (TAG_TD, TAG_TH):
        return CELL
    if element.name in (TAG_THEAD, TAG_TBODY, TAG_TFOOT):
        return GROUP
    return ROW if element.name == TAG_TR else OTHER


cdef int end_cell(Table table) except -1 nogil:
    if table.in_cell:
        table.in_cell = False
        table.unread = 0
        table.cell.finish()
        table.grid.text.append(table.cell.out.since(0))
        table.cell.out.size = 0
    return 0


cdef bint is_head(Grid grid, int64_t start, int64_t end) noexcept nogil:
    """Whether a <thead> names the columns. It may have no cell, or have been left open."""
    cdef int64_t y
    cdef bint has_cells = False, has_data = False
    for y in range(start, end):
        if grid.row(y).width:
            has_cells = True
            has_data |= not is_header_row(grid, y)
    return has_cells and not (has_data and end - start == grid.height)


cdef inline bint is_one_cell(Grid grid, int64_t y) noexcept nogil:
    """Whether one cell spans all of a row that is not empty."""
    return grid.cell_at(0, y) == grid.cell_at(grid.width - 1, y)


cdef bint is_header_row(Grid grid, int64_t y) noexcept nogil:
    """Whether it has only <th>, apart from an empty corner before them."""
    cdef int64_t x
    cdef int32_t index
    cdef bint has_header = False
    for x in range(grid.row(y).width):
        index = grid.cell_at(x, y)
        if index == NO_CELL:
            continue
        if grid.cell(index).is_header:
            has_header = True
        elif has_header or length_of(grid.text_of(index)):
            return False
    return has_header
