"""Turns HTML into Markdown or plain text as it streams by."""

from example_project.convert.converter import Converter, convert
from example_project.convert.markdown import Markdown
from example_project.convert.plain_text import PlainText

__all__ = ["Converter", "Markdown", "PlainText", "convert"]
