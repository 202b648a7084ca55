"""An HTML engine: one WHATWG tokenizer under a time budget and size limits."""

from streamhtml.document import Document, Node
from streamhtml.errors import (
    BudgetExceeded,
    ConversionError,
    DocumentClosed,
    InputTooLarge,
    LimitExceeded,
    NotInProfile,
    StreamHtmlError,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
)
from streamhtml.extraction.fields import count, every, first, rows
from streamhtml.extraction.query import Query
from streamhtml.handlers.handles import Element, SourceComment, TextFragment
from streamhtml.limits import Limits
from streamhtml.parsing import Parser, parse, parse_fragment
from streamhtml.rewriting import Rewriter, Scanner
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
    "ConversionError",
    "Doctype",
    "Document",
    "DocumentClosed",
    "Element",
    "EndTag",
    "InputTooLarge",
    "LimitExceeded",
    "Limits",
    "Node",
    "NotInProfile",
    "ParseError",
    "Parser",
    "Position",
    "ProcessingInstruction",
    "Query",
    "Rewriter",
    "Scanner",
    "SourceComment",
    "StartTag",
    "StreamHtmlError",
    "Text",
    "TextFragment",
    "TextMode",
    "TokenTooLarge",
    "Tokenizer",
    "TooDeep",
    "TooManyNodes",
    "count",
    "every",
    "first",
    "parse",
    "parse_fragment",
    "rows",
    "tokenize",
]
