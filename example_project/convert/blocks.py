"""Gathers text into paragraphs, headings, code blocks and table rows.

A block is written when it ends or when _HELD characters of it have come, whichever is first.
"""

from example_project.convert.layout import Layout
from example_project.convert.plain_text import PlainText
from example_project.convert.spans import Line, Style

_HELD = 16_384
_MAX_COLUMNS = 200


class Blocks:
    def __init__(self, dialect: PlainText) -> None:
        self.layout = Layout(dialect)
        self._dialect = dialect
        self._line = Line()
        self._heading_level = 0
        #: What joins the line to the paragraph that is partly written. None if there is none.
        self._joint: str | None = None
        #: The finished cells of the row being read, or None if there is no such row.
        self._cells: list[Line] | None = None
        self._in_cell = False
        #: The columns of the table that was written last, or 0 if another block was.
        self._columns = 0
        self._table_has_rows = False
        #: Of the code being read.
        self.language = ""
        self._code: list[str] = []
        self._code_size = 0

    def add_text(self, text: str, style: Style) -> None:
        self._line.add_text(text, style)
        if self._line.size > _HELD and self._line.ends_in_space:
            self._give_up_row()
            self._write_line(" ")

    def add_image(self, address: str, description: str, style: Style) -> None:
        self._line.add_image(address, description, style)

    def break_line(self) -> None:
        if self._in_cell or self._heading_level:
            self.add_text(" ", Style())
        elif self._line.spans or self._joint == " ":
            self._write_line("\n")
        else:
            self._joint = None

    def end_paragraph(self) -> None:
        if self._in_cell or self._heading_level:
            self.add_text(" ", Style())
        else:
            self._write_line(None)

    def end_block(self) -> None:
        """Comes before and after what a table cell or a heading cannot hold."""
        self._give_up_row()
        self._write_line(None)
        self._columns = 0

    def set_heading(self, level: int) -> None:
        self.end_block()
        self._heading_level = level

    def add_code(self, text: str) -> None:
        if self._code_size > _HELD and "\n" in text:
            # The fence depends on the code, so a long listing becomes several blocks.
            line_end, _, text = text.partition("\n")
            self._code.append(line_end)
            self.end_code()
        if text:
            self._code.append(text)
            self._code_size += len(text)

    def end_code_line(self) -> None:
        if self._code and not self._code[-1].endswith("\n"):
            self.add_code("\n")

    def end_code(self) -> None:
        text, self._code, self._code_size = "".join(self._code), [], 0
        if text.strip():
            self.layout.start_block(*self._dialect.code(text.strip("\n"), self.language))

    def write_rule(self) -> None:
        self.end_block()
        self.layout.start_block(self._dialect.rule(in_list=self.layout.in_list))

    def start_table(self) -> None:
        self.end_block()
        self._table_has_rows = False

    def start_row(self) -> None:
        self._give_up_row()
        self._write_line(None)
        self._cells = []

    def start_cell(self) -> None:
        self.end_paragraph()
        self._in_cell = self._cells is not None

    def end_cell(self, columns: int) -> None:
        if self._cells is None:
            self.end_paragraph()
            return
        self._cells += [self._line, *(Line() for _ in range(columns - 1))]
        self._line, self._in_cell = Line(), False
        if len(self._cells) > _MAX_COLUMNS:
            self._give_up_row()

    def end_row(self) -> None:
        cells = [cell.spans for cell in self._cells or ()]
        self._cells, self._in_cell = None, False
        if not any(cells):
            return
        if len(cells) <= self._columns:
            self.layout.add_line(self._dialect.row(cells))
        else:
            # Cells past the header's would be dropped, so a wider row starts a table of its own.
            lines = self._dialect.table_start(cells, is_header=not self._table_has_rows)
            self.layout.start_block(*lines)
            self._columns, self._joint = len(cells), None
        self._table_has_rows = True

    def _give_up_row(self) -> None:
        """A row that lays a page out, rather than holding data, is written as paragraphs."""
        cells, self._cells, self._in_cell = self._cells or [], None, False
        for cell in cells:
            if text := self._dialect.inline(cell.spans):
                self.layout.start_block(text)
                self._columns, self._joint = 0, None

    def _write_line(self, next_joint: str | None) -> None:
        spans, self._line = self._line.spans, Line()
        if text := self._dialect.inline(spans):
            self._columns = 0
            if self._heading_level:
                self.layout.start_block(self._dialect.heading(self._heading_level, spans))
            elif self._joint is None:
                self.layout.start_block(text)
            elif self._joint == " ":
                self.layout.extend_line(f" {text}")
            else:
                self.layout.extend_line(self._dialect.line_break)
                self.layout.add_line(text)
        elif self._joint is None:
            return
        self._joint = next_joint
