"""The response that a callback gets while the body is still arriving."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any, NoReturn

from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import HtmlResponse, Response, TextResponse
from scrapy.responsetypes import responsetypes

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._compat.streaming import MEASURE_BODIES, SCRAPER, calling_module
from scrapy_streamhtml._compat.text import make_readable
from scrapy_streamhtml._engine import LARGEST_LIMIT
from scrapy_streamhtml._selector.options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._streaming.buffered import with_iterators
from scrapy_streamhtml._streaming.rows import RowReader
from scrapy_streamhtml._streaming.stream import Stream
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import Query

#: Enough for the 4,096 characters in which Scrapy looks for a `<base>`.
_OPENING_BYTES = 4 * 4096


class StreamedResponse(Response):
    """Has a status and headers. Its body can be read once, with aiter_rows() or aiter_chunks().

    It is not a TextResponse, so middlewares that look into pages pass it by.
    """

    _streamhtml_stream: Stream
    _streamhtml_options: PageOptions = DEFAULT_OPTIONS
    _streamhtml_opening = b""
    _streamhtml_opening_page: Response | None = None

    @classmethod
    def of(cls, bodiless: Response, stream: Stream) -> StreamedResponse:
        response = recast(bodiless, cls)
        response._streamhtml_stream = stream
        stream.responses.add(response)
        if stream.decompresses:
            response.headers.pop("Content-Encoding", None)
        return response

    def aiter_chunks(self) -> AsyncIterator[bytes]:
        """Yields the decompressed body, of any content type, as it arrives."""
        self._streamhtml_claim()
        return self._streamhtml_chunks()

    def aiter_rows(self, query: Query, name: str) -> AsyncIterator[Any]:
        """Yields the items of the query's rows() or every() field `name`, as each one closes."""
        stream, options = self._streamhtml_stream, self._streamhtml_options
        if not stream.max_size:
            options = replace(options, limits=replace(options.limits, max_input=LARGEST_LIMIT))
        reader = RowReader(self, query, name, options)
        self._streamhtml_claim()
        return reader.read(self._streamhtml_chunks(), on_row=stream.note_progress)

    def _streamhtml_claim(self) -> None:
        if self._streamhtml_stream.is_claimed:
            raise NotSupported(f"The body of {self} is streamed, so it can be read only once.")
        self._streamhtml_stream.is_claimed = True

    async def _streamhtml_chunks(self) -> AsyncGenerator[bytes, None]:
        stream = self._streamhtml_stream
        try:
            async with aclosing(stream.chunks()) as chunks:
                async for chunk in chunks:
                    if room := _OPENING_BYTES - len(self._streamhtml_opening):
                        self._streamhtml_opening += chunk[:room]
                        self._streamhtml_opening_page = None
                    yield chunk
        finally:
            self.flags.extend(stream.flags)
            stream.close()

    def _streamhtml_as_read(self) -> Response:
        """An ordinary response with as much of the body as decides its base URL and encoding."""
        if self._streamhtml_opening_page is None:
            opening = self._streamhtml_opening
            # A cut inside a character would mislead the detection of the encoding.
            page = self.replace(body=opening[: opening.rfind(b">") + 1], request=None)
            if isinstance(page, TextResponse):
                make_readable(page)
            self._streamhtml_opening_page = page
        return self._streamhtml_opening_page

    def urljoin(self, url: str) -> str:
        """Makes a URL absolute, using the page's `<base>` if that has been read."""
        return self._streamhtml_as_read().urljoin(url)

    def follow(self, url: Any, *args: Any, **kwargs: Any) -> Request:
        """A request for a URL or a Link, with the arguments of Scrapy's follow()."""
        return self._streamhtml_as_read().follow(url, *args, **kwargs)

    def follow_all(self, urls: Any = None, *args: Any, **kwargs: Any) -> Any:
        """A request for each URL or Link. Selecting the links would need the whole body."""
        if urls is None:
            self._streamhtml_refuse("follow_all() without urls")
        return self._streamhtml_as_read().follow_all(urls, *args, **kwargs)

    def replace(self, *args: Any, cls: Any = None, **kwargs: Any) -> Any:
        """With a `body`, an ordinary response. Without, one that shares this one's stream."""
        if args or ("body" not in kwargs and cls not in (None, type(self))):
            self._streamhtml_refuse("replace() with cls or positional arguments")
        fields = {name: getattr(self, name) for name in self.attributes if name != "body"} | kwargs
        if "body" not in kwargs:
            shared = self.of(Response(**fields), self._streamhtml_stream)
            shared._streamhtml_options = self._streamhtml_options
            return shared
        if cls in (None, type(self)):
            cls = responsetypes.from_args(fields["headers"], fields["url"], body=fields["body"])
        if isinstance(fields["body"], str):
            fields.setdefault("encoding", "utf-8")
        if cls is HtmlResponse:
            return StreamHtmlResponse._adopt(cls(**fields), self._streamhtml_options)
        return with_iterators(cls(**fields), self._streamhtml_options)

    @property
    def body(self) -> bytes:
        """Raises NotSupported, except that it is empty for Scrapy's own accounts of sizes."""
        module = calling_module()
        if module not in MEASURE_BODIES:
            self._streamhtml_refuse("body")
        self._streamhtml_stream.has_reached_scraper |= module == SCRAPER
        return b""

    @property
    def text(self) -> NoReturn:
        self._streamhtml_refuse("text")

    def css(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._streamhtml_refuse("css()")

    def xpath(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._streamhtml_refuse("xpath()")

    def jmespath(self, *args: Any, **kwargs: Any) -> NoReturn:
        self._streamhtml_refuse("jmespath()")

    def __getattr__(self, name: str) -> NoReturn:
        """Names the cause for the other methods of a page, such as json() and extract()."""
        is_method = callable(getattr(StreamHtmlResponse, name, None)) and not name.startswith("_")
        if is_method or name == "selector":
            self._streamhtml_refuse(name)
        raise AttributeError(f"a streamed response has no attribute {name!r}")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self} is streamed, so it cannot be pickled or copied")

    def _streamhtml_refuse(self, what: str) -> NoReturn:
        raise NotSupported(
            f"response.{what} needs the whole body, but {self} is streamed. Read it with "
            "response.aiter_rows() or response.aiter_chunks(), or take streamhtml_stream out of "
            "the request's meta."
        )
