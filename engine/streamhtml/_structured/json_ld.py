"""JSON-LD, as sites write it."""

import re
from typing import Any

from streamhtml._structured.json_shape import measure
from streamhtml._structured.markup import Markup

#: The json module recurses, and so does whatever copies or exports the result.
MAX_DEPTH = 200
#: Characters. Reading comments and trailing commas is slow, and the budget cannot interrupt it.
MAX_LENIENT_LENGTH = 1_000_000

_MEDIA_TYPE = "application/ld+json"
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


def read_json_ld(markup: Markup, problems: list[str]) -> list[Any]:
    """Adds a line to `problems` for each block that has to be left out."""
    items: list[Any] = []
    if not (scripts := markup.scripts()):
        return items
    blocks = (script for script in scripts if _is_json_ld(markup, script))
    for number, script in enumerate(blocks, 1):
        try:
            values = _parse(markup, markup.text(script))
        except (ValueError, RecursionError) as error:
            problems.append(f"block {number}: {error}")
        else:
            for value in values:
                if isinstance(value, list | dict):
                    items += filter(None, value if isinstance(value, list) else [value])
        markup.check_budget()
    return items


def _is_json_ld(markup: Markup, script: int) -> bool:
    media_type = markup.attribute(script, b"type")
    return bool(media_type and media_type.partition(";")[0].strip().lower() == _MEDIA_TYPE)


def _parse(markup: Markup, text: str) -> list[Any]:
    import json

    markup.charge_text(text)
    markup.check_budget()
    may_be_lenient = len(text) <= MAX_LENIENT_LENGTH
    if may_be_lenient:
        text = _unwrapped(text)
    if not text:
        return []
    depth, values, is_whole = measure(text)
    if depth > MAX_DEPTH:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    markup.charge(0, values)
    try:
        return [json.loads(text, strict=False)]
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
    import json

    decoder = json.JSONDecoder(strict=False)
    values: list[Any] = []
    position = 0
    while position < len(text):
        value, end = decoder.raw_decode(text, position)
        if not isinstance(value, list | dict):
            raise json.JSONDecodeError("Expecting an object or a list", text, position)
        values.append(value)
        gap = _BETWEEN_VALUES.match(text, end)
        position = gap.end() if gap else end
    return values


def _unwrapped(text: str) -> str:
    text = _OPENING.sub("", text, count=1).rstrip()
    return text if text.endswith(("}", "]")) else _CLOSING.sub("", text[::-1], count=1)[::-1]
