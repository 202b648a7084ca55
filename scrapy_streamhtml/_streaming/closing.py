"""Ends the streams of a spider that is closing, so that a resumed job misses nothing."""

import logging
from time import monotonic
from weakref import WeakKeyDictionary, WeakSet

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from scrapy_streamhtml._compat.streaming import being_scraped, in_middlewares
from scrapy_streamhtml._crawl.scheduling import Scheduled
from scrapy_streamhtml._streaming.stream import Stream

logger = logging.getLogger(__name__)

#: How long a stream from engine.download_async() may go on.
_GRACE_SECONDS = 5.0


class Closing:
    """The duplicate filter has seen an interrupted request, so no resumed job would make it."""

    def __init__(self, crawler: Crawler, scheduled: Scheduled) -> None:
        self._crawler = crawler
        self._scheduled = scheduled
        self._deadlines: WeakKeyDictionary[Stream, float] = WeakKeyDictionary()
        self._put_back: WeakSet[Request] = WeakSet()

    def interrupt(self, stream: Stream, request: Request, as_it_was: Request) -> CloseSpider:
        """For the stream of a scheduled request, whose meta a callback may since have changed."""
        return self._interrupt(stream, {request: as_it_was})

    def interrupt_later(self, stream: Stream) -> None:
        """Nothing tells who awaits a direct download, but soon most others will have finished."""
        if monotonic() >= self._deadlines.setdefault(stream, monotonic() + _GRACE_SECONDS):
            engine = self._crawler.engine
            waiting = (each for each in in_middlewares(engine) if each in self._scheduled)
            self._interrupt(stream, {each: each for each in (*being_scraped(engine), *waiting)})

    def _interrupt(self, stream: Stream, unfinished: dict[Request, Request]) -> CloseSpider:
        for request, as_it_was in unfinished.items():
            if request not in self._put_back:
                self._put_back.add(request)
                self._crawler.engine.crawl(as_it_was.replace(dont_filter=True))
        self._crawler.stats.inc_value("streamhtml/streams_interrupted")
        logger.info(
            "Interrupted the stream of %s. A resumed job will begin again with %s.",
            stream.request,
            ", ".join(map(str, unfinished)) or "its start requests",
        )
        stream.close(error := CloseSpider("shutdown"))
        return error
