"""Streamed responses, whose callback starts when the headers have come.

`handler` diverts a body from Scrapy's download to a `stream`, which a `response` reads.
`supervisor` counts each open stream as a download, and closes those that nobody will read.
`fallback` and `buffered` are for a request that asks for a stream and cannot have one.
"""
