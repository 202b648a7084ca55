"""How each kind of block is written in CommonMark, with GitHub's tables."""

from collections.abc import Sequence

from example_project.convert.markdown_inline import backticks_for, render
from example_project.convert.plain_text import PlainText
from example_project.convert.spans import Span


class Markdown(PlainText):
    quote = "> "
    line_break = "\\"
    # Two lists in a row stay two only if their markers differ.
    number_ends = ".)"
    bullets = "-+"

    def inline(self, spans: Sequence[Span]) -> str:
        return render(spans)

    def heading(self, level: int, spans: Sequence[Span]) -> str:
        text = render(spans)
        if text.endswith("#") and not text.endswith("\\#"):
            text = text[:-1] + "\\#"
        return f"{'#' * level} {text}"

    def code(self, text: str, language: str) -> list[str]:
        fence = backticks_for(text, at_least=3)
        return [fence + language, *text.split("\n"), fence]

    def rule(self, *, in_list: bool) -> str:
        """A bullet would become part of a rule of dashes."""
        return "___" if in_list else "---"

    def row(self, cells: Sequence[Sequence[Span]]) -> str:
        return "| " + " | ".join(render(cell).replace("|", "\\|") for cell in cells) + " |"

    def table_start(self, cells: Sequence[Sequence[Span]], *, is_header: bool) -> list[str]:
        divider = "|" + " --- |" * len(cells)
        if is_header:
            return [self.row(cells), divider]
        return [self.row([()] * len(cells)), divider, self.row(cells)]
