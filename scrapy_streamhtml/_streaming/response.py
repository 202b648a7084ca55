"""The response that a callback gets while the body is still arriving."""

from __future__ import annotations

from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from dataclasses import replace
from typing import Any, NoReturn

from scrapy import Request
from scrapy.exceptions import NotSupported
from scrapy.http import Headers, HtmlResponse, Response, TextResponse

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._document.attachment import attach, options_of
from scrapy_streamhtml._document.rows import RowReader
from scrapy_streamhtml._engine import LARGEST_LIMIT
from scrapy_streamhtml._http.content_types import class_for
from scrapy_streamhtml._http.encodings import make_readable
from scrapy_streamhtml._responses.base import adopt
from scrapy_streamhtml._responses.iterating import with_iterators
from scrapy_streamhtml._streaming.body import StreamedBody, refuse
from scrapy_streamhtml._streaming.stream import Stream
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import Query

#: Enough for the 4,096 characters in which Scrapy looks for a `<base>`.
_OPENING_BYTES = 4 * 4096


class StreamedResponse(Response):
    """Has a status and headers. Its body can be read once, with aiter_rows() or aiter_chunks().

    It is not a TextResponse, so middlewares that look into pages pass it by.
    """

    stream: Stream
    _opening = b""
    _opening_page: Response | None = None

    @classmethod
    def of(cls, bodiless: Response, stream: Stream) -> StreamedResponse:
        response = recast(bodiless, cls)
        response.stream = stream
        stream.responses.add(response)
        if stream.decompresses:
            response.headers.pop("Content-Encoding", None)
        return response

    def aiter_chunks(self) -> AsyncIterator[bytes]:
        """Yields the decompressed body, of any content type, as it arrives."""
        self._claim()
        return self._chunks()

    def aiter_rows(self, query: Query, name: str) -> AsyncIterator[Any]:
        """Yields the items of the query's rows() or every() field `name`, as each one closes."""
        stream, options = self.stream, options_of(self)
        if not stream.max_size:
            options = replace(options, limits=replace(options.limits, max_input=LARGEST_LIMIT))
        reader = RowReader(self, query, name, options)
        self._claim()
        return reader.read(self._chunks(), on_row=stream.note_progress)

    def _claim(self) -> None:
        if self.stream.is_claimed:
            raise NotSupported(f"The body of {self} is streamed, so it can be read only once.")
        self.stream.is_claimed = True

    async def _chunks(self) -> AsyncGenerator[bytes, None]:
        stream = self.stream
        try:
            async with aclosing(stream.chunks()) as chunks:
                async for chunk in chunks:
                    if room := _OPENING_BYTES - len(self._opening):
                        self._opening += chunk[:room]
                        self._opening_page = None
                    yield chunk
        finally:
            self.flags.extend(stream.flags)
            stream.close()

    def _as_read(self) -> Response:
        """An ordinary response with as much of the body as decides its base URL and encoding."""
        if self._opening_page is None:
            opening = self._opening
            # A cut inside a character would mislead the detection of the encoding.
            page = self.replace(body=opening[: opening.rfind(b">") + 1], request=None)
            if isinstance(page, TextResponse):
                make_readable(page)
            self._opening_page = page
        return self._opening_page

    def urljoin(self, url: str) -> str:
        """Makes a URL absolute, using the page's `<base>` if that has been read."""
        return self._as_read().urljoin(url)

    def follow(self, url: Any, *args: Any, **kwargs: Any) -> Request:
        """A request for a URL or a Link, with the arguments of Scrapy's follow()."""
        return self._as_read().follow(url, *args, **kwargs)

    def follow_all(self, urls: Any = None, *args: Any, **kwargs: Any) -> Any:
        """A request for each URL or Link. Selecting the links would need the whole body."""
        if urls is None:
            refuse("follow_all() without urls", self)
        return self._as_read().follow_all(urls, *args, **kwargs)

    def replace(self, *args: Any, cls: Any = None, **kwargs: Any) -> Any:
        """With a `body`, an ordinary response. Without, one that shares this one's stream."""
        if args or ("body" not in kwargs and cls not in (None, type(self))):
            refuse("replace() with cls or positional arguments", self)
        fields = {name: getattr(self, name) for name in self.attributes if name != "body"} | kwargs
        if "body" not in kwargs:
            shared = self.of(Response(**fields), self.stream)
            attach(shared, options_of(self))
            return shared
        if cls in (None, type(self)):
            cls = class_for(Headers(fields["headers"]), fields["url"], fields["body"])
        if isinstance(fields["body"], str):
            fields.setdefault("encoding", "utf-8")
        if cls is HtmlResponse:
            return adopt(cls(**fields), StreamHtmlResponse, options_of(self))
        return with_iterators(cls(**fields), options_of(self))

    @property
    def body(self) -> Any:
        """Has a length. Reading its content raises NotSupported."""
        return StreamedBody(0, str(self))

    @property
    def text(self) -> NoReturn:
        refuse("text", self)

    def css(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse("css()", self)

    def xpath(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse("xpath()", self)

    def jmespath(self, *args: Any, **kwargs: Any) -> NoReturn:
        refuse("jmespath()", self)

    def __getattr__(self, name: str) -> NoReturn:
        """Names the cause for the other methods of a page, such as json() and extract()."""
        is_method = callable(getattr(StreamHtmlResponse, name, None)) and not name.startswith("_")
        if is_method or name == "selector":
            refuse(name, self)
        raise AttributeError(f"a streamed response has no attribute {name!r}")

    def __reduce__(self) -> NoReturn:
        raise TypeError(f"{self} is streamed, so it cannot be pickled or copied")
