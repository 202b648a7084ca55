"""Reads the pages of a WARC file: gzip `members`, then `records`, `responses` and their `bodies`.

warcio parses the headers of records and responses. Its iterator and decoders are not used, because
they lose data: they stop at a damaged record, pass on a short or undecoded body without an error,
and have no limit on what they decompress.
"""
