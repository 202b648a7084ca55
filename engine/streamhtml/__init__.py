"""An HTML engine: one WHATWG tokenizer under a time budget and size limits."""

from streamhtml.errors import (
    BudgetExceeded,
    InputTooLarge,
    LimitExceeded,
    StreamHtmlError,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
)
from streamhtml.limits import Limits
from streamhtml.tokenizer.parse_errors import ParseError
from streamhtml.tokenizer.positions import Position
from streamhtml.tokenizer.tokens import (
    Comment,
    Doctype,
    EndTag,
    ProcessingInstruction,
    StartTag,
    Text,
    TextMode,
)
from streamhtml.tokenizing import Tokenizer, tokenize

__all__ = [
    "BudgetExceeded",
    "Comment",
    "Doctype",
    "EndTag",
    "InputTooLarge",
    "LimitExceeded",
    "Limits",
    "ParseError",
    "Position",
    "ProcessingInstruction",
    "StartTag",
    "StreamHtmlError",
    "Text",
    "TextMode",
    "TokenTooLarge",
    "Tokenizer",
    "TooDeep",
    "TooManyNodes",
    "tokenize",
]
