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

__all__ = [
    "BudgetExceeded",
    "InputTooLarge",
    "LimitExceeded",
    "Limits",
    "StreamHtmlError",
    "TokenTooLarge",
    "TooDeep",
    "TooManyNodes",
]
