"""Tokens as Python objects, fully decoded."""

from dataclasses import dataclass
from enum import Enum


class TextMode(str, Enum):
    """The tokenizer state that text is read in, which depends on the element that holds it.

    `DATA` is ordinary text. `RCDATA`, as in `<title>`, has character references but no tags.
    `RAWTEXT`, as in `<style>`, and `SCRIPT_DATA` have neither. `PLAINTEXT` runs from `<plaintext>`
    to the end of the page, and `CDATA_SECTION` is a CDATA section in SVG or MathML.
    """

    DATA = "data"
    RCDATA = "rcdata"
    RAWTEXT = "rawtext"
    SCRIPT_DATA = "script"
    PLAINTEXT = "plaintext"
    CDATA_SECTION = "cdata"

    __str__ = str.__str__


@dataclass(frozen=True, slots=True)
class Doctype:
    """A doctype token. A name or an identifier that is missing is `None`.

    `force_quirks` is true if the doctype is malformed in a way that puts the page in quirks mode.
    """

    name: str | None
    public_id: str | None
    system_id: str | None
    force_quirks: bool


@dataclass(frozen=True, slots=True)
class StartTag:
    """A start tag token. `self_closing` is true if it ends in `/>`.

    The tag's name and the attributes' names are in lower case, and the values are decoded. If an
    attribute is repeated, the first value is kept.
    """

    name: str
    attrs: dict[str, str]
    self_closing: bool


@dataclass(frozen=True, slots=True)
class EndTag:
    """An end tag token, with its name in lower case. `self_closing` is true if it ends in `/>`."""

    name: str
    self_closing: bool


@dataclass(frozen=True, slots=True)
class Text:
    """A text token. `data` has its newlines normalized and any character references decoded."""

    data: str


@dataclass(frozen=True, slots=True)
class Comment:
    """A comment token. `data` is its text, without `<!--` and `-->`."""

    data: str


@dataclass(frozen=True, slots=True)
class ProcessingInstruction:
    """A processing instruction token, written as `<?target data?>`."""

    target: str
    data: str


Token = Doctype | StartTag | EndTag | Text | Comment | ProcessingInstruction
