"""What a doctype says: https://html.spec.whatwg.org/multipage/parsing.html#doctype-state"""

import re
import string
from dataclasses import replace

from streamhtml._tokenizer.tokens import Doctype

_SPACE = "\t\n\f "
_NAME = re.compile(f"[{_SPACE}]*([^{_SPACE}]*)[{_SPACE}]*")
_KEYWORD = re.compile("public|system", re.ASCII | re.IGNORECASE)
_LOWER_CASE = str.maketrans(string.ascii_uppercase, string.ascii_lowercase)


def read_xml_doctype(text: str) -> Doctype:
    """The name keeps its case, and ends where an internal subset starts."""
    name = _NAME.findall(text)[0].partition("[")[0]
    return replace(read_doctype(text, cut_short=False), name=name or None, force_quirks=False)


def read_doctype(text: str, *, cut_short: bool) -> Doctype:
    """Read the decoded text between "<!DOCTYPE" and ">" or, if `cut_short`, the input's end."""
    start = _NAME.match(text)
    assert start is not None
    name = start[1].translate(_LOWER_CASE) or None
    rest = text[start.end() :]
    keyword = _KEYWORD.match(rest)
    if keyword is None:
        return Doctype(name, None, None, force_quirks=cut_short or not name or bool(rest))

    public_id = None
    rest = rest[keyword.end() :]
    if keyword[0].lower() == "public":
        public_id, closed, rest = _identifier(rest)
        if not closed or not rest:
            return Doctype(name, public_id, None, force_quirks=cut_short or not closed)
    system_id, closed, rest = _identifier(rest)
    # Whatever follows the system identifier is a bogus doctype, which forces nothing.
    return Doctype(name, public_id, system_id, force_quirks=not closed or (cut_short and not rest))


def _identifier(text: str) -> tuple[str | None, bool, str]:
    """A quoted identifier, whether its quote is closed, and what follows it."""
    text = text.lstrip(_SPACE)
    if not text.startswith(("'", '"')):
        return None, False, text
    identifier, quote, rest = text[1:].partition(text[0])
    return identifier, bool(quote), rest.lstrip(_SPACE)
