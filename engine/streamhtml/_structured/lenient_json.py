"""The JSON in a <script>, as sites write it."""

import html
import json
import re
from typing import Any

from streamhtml._structured.json_shape import measure
from streamhtml._structured.markup import Markup

#: The json module recurses, and so does whatever copies or exports the result.
MAX_DEPTH = 200
#: Characters. Reading comments and trailing commas is slow, and the budget cannot interrupt it.
MAX_LENIENT_LENGTH = 1_000_000

#: What hides a script from old browsers and from XML parsers. A whole comment may come first.
_OPENING = re.compile(
    r"(?:\s*<!--.*?-->(?=\s*[{\[]))?(?:[\s\ufeff]+|(?://\s*)?(?:<!--|-->|<!\[CDATA\[)|//>)*",
    re.DOTALL,
)
#: Is matched against the reversed text, as a search for the end would take quadratic time.
_CLOSING = re.compile(r"(?:[\s;]+|>--|>\]\]|!<|//)*")
#: What may follow a value. _CLOSING has already taken the end of a final HTML comment.
_BETWEEN_VALUES = re.compile(r"[\s,;\u200b\ufeff]*(?:<!--(?!.*-->).*)?", re.DOTALL)
#: JavaScript allows a backslash before an apostrophe, and JSON does not.
_ESCAPED_APOSTROPHE = re.compile(r"(\\\\)|\\(')")
_REFERENCE = re.compile(r"&#?\w{1,32};")
#: Where a quotation mark or a bracket was escaped for HTML, once or twice.
_ESCAPED_SYNTAX = re.compile(
    r"&(?:amp;)?(?:quot|#0*(?:34|91|123)|#x0*(?:22|5b|7b));", re.IGNORECASE
)
_DECODER = json.JSONDecoder(strict=False)


class TooDeeplyNested(ValueError):
    pass


def parse_values(markup: Markup, text: str) -> list[Any]:
    """There is usually one. It raises ValueError if the text cannot be read."""
    markup.charge_text(text)
    for _ in range(2):
        try:
            return _parse(markup, text)
        except ValueError:
            if not _ESCAPED_SYNTAX.search(text):
                raise
        text = _REFERENCE.sub(lambda reference: html.unescape(reference[0]), text)
    return _parse(markup, text)


def check_depth(depth: int) -> None:
    if depth > MAX_DEPTH:
        raise TooDeeplyNested(f"it is nested more than {MAX_DEPTH} deep")


def _parse(markup: Markup, text: str) -> list[Any]:
    markup.check_budget()
    may_be_lenient = len(text) <= MAX_LENIENT_LENGTH
    if may_be_lenient:
        text = _unwrapped(text)
    if not text:
        return []
    depth, values, is_whole = measure(text)
    check_depth(depth)
    markup.charge(0, values)
    try:
        return [_DECODER.decode(text)]
    except json.JSONDecodeError:
        # jsonc takes quadratic time to refuse a string or a comment that does not end.
        if not (may_be_lenient and is_whole):
            raise
    import jsonc

    try:
        return [jsonc.loads(_ESCAPED_APOSTROPHE.sub(r"\1\2", text), strict=False)]
    except json.JSONDecodeError as error:
        without_comments = error.doc
    return _parse_series(without_comments.strip())


def _parse_series(text: str) -> list[Any]:
    """Objects and lists that follow one another, as when a template writes them in a loop."""
    values: list[Any] = []
    position = 0
    while position < len(text):
        value, end = _DECODER.raw_decode(text, position)
        if not isinstance(value, list | dict):
            raise json.JSONDecodeError("Expecting an object or a list", text, position)
        values.append(value)
        gap = _BETWEEN_VALUES.match(text, end)
        position = gap.end() if gap else end
    return values


def _unwrapped(text: str) -> str:
    text = _OPENING.sub("", text, count=1).rstrip()
    return text if text.endswith(("}", "]")) else _CLOSING.sub("", text[::-1], count=1)[::-1]
