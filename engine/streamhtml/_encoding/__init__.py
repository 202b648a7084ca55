"""Chooses the encoding of a page, and turns the page into the UTF-8 that the tokenizer reads."""
