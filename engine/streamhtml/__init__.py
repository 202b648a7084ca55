"""An HTML engine: one WHATWG tokenizer under a time budget and size limits."""

from streamhtml import _stored_names
from streamhtml._api.document import Document, Node
from streamhtml._api.parsing import Parser, parse, parse_fragment
from streamhtml._api.tokenizer import Tokenizer, tokenize
from streamhtml._article import Article
from streamhtml._rewriting.handles import Element, SourceComment, TextFragment
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml._tokenizer.positions import Position
from streamhtml._tokenizer.tokens import (
    Comment,
    Doctype,
    EndTag,
    ProcessingInstruction,
    StartTag,
    Text,
    TextMode,
)
from streamhtml.errors import (
    BudgetExceeded,
    ConversionError,
    DocumentClosed,
    IncompleteDocument,
    InputTooLarge,
    LimitExceeded,
    MissingField,
    NotInProfile,
    ResultTooLarge,
    StreamHtmlError,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
)
from streamhtml.extraction.fields import Field, count, every, first, rows
from streamhtml.extraction.query import Query
from streamhtml.limits import Limits
from streamhtml.rewriting import Rewriter, Scanner

__version__ = "0.1.0"

__all__ = [
    "Article",
    "BudgetExceeded",
    "Comment",
    "ConversionError",
    "Doctype",
    "Document",
    "DocumentClosed",
    "Element",
    "EndTag",
    "Field",
    "IncompleteDocument",
    "InputTooLarge",
    "LimitExceeded",
    "Limits",
    "MissingField",
    "Node",
    "NotInProfile",
    "ParseError",
    "Parser",
    "Position",
    "ProcessingInstruction",
    "Query",
    "ResultTooLarge",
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

_stored_names.publish(__name__)
