"""What parsel answers, and where lxml is known to be wrong: see docs/trees.md."""

import re

import parsel
from w3lib.encoding import read_bom

_LONG_NAME = re.compile(r"[^ \t\n\f\r/>]{100}|[^ \t\n\f\r/>]{25}(?<![\0-\x7f]{25})")


def stock_selector(page: bytes) -> parsel.Selector | None:
    """parsel's selector for a page in UTF-8.

    None if the page has another encoding's byte order mark, or a name that lxml may truncate.
    """
    marked, mark = read_bom(page)
    text = page[len(mark or b"") :].decode("utf-8", "replace")
    if marked not in (None, "utf-8") or _LONG_NAME.search(text.replace("\0", "")):
        return None
    return parsel.Selector(text=text, type="html")
