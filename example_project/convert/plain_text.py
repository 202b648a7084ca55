"""How each kind of block is written as plain text. Markdown overrides these."""

from collections.abc import Sequence

from example_project.convert.spans import Span


class PlainText:
    quote = "    "
    line_break = ""
    #: What may follow a list item's number, and what may stand for a bullet.
    number_ends: Sequence[str] = "."
    bullets: Sequence[str] = "-"

    def inline(self, spans: Sequence[Span]) -> str:
        return " ".join("".join(" " * span.after_space + span.text for span in spans).split())

    def heading(self, level: int, spans: Sequence[Span]) -> str:
        return self.inline(spans)

    def code(self, text: str, language: str) -> list[str]:
        return text.split("\n")

    def rule(self, *, in_list: bool) -> str:
        return "* * *"

    def row(self, cells: Sequence[Sequence[Span]]) -> str:
        return "\t".join(map(self.inline, cells))

    def table_start(self, cells: Sequence[Sequence[Span]], *, is_header: bool) -> list[str]:
        return [self.row(cells)]
