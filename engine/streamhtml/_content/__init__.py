"""Reads an element's content as text, Markdown or a table, from a DOM or from a stream."""
