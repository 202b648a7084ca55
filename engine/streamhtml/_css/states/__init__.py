"""The states of elements that XPath cannot express, or not in linear time.

They are written against the Tree interface, so that the same code answers for the compact DOM and,
after a handover, for lxml's elements.
"""
