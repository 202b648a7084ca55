"""Streamed responses, whose callback starts when the headers have come.

Our download handler gives a body to a `stream`, which a `response` reads. `supervisor` counts each
open stream as a download, and closes those that nobody will read. `fallback` is for a request that
asks for a stream and cannot have one.
"""
