"""A page as it was downloaded, parsed at most once however many selectors read it."""

from __future__ import annotations

import codecs
from functools import cached_property
from typing import TYPE_CHECKING

from scrapy.http import TextResponse
from w3lib.encoding import read_bom, resolve_encoding
from w3lib.html import get_base_url

from scrapy_streamhtml._engine import build_lxml_tree, build_tree
from scrapy_streamhtml._hints import has_stock_text
from scrapy_streamhtml._opening import OPENING_LENGTH

if TYPE_CHECKING:
    from scrapy_streamhtml._engine import Arena
    from scrapy_streamhtml._selector.options import PageOptions


class Source:
    """The UTF-8 of a page from `start` on. It never refers to the response, which refers to it."""

    def __init__(self, utf8: bytes, options: PageOptions, *, start: int = 0, strip: bool = True):
        self.utf8 = utf8
        self.start = start
        self.strip = strip
        self.options = options
        self.url: str | None = None
        self.encoding = "utf-8"

    @classmethod
    def of_response(cls, response: TextResponse, options: PageOptions) -> Source:
        """A body in UTF-8 is read where it lies. Any other is decoded by Scrapy."""
        marked_encoding, mark = read_bom(response.body)
        encoding = response.encoding
        is_utf8 = (marked_encoding or resolve_encoding(encoding)) == "utf-8"
        if is_utf8 and has_stock_text(response):
            source = cls(response.body, options, start=len(mark or b""))
        else:
            source = cls(response.text.encode(), options)
        source.url = response.url
        source.encoding = encoding
        return source

    @classmethod
    def of_body(cls, body: bytes, encoding: str, options: PageOptions) -> Source:
        """parsel's `body` argument, which for valid UTF-8 strips only ASCII whitespace."""
        if codecs.lookup(encoding).name != "utf-8":
            return cls(body.decode(encoding, "replace").encode(), options)
        if options.tree == "html5":
            return cls(body.removeprefix(codecs.BOM_UTF8), options)
        body = body.replace(b"\0", b"").strip()
        return cls(body, options, strip=body.decode("utf-8", "replace").encode() != body)

    @cached_property
    def arena(self) -> Arena:
        options = self.options
        if not self.strip:
            return build_lxml_tree(self.utf8, options.limits, start=self.start, strip=False)
        return build_tree(
            self.utf8, options.tree, options.limits, start=self.start, scripting=options.scripting
        )

    @property
    def is_parsed(self) -> bool:
        return "arena" in self.__dict__

    def text(self) -> str:
        return self.utf8[self.start :].decode("utf-8", "replace")

    def base_url(self) -> str | None:
        if self.url is None:
            return None
        # No character is longer than four bytes.
        window = self.utf8[self.start : self.start + 4 * OPENING_LENGTH]
        text = window.decode("utf-8", "replace")[:OPENING_LENGTH]
        return get_base_url(text, self.url, self.encoding)
