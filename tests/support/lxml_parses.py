"""Counts lxml's parses where they happen, without trusting the plugin's own report."""

from contextlib import contextmanager
from unittest.mock import patch

from parsel import selector


@contextmanager
def lxml_parses():
    """Gives a mock whose call_count is the number of pages that parsel has had lxml parse."""
    with patch.object(selector, "create_root_node", wraps=selector.create_root_node) as parse:
        yield parse
