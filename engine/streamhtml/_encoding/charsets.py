"""Asks w3lib which encoding a label stands for.

w3lib 2.6 follows the Encoding Standard. Earlier releases use Python's codecs.
"""

from functools import lru_cache

import w3lib.encoding
from w3lib.encoding import resolve_encoding, to_unicode

USES_PYTHON_CODECS = not hasattr(w3lib.encoding, "html_encoding")

#: Includes the sequences that would switch a stateful encoding away from ASCII.
_ASCII_SAMPLE = "<a b='c'>\x1b$B\x1b$)C\x0e~{+AOk-</a>"


@lru_cache
def look_up_encoding(label: str) -> str | None:
    """w3lib's name for an encoding, or None if it knows no such label."""
    encoding = resolve_encoding(label)
    return f"{encoding}-be" if encoding in ("utf-16", "utf-32") else encoding


def check_encoding(label: str | None) -> str | None:
    """As look_up_encoding(), for a caller's argument: it raises if the label is unknown."""
    if label is None:
        return None
    if not isinstance(label, str):
        raise TypeError(f"encoding must be a str or None, not {label!r}")
    encoding = look_up_encoding(label)
    if encoding is None:
        raise LookupError(
            f"unknown encoding {label!r}: use one that browsers read, or decode the page yourself"
        )
    return encoding


@lru_cache
def is_ascii_compatible(encoding: str) -> bool:
    return to_unicode(_ASCII_SAMPLE.encode(), encoding) == _ASCII_SAMPLE
