"""The download handler that the add-on puts in the place of Scrapy's."""

from typing import Any

from scrapy import Request
from scrapy.core.downloader.handlers.http11 import HTTP11DownloadHandler
from scrapy.crawler import Crawler
from scrapy.http import Response
from scrapy.settings import BaseSettings
from scrapy.utils.python import global_object_name

from scrapy_streamhtml._compat import parts
from scrapy_streamhtml._compat.connections import download_tapped
from scrapy_streamhtml._compat.downloads import keep_from_cache
from scrapy_streamhtml._compat.streaming import collects_output
from scrapy_streamhtml._crawl.meta import Meta, meta_of
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._stopping.drain import DRAINS, Drain
from scrapy_streamhtml._streaming.fallback import obstacle_in_request
from scrapy_streamhtml._streaming.reading import Reading
from scrapy_streamhtml._streaming.response import StreamedResponse
from scrapy_streamhtml._streaming.stream import Stream
from scrapy_streamhtml._streaming.supervisor import Supervisor

_STOCK = (HTTP11DownloadHandler, global_object_name(HTTP11DownloadHandler))


class DownloadHandler(HTTP11DownloadHandler):
    """Scrapy's HTTP/1.1 handler, with a hold on the downloads that stop early or are streamed."""

    def __init__(self, crawler: Crawler) -> None:
        super().__init__(crawler)
        self._options = Options.from_settings(crawler.settings)
        self._supervisor = Supervisor.of(crawler) if self._options.streaming else None

    @classmethod
    def substitute(cls, settings: BaseSettings) -> None:
        """Replaces Scrapy's handler where it stands, so that whatever overrides it still does."""
        for name in ("DOWNLOAD_HANDLERS_BASE", "DOWNLOAD_HANDLERS"):
            handlers: Any = settings[name]
            for scheme in ("http", "https"):
                if handlers.get(scheme) in _STOCK:
                    handlers.set(scheme, global_object_name(cls), handlers.getpriority(scheme))

    async def download_request(self, request: Request) -> Response:
        meta, supervisor = meta_of(request, self._options), self._supervisor
        if meta.condition and parts.CONNECTIONS.works:
            return await self._download_held(request)
        is_streamed = meta.wants_stream and not obstacle_in_request(meta, self._options)
        if is_streamed and supervisor and self._can_stream(request, supervisor):
            return await self._download_streamed(request, meta, supervisor)
        return await super().download_request(request)

    def _can_stream(self, request: Request, supervisor: Supervisor) -> bool:
        is_collected = request in supervisor.scheduled and collects_output(self.crawler.engine)
        return supervisor.can_supervise(request) and not is_collected

    async def _download_held(self, request: Request) -> Response:
        drain = DRAINS[request] = Drain()
        try:
            return await download_tapped(self, request, drain)
        finally:
            DRAINS.pop(request, None)
            drain.close()

    async def _download_streamed(
        self, request: Request, meta: Meta, supervisor: Supervisor
    ) -> Response:
        stream = Stream(request, meta, self.crawler)
        try:
            await supervisor.admit(stream)
            response = await download_tapped(self, request, stream)
        except BaseException:
            stream.close()
            raise
        if not stream.was_opened:
            stream.close()
            return response
        has_cache = self.crawler.settings.getbool("HTTPCACHE_ENABLED")
        if has_cache and not request.meta.get("dont_cache"):
            keep_from_cache(request)
        supervisor.watch(stream)
        streamed = StreamedResponse.of(response, Reading(stream, response, self.crawler))
        # Scrapy is about to count this length, and the stream counts the real one.
        stream.count_bytes(-len(streamed.body))
        return streamed
