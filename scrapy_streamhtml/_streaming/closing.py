"""Ends the open streams of a spider that is closing, so that a resumed job misses nothing."""

import logging
from time import monotonic
from weakref import WeakSet

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.exceptions import CloseSpider

from scrapy_streamhtml._compat.streaming import being_scraped, downloading
from scrapy_streamhtml._crawl.scheduling import Scheduled
from scrapy_streamhtml._streaming.stream import Stream

logger = logging.getLogger(__name__)

#: How long a stream that belongs to no callback may go on.
_GRACE_SECONDS = 5.0


class Closing:
    """The duplicate filter has seen an interrupted request, so no resumed job would make it."""

    def __init__(self, crawler: Crawler, scheduled: Scheduled) -> None:
        self._crawler = crawler
        self._scheduled = scheduled
        self._deadline = monotonic() + _GRACE_SECONDS
        self._put_back: WeakSet[Request] = WeakSet()

    def interrupt(self, stream: Stream, request: Request | None) -> None:
        """`request` is that of the callback which got the stream, if one did."""
        engine = self._crawler.engine
        if request:
            unfinished = [request]
        elif monotonic() > self._deadline:
            # Nothing tells who awaits a download_async(), but by now most others have finished.
            scheduled = (each for each in downloading(engine) if each in self._scheduled)
            unfinished = [*being_scraped(engine), *scheduled]
        else:
            return
        for each in unfinished:
            if each not in self._put_back:
                self._put_back.add(each)
                engine.crawl(each.replace(dont_filter=True))
        self._crawler.stats.inc_value("streamhtml/streams_interrupted")
        logger.info(
            "Interrupted the stream of %s. A resumed job will begin again with %s.",
            stream.request,
            ", ".join(map(str, unfinished)) or "its start requests",
        )
        stream.close(CloseSpider("shutdown"))
