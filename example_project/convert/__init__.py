"""Turns HTML into Markdown or plain text as it streams by."""

from example_project.convert.parts import Converter, Markdown, PlainText, convert

__all__ = ["Converter", "Markdown", "PlainText", "convert"]
