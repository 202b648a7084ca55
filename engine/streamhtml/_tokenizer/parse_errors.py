"""The standard's tokenizer errors, found by looking again at the source of a finished token.

https://html.spec.whatwg.org/multipage/parsing.html#parse-errors

Each function yields (index, name) in order. The index is that of the character at which the
standard's state machine notices the error, or the source's length at the end of input.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from heapq import merge
from html.entities import html5

Errors = Iterator[tuple[int, str]]


@dataclass(frozen=True, slots=True)
class ParseError:
    """A place where a page breaks the HTML standard's syntax. It is a record, not an exception.

    `name` is the standard's code for the error, such as `"duplicate-attribute"`. `offset`, `line`
    and `column` are as in `Position`.
    """

    name: str
    offset: int
    line: int
    column: int


_BAD_CHARACTER = re.compile(
    rb"([\x01-\x08\x0b\x0e-\x1f\x7f]|\xc2[\x80-\x9f])"
    rb"|(\xed[\xa0-\xbf][\x80-\xbf])"
    rb"|(\xef\xb7[\x90-\xaf]|(?:\xef|[\xf0-\xf4][\x8f\x9f\xaf\xbf])\xbf[\xbe\xbf])"
)
_BAD_CHARACTER_KINDS = ("control-character", "surrogate", "noncharacter")
_REFERENCE = re.compile(rb"&(?:#([xX][0-9a-fA-F]*|[0-9]*)|([0-9a-zA-Z]+))(;?)")
_LONGEST_NAME = 31
_LONGEST_NAME_WITHOUT_SEMICOLON = 6

_SPACE = b"\t\n\f\r "
_SPACES = re.compile(b"[%b]*" % _SPACE)
_TAG_NAME = re.compile(b"</?[^%b/>]*" % _SPACE)
_ATTRIBUTE = re.compile(
    rb"""(?P<name>[^%b/>][^%b/>=]*)
    (?: [%b]*=[%b]* (?: "(?P<double>[^"]*)"? | '(?P<single>[^']*)'? | (?P<bare>[^%b>]*) ) )?"""
    % ((_SPACE,) * 5),
    re.VERBOSE,
)
_DOCTYPE_NAME = re.compile(b"[^%b>]*[%b]*" % (_SPACE, _SPACE))


def in_token(source: bytes, particular: Errors, *, allows_nuls: bool = False) -> Errors:
    """The errors that any token can have, merged with those `particular` to its kind."""
    characters = (
        (match.start(), f"{_BAD_CHARACTER_KINDS[(match.lastindex or 1) - 1]}-in-input-stream")
        for match in _BAD_CHARACTER.finditer(source)
    )
    nuls = _each(rb"\0", "unexpected-null-character", b"" if allows_nuls else source)
    return merge(characters, particular, nuls, key=_order)


def _order(error: tuple[int, str]) -> tuple[int, bool]:
    """The sort key: at the same index, a character reference's errors come first.

    The next character may arrive in a later chunk, and the order must not depend on that.
    """
    return error[0], "character-reference" not in error[1]


def _each(pattern: bytes, name: str, source: bytes, start: int = 0) -> Errors:
    return ((start + match.start(), name) for match in re.finditer(pattern, source))


def _after_spaces(source: bytes, index: int) -> int:
    return _end_of(_SPACES, source, index)


def _end_of(pattern: re.Pattern[bytes], source: bytes, index: int) -> int:
    match = pattern.match(source, index)
    return match.end() if match else index


def in_text(text: bytes, before: bytes, *, is_data: bool) -> Errors:
    """The errors in a fragment of data or RCDATA. `before` is open_name() of the previous one.

    The error for a "<" or "</" that ends the text depends on what follows, and is left out.
    """
    references = (error for error in _in_references(before + text, -len(before)) if error[0] >= 0)
    angles = _each(rb"<(?=[^/])", "invalid-first-character-of-tag-name", text, 1)
    return merge(references, angles, key=_order) if is_data else references


def open_name(text: bytes) -> bytes:
    """The start of an overlong "&name" that ends the text, or b"".

    The tokenizer does not hold back a name too long to be a reference, so a chunk can end in one.
    """
    _, ampersand, name = text.rpartition(b"&")
    is_open = ampersand and len(name) > _LONGEST_NAME and name.isalnum()
    return ampersand + name[: _LONGEST_NAME + 1] if is_open else b""


def _in_references(text: bytes, start: int, *, in_attribute: bool = False) -> Errors:
    for match in _REFERENCE.finditer(text):
        errors = _in_named(match, in_attribute) if match[2] else _in_numeric(match)
        yield from ((start + index, name) for index, name in errors)


def _in_named(match: re.Match[bytes], in_attribute: bool) -> Errors:
    name = match[2].decode()
    if match[3] and f"{name};" in html5:
        return
    for length in range(min(len(name), _LONGEST_NAME_WITHOUT_SEMICOLON), 0, -1):
        if name[:length] in html5:
            end = match.start(2) + length
            if not (in_attribute and (length < len(name) or match.string.startswith(b"=", end))):
                yield end, "missing-semicolon-after-character-reference"
            return
    if match[3]:
        yield match.start(3), "unknown-named-character-reference"


def _in_numeric(match: re.Match[bytes]) -> Errors:
    digits = match[1].lstrip(b"xX")
    if not digits:
        yield match.end(1), "absence-of-digits-in-numeric-character-reference"
        return
    if not match[3]:
        yield match.end(), "missing-semicolon-after-character-reference"
    # Eight digits are out of range in either base.
    code = int(digits.lstrip(b"0")[:8] or b"0", 10 if digits == match[1] else 16)
    if code == 0:
        yield match.end(), "null-character-reference"
    elif code > 0x10FFFF:
        yield match.end(), "character-reference-outside-unicode-range"
    elif 0xD800 <= code <= 0xDFFF:
        yield match.end(), "surrogate-character-reference"
    elif 0xFDD0 <= code <= 0xFDEF or code & 0xFFFE == 0xFFFE:
        yield match.end(), "noncharacter-character-reference"
    elif (code < 0x20 and code not in b"\t\n\f") or 0x7F <= code <= 0x9F:
        yield match.end(), "control-character-reference"


def in_tag(source: bytes) -> Errors:
    names: set[bytes] = set()
    self_closing = False
    index = _end_of(_TAG_NAME, source, 0)
    while (index := _after_spaces(source, index)) < len(source) and source[index] != ord(">"):
        if attribute := _ATTRIBUTE.match(source, index):
            yield from _in_attribute(attribute, names)
            index = attribute.end()
            continue
        index += 1
        self_closing = source.startswith(b">", index)
        if not self_closing and index < len(source):
            yield index, "unexpected-solidus-in-tag"
    if index == len(source):
        yield index, "eof-in-tag"
    elif source.startswith(b"</"):
        if names:
            yield index, "end-tag-with-attributes"
        if self_closing:
            yield index, "end-tag-with-trailing-solidus"


def _in_attribute(match: re.Match[bytes], names: set[bytes]) -> Errors:
    name = match["name"]
    if name.startswith(b"="):
        yield match.start(), "unexpected-equals-sign-before-attribute-name"
    yield from _each(b"[\"'<]", "unexpected-character-in-attribute-name", name, match.start())
    name = name.lower().replace(b"\0", "\ufffd".encode())
    if name in names:
        yield match.end("name"), "duplicate-attribute"
    names.add(name)

    if match.lastgroup in ("name", None):
        return
    value, start = match[match.lastgroup], match.start(match.lastgroup)
    following = match.string[match.end() : match.end() + 1]
    references = _in_references(value, start, in_attribute=True)
    if match.lastgroup != "bare":
        yield from references
        if following not in _SPACE and following not in b"/>":
            yield match.end(), "missing-whitespace-between-attributes"
    elif value:
        odd = _each(b"[\"'<=`]", "unexpected-character-in-unquoted-attribute-value", value, start)
        yield from merge(references, odd, key=_order)
    elif following:
        yield start, "missing-attribute-value"


def in_comment(source: bytes, *, cut_short: bool) -> Errors:
    if source.startswith(b"<?"):
        yield 1, "unexpected-question-mark-instead-of-tag-name"
    elif source.startswith(b"</"):
        yield 2, "invalid-first-character-of-tag-name"
    elif source.startswith(b"<![CDATA["):
        yield 8, "cdata-in-html-content"
    elif not source.startswith(b"<!--"):
        yield 2, "incorrectly-opened-comment"
    elif source in (b"<!-->", b"<!--->"):
        yield len(source) - 1, "abrupt-closing-of-empty-comment"
    else:
        yield from _each(b"<!--(?=[^>])", "nested-comment", source[4:], 8)
        if cut_short:
            yield len(source), "eof-in-comment"
        elif source.endswith(b"!>"):
            yield len(source) - 1, "incorrectly-closed-comment"


def in_doctype(source: bytes) -> Errors:
    end = len(source.removesuffix(b">"))
    start = len("<!doctype")
    index = _after_spaces(source, start)
    if index == start < end:
        yield index, "missing-whitespace-before-doctype-name"
    elif index == end < len(source):
        yield index, "missing-doctype-name"
    index = _end_of(_DOCTYPE_NAME, source, index)
    keyword = source[index : index + 6].lower()
    if keyword in (b"public", b"system"):
        yield from _in_identifiers(source, index + 6, end, keyword.decode())
    elif index < end:
        yield index, "invalid-character-sequence-after-doctype-name"
    elif index == len(source):
        yield index, "eof-in-doctype"


def _in_identifiers(source: bytes, index: int, end: int, keyword: str) -> Errors:
    """What follows the keyword. `end` is the index of ">", or the length if there is none."""
    for kind in ("public", "system") if keyword == "public" else ("system",):
        start = _after_spaces(source, index)
        if start == end:
            if end < len(source) and kind == keyword:
                yield end, f"missing-doctype-{kind}-identifier"
            break
        if source[start] not in b"\"'":
            yield start, f"missing-quote-before-doctype-{kind}-identifier"
            return
        if start == index and kind == keyword:
            yield start, f"missing-whitespace-after-doctype-{kind}-keyword"
        elif start == index:
            yield start, "missing-whitespace-between-doctype-public-and-system-identifiers"
        index = source.find(source[start], start + 1) + 1
        if index == 0:
            if end < len(source):
                yield end, f"abrupt-doctype-{kind}-identifier"
            break
    else:
        index = _after_spaces(source, index)
        if index < end:
            yield index, "unexpected-character-after-doctype-system-identifier"
            return
    if end == len(source):
        yield end, "eof-in-doctype"
