"""A table as rows of its cells' inner text."""

cimport cython
from libc.stdint cimport int32_t

from streamhtml._base.spans cimport Span, length_of, to_lower
from streamhtml._content.characters cimport character_at, width_at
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

    cdef list rows(self, int64_t slot_bytes):
        """Each slot counts toward the result's limit with its text and `slot_bytes`."""
        cdef Grid grid = self.grid
        cdef int64_t x, y, size = 0
        cdef int32_t index
        cdef list row, rows = []
        if not grid.form(self.meter.max_result // slot_bytes, self.meter):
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

    cdef list shapes(self):
        """For each of rows(), its shape as records.py defines it, and whether a <thead> has it."""
        cdef Grid grid = self.grid
        cdef int64_t x, y
        cdef int32_t index
        cdef bytearray shape, letters = bytearray(grid.cell_count())
        cdef list shapes = []
        for index in range(grid.cell_count()):
            letters[index] = c'H' if grid.cell(index).is_header else c'D'
            if is_blank(grid.text_of(index)):
                letters[index] = to_lower(letters[index])
        for y in range(grid.height):
            shape = bytearray(grid.row(y).width if grid.row(y).has_own_cells else 0)
            for x in range(len(shape)):
                index = grid.cell_at(x, y)
                if index == NO_CELL:
                    shape[x] = c'.'
                else:
                    shape[x] = c'-' if x and grid.cell_at(x - 1, y) == index else letters[index]
            shapes.append((shape.decode().rstrip("."), grid.row(y).group_name == TAG_THEAD))
            self.meter.spend(1 + (len(shape) >> 2))
        return shapes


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


cdef bint is_blank(Span text) noexcept:
    cdef Py_UCS4 character
    while text.start < text.end:
        character = character_at(text.start)
        if not (character.isspace() or character in "\u200b\ufeff"):
            return False
        text.start += width_at(text.start)
    return True
