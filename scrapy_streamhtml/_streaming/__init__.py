"""Streamed responses, whose callback starts before the body has come.

Our download handler gives a body to a `stream`. A `response` reads it through a `reading`, which
goes on with another stream if the connection breaks. `supervisor` holds streams to Scrapy's limits,
and closes those that nobody will read. `fallback` is for a request that cannot have a stream.
"""
