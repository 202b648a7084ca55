"""tinycss2's tokens, and a cursor for reading them."""

import re
from collections.abc import Iterable
from typing import Any, NoReturn

from cssselect import SelectorSyntaxError
from tinycss2 import parse_component_value_list, serialize
from tinycss2.ast import LiteralToken

#: A tinycss2 node. Brackets and functions are single tokens that hold their content.
Token = Any

_END = LiteralToken(0, 0, "the end")
# tinycss2 reads the selector u+a as a Unicode range. An empty comment keeps its parts apart.
_RANGE_START = re.compile(
    r"""("(?:\\.|[^"\\])*"?|'(?:\\.|[^'\\])*'?|/\*.*?(?:\*/|\Z)|\\.)|(?<=[uU])(?=\+)""", re.DOTALL
)
_SURROGATE = re.compile("[\ud800-\udfff]")


def tokenize(css: str) -> list[Token]:
    if "u+" in css or "U+" in css:
        css = _RANGE_START.sub(lambda found: found[1] or "/**/", css)
    try:
        tokens: list[Token] = parse_component_value_list(css, skip_comments=True)
    except ValueError:  # from int()
        raise SelectorSyntaxError("A number has too many digits") from None
    return tokens


def text_of(token: Token) -> str:
    """A name or a string. CSS reads a surrogate as U+FFFD, where tinycss2 keeps it."""
    text: str = token.name if token.type == "function" else token.value
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def split_at_commas(tokens: Iterable[Token]) -> list[list[Token]]:
    parts: list[list[Token]] = [[]]
    for token in tokens:
        if token.type == "literal" and token.value == ",":
            parts.append([])
        else:
            parts[-1].append(token)
    return parts


class Cursor:
    """Reads the tokens of one selector, or those between one pair of brackets."""

    def __init__(self, tokens: list[Token]) -> None:
        # The end of the text closes a string, as it does a bracket.
        if tokens and tokens[-1].type == "error" and tokens[-1].kind == "eof-in-string":
            tokens = tokens[:-1]
        self._unread = [_END, _END, *reversed(tokens)]

    @property
    def at_end(self) -> bool:
        return self._unread[-1] is _END

    def peek(self, ahead: int = 0) -> Token:
        return self._unread[-1 - ahead]

    def take(self, *types: str) -> Token | None:
        """Reads the next token if it has one of these types."""
        return self._unread.pop() if self._unread[-1].type in types else None

    def take_symbol(self, *symbols: str) -> str:
        """Reads the next token if it is one of these symbols. Otherwise the result is empty."""
        token = self._unread[-1]
        if token.type == "literal" and token.value in symbols:
            return str(self._unread.pop().value)
        return ""

    def skip_space(self) -> bool:
        found = False
        while self.take("whitespace"):
            found = True
        return found

    def expect(self, description: str, *types: str) -> Token:
        return self.take(*types) or self.refuse(description)

    def expect_end(self, description: str) -> None:
        self.skip_space()
        if not self.at_end:
            self.refuse(description)

    def refuse(self, expected: str) -> NoReturn:
        token = self.peek()
        if token is _END:
            raise SelectorSyntaxError(f"Expected {expected}, got nothing")
        found = token.message if token.type == "error" else f"{serialize([token]):.40}"
        raise SelectorSyntaxError(f"Expected {expected}, got {found!r}")
