"""Follows the meta refresh of a streamed page, by showing its start to the project's middleware."""

from contextlib import aclosing

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.exceptions import NotSupported
from scrapy.http import HtmlResponse, Response
from scrapy.utils.response import get_meta_refresh

from scrapy_streamhtml._compat.streaming import has_middleware, through_middlewares
from scrapy_streamhtml._http.content_types import may_be_html
from scrapy_streamhtml._streaming.reading import OPENING_BYTES, Reading
from scrapy_streamhtml._streaming.response import StreamedResponse
from streamhtml import StartTag, Text, tokenize

_HIDDEN_TAGS = ("noscript", "script", "style", "title")
_HEAD_TAGS = ("base", "head", "html", "link", "meta", *_HIDDEN_TAGS)


class Refreshes:
    def __init__(self, crawler: Crawler) -> None:
        self._crawler = crawler
        self._ignored_tags = crawler.settings.getlist("METAREFRESH_IGNORE_TAGS")
        self._longest_delay = crawler.settings.getint("METAREFRESH_MAXDELAY")

    async def follow(self, request: Request, page: Response) -> Request | Response:
        engine = self._crawler.engine
        return await through_middlewares(engine, request, page, only=MetaRefreshMiddleware)

    async def follow_in_stream(
        self, request: Request, response: StreamedResponse
    ) -> Request | Response:
        """Holds the response back only until its body has begun. Reading finds a later refresh."""
        if (
            request.meta.get("dont_redirect")
            or not may_be_html(response.headers, response.url)
            or not has_middleware(self._crawler.engine, MetaRefreshMiddleware)
        ):
            return response
        opening = await self._wait_for_opening(response)
        if opening is None:
            response.reading.on_opening = self._follow_late
            return response
        if error := response.reading.stream.breakage:
            # No callback has begun, so this is a failed download like any other.
            return await through_middlewares(self._crawler.engine, request, error)
        result = await self.follow(request, response.as_far_as(opening))
        return result if isinstance(result, Request) else response

    async def _wait_for_opening(self, response: StreamedResponse) -> bytes | None:
        """All that Scrapy searches, or None if the body has begun and there is no refresh yet."""
        opening, stream = b"", response.reading.stream
        async with aclosing(stream.preview(OPENING_BYTES)) as openings:
            async for opening in openings:
                if _has_body(opening) and not self._has_refresh(response.as_far_as(opening)):
                    return None
        return opening

    async def _follow_late(self, reading: Reading, page: Response) -> None:
        """Rows may have been given, so the callback gets this page as well as the next."""
        request = reading.request
        result = await self.follow(request, page)
        if not isinstance(result, Request):
            return
        if not reading.is_for_callback:
            raise NotSupported(f"The stream of {request} turned out to refresh to {result.url}.")
        self._crawler.engine.crawl(result)

    def _has_refresh(self, page: Response) -> bool:
        if not isinstance(page, HtmlResponse):
            return False
        delay, _ = get_meta_refresh(page, ignore_tags=self._ignored_tags)
        return delay is not None and delay < self._longest_delay


def _has_body(opening: bytes) -> bool:
    """Whether there is a tag or a text that does not belong in a page's head."""
    tag = None
    # At the end of the input, the start of a tag would be read as text.
    for token in tokenize(opening.rstrip(b"</"), encoding="utf-8", scripting=True):
        if isinstance(token, Text) and token.data.strip() and tag not in _HIDDEN_TAGS:
            return True
        tag = token.name if isinstance(token, StartTag) else None
        if tag and tag not in _HEAD_TAGS:
            return True
    return False
