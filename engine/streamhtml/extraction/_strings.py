"""What XPath returns, as the strings that parsel's get() gives."""

import html
import re
from typing import Any

from streamhtml._xpath.regex import Matched

_SPACES = re.compile("[ \t\r\n]+")


def normalized(text: str) -> str:
    """As XPath's normalize-space(), which leaves a no-break space alone."""
    return _SPACES.sub(" ", text).strip(" ")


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
