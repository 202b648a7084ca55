"""What parsel answers, and where lxml is known to be wrong: see docs/trees.md."""

import re

import parsel
from w3lib.encoding import read_bom

_LONG_NAME = re.compile(r"[^ \t\n\f\r/>]{100}|[^ \t\n\f\r/>]{25}(?<![\0-\x7f]{25})")


def stock_selector(page: bytes) -> parsel.Selector | None:
    """For a page in UTF-8, or None if it is marked as something else or lxml may cut a name."""
    marked, mark = read_bom(page)
    text = page[len(mark or b"") :].decode("utf-8", "replace")
    if marked not in (None, "utf-8") or _LONG_NAME.search(text.replace("\0", "")):
        return None
    return parsel.Selector(text=text, type="html")
