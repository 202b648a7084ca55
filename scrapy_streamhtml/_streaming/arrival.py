"""The spider middleware by which a stream learns that it is bound for a callback."""

from scrapy.http import Response

from scrapy_streamhtml._streaming.response import StreamedResponse


class ArrivalMiddleware:
    """No signal tells a callback's response from one that engine.download_async() returns."""

    def process_spider_input(self, response: Response) -> None:
        if isinstance(response, StreamedResponse):
            response.stream.has_reached_scraper = True
