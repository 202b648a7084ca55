"""Queries: declared fields, read from a stream where they can be and from a tree otherwise."""
