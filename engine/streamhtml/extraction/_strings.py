"""What XPath returns, as the strings that parsel's get() gives."""

import html
import re
from typing import Any

from streamhtml._xpath.regex import Matched

_SPACES = re.compile("[ \t\r\n]+")
_STRING_CALL = re.compile(r"\s*(?:string|normalize-space)\s*\(")


def normalized(text: str) -> str:
    """As XPath's normalize-space(), which leaves a no-break space alone."""
    return _SPACES.sub(" ", text).strip(" ")


def is_miss(selector: str, results: Any) -> bool:
    """string() and normalize-space() give "" where another XPath would give no result."""
    return not results or (results == [""] and _STRING_CALL.match(selector) is not None)


def as_string(value: Any, *, text: bool) -> str:
    """Converts any XPath result other than a node of the page."""
    if isinstance(value, Matched):
        texts = value.texts if value.position is None else [value.texts[value.position]]
        if text:
            return normalized("".join(texts))
        markup = "".join(f"<match>{html.escape(each, quote=False)}</match>" for each in texts)
        return f"<matches>{markup}</matches>" if value.position is None else markup
    string = str(int(value) if isinstance(value, bool) else value)
    return normalized(string) if text else string
