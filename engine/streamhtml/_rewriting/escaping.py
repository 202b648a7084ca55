"""Writes inserted text so that it stays text, whatever stands before and after it."""

import re
from functools import cache

from w3lib.encoding import to_unicode

#: How much of the output so far the functions here look at.
TAIL = 40

_NOT_ASCII = re.compile("[^\0-\x7f]")


def escape_text(text: str) -> str:
    """Escapes text for a place where character references are decoded."""
    text = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace("\r", "&#13;").replace("\0", "&#xFFFD;")


def escape_attribute(value: str) -> str:
    """Escapes a value for use between double quotes."""
    return escape_text(value).replace('"', "&quot;")


@cache
def raw_text_markup(element: str, in_comment: bool, in_doubt: bool) -> re.Pattern[str]:
    """A pattern for the markup that would end a raw text element, or change where it ends.

    `in_comment` says that the script so far has a "<!--". With `in_doubt`, a browser may not read
    the element as raw text, so the pattern matches the start of any tag.
    """
    # An enclosing <noscript> is itself raw text if the browser runs scripts, so its end tag counts.
    pattern = f"</(?:{element}|noscript)[\t\n\f\r />]"
    if element == "script":
        pattern += "|<!--|<script[\t\n\f\r />]|-->" if in_comment else "|<!--"
    return re.compile(f"{pattern}|<[a-z/!?]" if in_doubt else pattern, re.ASCII | re.IGNORECASE)


def escape_raw_text(text: str, markup: re.Pattern[str]) -> str:
    """Escapes markup with a backslash, as in a JavaScript string: raw text has no references."""
    return markup.sub(_escape_second_character, text)


def _escape_second_character(match: re.Match[str]) -> str:
    first, second, rest = match[0][0], match[0][1], match[0][2:]
    return first + ("\\/" if second == "/" else f"\\u{ord(second):04x}") + rest


def joins_into_markup(tail: bytes, piece: bytes, markup: re.Pattern[str]) -> bool:
    """Whether two pieces of raw text, each harmless, would spell markup together."""
    joined = (tail + piece[:TAIL]).decode("latin-1")
    return any(match.start() < len(tail) < match.end() for match in markup.finditer(joined))


def encode(text: str, encoding: str, *, raw: bool) -> bytes:
    """A character that `encoding` lacks becomes a reference, except in `raw` text."""

    def checked(match: re.Match[str]) -> str:
        # Python's encoders write some characters as bytes that a browser reads as others.
        if to_unicode(match[0].encode(encoding, "ignore"), encoding) == match[0]:
            return match[0]
        if raw:
            raise ValueError(
                f"cannot insert {match[0]!r}: the page's encoding, {encoding}, lacks it, and no "
                "character references are read in a <script>, a <style> or an attribute's name"
            )
        return f"&#{ord(match[0])};"

    if encoding != "utf-8":
        text = _NOT_ASCII.sub(checked, text)
    return text.encode(encoding, "strict" if raw else "xmlcharrefreplace")
