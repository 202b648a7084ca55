"""The download handler that STREAMHTML_STREAMING puts in the place of Scrapy's."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Headers, Response
from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from scrapy_streamhtml._compat.downloads import keep_from_cache
from scrapy_streamhtml._compat.streaming import download_diverted
from scrapy_streamhtml._settings import Options, asks_for_stream
from scrapy_streamhtml._streaming.fallback import obstacle_in_request, obstacle_in_response
from scrapy_streamhtml._streaming.response import StreamedResponse
from scrapy_streamhtml._streaming.stream import Stream
from scrapy_streamhtml._streaming.supervisor import Supervisor

_STOCK = (HTTP11DownloadHandler, global_object_name(HTTP11DownloadHandler))


class StreamingDownloadHandler(HTTP11DownloadHandler):
    """Scrapy's HTTP/1.1 handler, which returns at the headers if the request asks for a stream."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._options = Options.from_settings(crawler.settings)
        self._supervisor = Supervisor.of(crawler)

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """Replaces Scrapy's handler where it stands, so that whatever overrides it still does."""
        for name in ("DOWNLOAD_HANDLERS_BASE", "DOWNLOAD_HANDLERS"):
            handlers: Any = settings[name]
            for scheme in ("http", "https"):
                if handlers.get(scheme) in _STOCK:
                    handlers.set(scheme, global_object_name(cls), handlers.getpriority(scheme))

    async def download_request(self, request: Request) -> Response:
        if (
            not asks_for_stream(request)
            or obstacle_in_request(request, self._options)
            or not self._supervisor.can_supervise(request)
        ):
            return await super().download_request(request)
        stream = Stream(request, self.crawler)

        def divert(status: int, headers: Headers, connection: Any) -> Stream | None:
            if obstacle_in_response(request, status, headers, self._options):
                return None
            stream.open(headers, connection)
            return stream

        try:
            await self._supervisor.admit(stream)
            response = await download_diverted(self, request, divert)
        except BaseException:
            stream.close()
            raise
        if not stream.was_opened:
            stream.close()
            return response
        if self.crawler.settings.getbool("HTTPCACHE_ENABLED") and not request.meta.get(
            "dont_cache"
        ):
            keep_from_cache(request)
        self._supervisor.watch(stream)
        return StreamedResponse.of(response, stream)
