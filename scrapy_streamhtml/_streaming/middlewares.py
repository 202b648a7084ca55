"""The two middlewares that the add-on enables for streamed responses."""

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response

from scrapy_streamhtml._streaming.fallback import Fallbacks
from scrapy_streamhtml._streaming.refresh import Refreshes
from scrapy_streamhtml._streaming.response import StreamedResponse
from scrapy_streamhtml._streaming.supervisor import Supervisor


class _Middleware:
    def __init__(self, crawler: Crawler) -> None:
        self.crawler = crawler

    @classmethod
    def from_crawler(cls, crawler: Crawler) -> "_Middleware":
        return cls(crawler)


class DepartureMiddleware(_Middleware):
    """The last downloader middleware, which waits for the body where the others could not."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._refreshes = Refreshes(crawler)
        self._fallbacks = Fallbacks(crawler)

    async def process_response(self, request: Request, response: Response) -> Request | Response:
        if not isinstance(response, StreamedResponse):
            return response
        # If a middleware has downloaded it for another request, it passes here once for each.
        reading = response.reading
        reading.request = request
        if reading.stream.has_left_downloader:
            return response
        if response.wanted_class:
            self._fallbacks.count("class", response)
            return await self._refreshes.follow(request, await response.buffered())
        result = await self._refreshes.follow_in_stream(request, response)
        if result is response:
            reading.stream.has_left_downloader = True
            self.crawler.stats.inc_value("streamhtml/streamed")
        return result


class ArrivalMiddleware(_Middleware):
    """No signal tells a callback's response from one that engine.download_async() returns."""

    def process_spider_input(self, response: Response) -> None:
        if isinstance(response, StreamedResponse):
            Supervisor.of(self.crawler).note_callback(response.reading)
