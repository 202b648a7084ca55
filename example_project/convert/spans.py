"""The text of a block, as spans that each have one style."""

from typing import NamedTuple


class Style(NamedTuple):
    link: str = ""
    strong: bool = False
    emphasis: bool = False
    code: bool = False


class Span(NamedTuple):
    """Its text has single spaces between words, and none at the ends."""

    text: str
    style: Style
    after_space: bool
    #: The address of an image, whose description is the text.
    image: str = ""
    #: Whether it is code, and what comes before it is not.
    starts_code: bool = False


class Line:
    """Collects spans, and collapses whitespace as a browser does."""

    def __init__(self) -> None:
        self.spans: list[Span] = []
        self.size = 0
        self.ends_in_space = False
        self._in_code = False

    def add_text(self, text: str, style: Style) -> None:
        if words := " ".join(text.split()):
            after_space = self.ends_in_space or text[0].isspace()
            self._add(Span(words, style, after_space, starts_code=style.code and not self._in_code))
        if text:
            self.ends_in_space = text[-1].isspace()
            self._in_code = style.code

    def add_image(self, address: str, description: str, style: Style) -> None:
        self._add(Span(" ".join(description.split()), style, self.ends_in_space, address))
        self.ends_in_space = False

    def _add(self, span: Span) -> None:
        self.spans.append(span)
        self.size += len(span.text) + len(span.image)
