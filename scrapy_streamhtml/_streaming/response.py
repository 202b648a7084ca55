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
from scrapy_streamhtml._http.content_types import class_for, names_xml
from scrapy_streamhtml._http.encodings import make_readable
from scrapy_streamhtml._responses.base import adopt
from scrapy_streamhtml._responses.iterating import with_iterators
from scrapy_streamhtml._streaming.body import StreamedBody, refuse
from scrapy_streamhtml._streaming.reading import OPENING_BYTES, Reading
from scrapy_streamhtml.response import StreamHtmlResponse
from streamhtml import Query


class StreamedResponse(Response):
    """Has a status and headers. Its body can be read once, with aiter_rows() or aiter_chunks().

    It is not a TextResponse, so middlewares that look into pages pass it by.
    """

    reading: Reading
    #: What a middleware asked replace() for that takes the whole body: `cls` and its own arguments.
    wanted_class: dict[str, Any] | None = None
    _length: int
    _page_so_far: tuple[int, Response] | None = None

    @classmethod
    def of(cls, bodiless: Response, reading: Reading) -> StreamedResponse:
        response = recast(bodiless, cls)
        response.reading = reading
        # Scrapy counts this length as memory in use, so it is what every stream keeps.
        length = response.headers.get("Content-Length") or b""
        response._length = min(int(length), OPENING_BYTES) if length.isdigit() else OPENING_BYTES
        reading.stream.responses.add(response)
        if reading.stream.decompresses:
            response.headers.pop("Content-Encoding", None)
        return response

    def aiter_chunks(self) -> AsyncIterator[bytes]:
        """Yields the decompressed body, of any content type, as it arrives."""
        self._claim()
        return self._chunks()

    def aiter_rows(self, query: Query, name: str) -> AsyncIterator[Any]:
        """Yields the items of the query's rows() or every() field `name`, as each one closes."""
        reading, options = self.reading, options_of(self)
        if not reading.stream.max_size:
            options = replace(options, limits=replace(options.limits, max_input=LARGEST_LIMIT))
        reader = RowReader(self, query, name, options, is_xml=names_xml(self.headers, self.url))
        self._claim()
        rows = reader.read(
            self._chunks(),
            on_row=lambda: reading.stream.note_progress(),
            on_tree=reading.note_kept_whole,
            has_checksum=reading.stream.is_compressed,
        )
        return self._rows(rows) if reading.on_opening else rows

    async def _rows(self, rows: AsyncGenerator[Any, None]) -> AsyncGenerator[Any, None]:
        """The rows may end, at </html>, before the chunks do."""
        async with aclosing(rows):
            async for row in rows:
                yield row
        await self._announce_opening()

    def _claim(self) -> None:
        if self.reading.is_claimed:
            raise NotSupported(f"The body of {self} is streamed, so it can be read only once.")
        self.reading.is_claimed = True

    async def _chunks(self) -> AsyncGenerator[bytes, None]:
        reading = self.reading
        try:
            async with aclosing(reading.chunks()) as chunks:
                async for chunk in chunks:
                    if len(reading.opening) == OPENING_BYTES:
                        await self._announce_opening()
                    yield chunk
            await self._announce_opening()
        finally:
            self.flags.extend(reading.flags)

    async def _announce_opening(self) -> None:
        receiver, self.reading.on_opening = self.reading.on_opening, None
        if receiver:
            await receiver(self.reading, self._as_read())

    async def buffered(self) -> Response:
        """The response that replace() was asked for."""
        assert self.wanted_class
        body = b"".join([chunk async for chunk in self.aiter_chunks()])
        return self.replace(body=body, **self.wanted_class)  # type: ignore[no-any-return]

    def as_far_as(self, opening: bytes) -> Response:
        """An ordinary response with that start of the body."""
        # A cut inside a character would mislead the detection of the encoding.
        page: Response = self.replace(body=opening[: opening.rfind(b">") + 1], request=None)
        if isinstance(page, TextResponse):
            make_readable(page)
        return page

    def _as_read(self) -> Response:
        """As much of the page as decides its base URL and encoding."""
        opening = self.reading.opening
        if self._page_so_far is None or self._page_so_far[0] != len(opening):
            self._page_so_far = len(opening), self.as_far_as(opening)
        return self._page_so_far[1]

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
        changes_class = "body" not in kwargs and cls not in (None, type(self))
        if args or (changes_class and self.reading.stream.has_left_downloader):
            refuse("replace() with cls or positional arguments", self)
        fields = {name: getattr(self, name) for name in self.attributes if name != "body"} | kwargs
        if "body" not in kwargs:
            common = {name: fields.pop(name) for name in self.attributes if name != "body"}
            shared = self.of(Response(**common, **({} if changes_class else fields)), self.reading)
            shared.wanted_class = {"cls": cls, **fields} if changes_class else self.wanted_class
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
        return StreamedBody(self._length, str(self))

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
