"""Tokens as Python objects, fully decoded."""

from dataclasses import dataclass
from enum import Enum


class TextMode(str, Enum):
    """How text is read, which depends on the element that holds it."""

    DATA = "data"
    RCDATA = "rcdata"
    RAWTEXT = "rawtext"
    SCRIPT_DATA = "script"
    PLAINTEXT = "plaintext"
    CDATA_SECTION = "cdata"

    __str__ = str.__str__


@dataclass(frozen=True, slots=True)
class Doctype:
    name: str | None
    public_id: str | None
    system_id: str | None
    force_quirks: bool


@dataclass(frozen=True, slots=True)
class StartTag:
    name: str
    attrs: dict[str, str]
    self_closing: bool


@dataclass(frozen=True, slots=True)
class EndTag:
    name: str
    self_closing: bool


@dataclass(frozen=True, slots=True)
class Text:
    data: str


@dataclass(frozen=True, slots=True)
class Comment:
    data: str


@dataclass(frozen=True, slots=True)
class ProcessingInstruction:
    target: str
    data: str


Token = Doctype | StartTag | EndTag | Text | Comment | ProcessingInstruction
