"""A page as it was downloaded, parsed at most once however many selectors read it."""

from __future__ import annotations

import codecs
import re

from scrapy.http import TextResponse

from scrapy_streamhtml._compat.opening import base_url_in
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._document.html5_base import base_url_of_tree
from scrapy_streamhtml._engine import Arena, build_lxml_tree, build_tree, is_utf8
from scrapy_streamhtml._http.encodings import names_utf8, utf8_of

BLANK_URL = "about:blank"
_BASE_TAG = re.compile(rb"<base", re.IGNORECASE)


class Source:
    """The UTF-8 of a page from `start` on. It never refers to the response, which refers to it.

    With `strip`, whitespace is taken off both ends before parsing, as parsel does to a str.
    """

    def __init__(
        self,
        utf8: bytes,
        options: PageOptions,
        *,
        start: int = 0,
        strip: bool = True,
        url: str | None = None,
        encoding: str = "utf-8",
    ) -> None:
        self.utf8 = utf8
        self.start = start
        self.strip = strip
        self.options = options
        self.url = url
        #: The response's, in which the query of a <base> is escaped.
        self.encoding = encoding
        self._arena: Arena | None = None

    @classmethod
    def of_response(cls, response: TextResponse, options: PageOptions) -> Source:
        utf8, start = utf8_of(response)
        return cls(utf8, options, start=start, url=str(response.url), encoding=response.encoding)

    @classmethod
    def of_text(cls, text: str, options: PageOptions) -> Source:
        """Scrapy's `text` argument, which it reads as the body of a response for about:blank."""
        start = len(codecs.BOM_UTF8) * (text[:1] == "\ufeff")
        return cls(text.encode(), options, start=start, url=BLANK_URL)

    @classmethod
    def of_body(cls, body: bytes, encoding: str, options: PageOptions) -> Source:
        """parsel's `body` argument, which for valid UTF-8 strips only ASCII whitespace."""
        if not names_utf8(encoding):
            return cls(body.decode(encoding, "replace").encode(), options)
        if options.tree == "html5":
            return cls(body.removeprefix(codecs.BOM_UTF8), options)
        body = body.replace(b"\0", b"").strip()
        return cls(body, options, strip=not is_utf8(body))

    @property
    def arena(self) -> Arena:
        """The engine's tree. No lock is held, so two threads that race here both parse."""
        if self._arena is None:
            arena = self._parse()
            arena.url = self.url
            self._arena = arena
        return self._arena

    @property
    def is_parsed(self) -> bool:
        return self._arena is not None

    def _parse(self) -> Arena:
        options = self.options
        if not self.strip:
            return build_lxml_tree(self.utf8, options.limits, start=self.start, strip=False)
        return build_tree(
            self.utf8, options.tree, options.limits, start=self.start, scripting=options.scripting
        )

    def text(self) -> str:
        return self.utf8[self.start :].decode("utf-8", "replace")

    def base_url(self) -> str | None:
        if self.url is None:
            return None
        if self.options.tree == "html5":
            # Joining a URL need not parse a page that cannot have a <base>.
            if not (self.is_parsed or _BASE_TAG.search(self.utf8)):
                return self.url
            return base_url_of_tree(self.arena, self.url, self.encoding)
        return base_url_in(self.utf8, self.start, self.url, self.encoding)
