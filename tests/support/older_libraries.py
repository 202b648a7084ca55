"""What the installed libraries can do. Use this only where no oracle gives the expected value."""

import pytest
from cssselect import SelectorError
from lxml import etree
from parsel.csstranslator import css2xpath
from w3lib.encoding import html_body_declared_encoding, resolve_encoding

#: Before 2.6, w3lib looks for a page's declaration only in its first 4,096 bytes.
READS_LATE_DECLARATIONS = bool(html_body_declared_encoding(b" " * 5000 + b"<meta charset=koi8-r>"))


def require_label(label):
    """Skips the test unless w3lib knows the encoding label. Before 2.6 it lacks a few."""
    if resolve_encoding(label) is None:
        pytest.skip(f"the installed w3lib does not know {label}")


def parsel_runs(css):
    """Before 1.5, cssselect refuses more selectors, and writes invalid XPath for some."""
    try:
        etree.XPath(css2xpath(css))
    except (SelectorError, ValueError, etree.XPathSyntaxError):
        return False
    return True
