"""The middleware's part in stopping: before a download, and once there is a response."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Headers, TextResponse

from scrapy_streamhtml._neighbours import Neighbours
from scrapy_streamhtml._settings import Options
from scrapy_streamhtml._stopping.codings import can_decode
from scrapy_streamhtml._stopping.conditions import META_KEY, condition_of
from scrapy_streamhtml._stopping.cutter import encoding_of_cut, find_cut
from scrapy_streamhtml._stopping.fingerprinter import StopAwareFingerprinter
from scrapy_streamhtml._stopping.watcher import PARTIAL_FLAG, Abandoned, Watcher

logger = logging.getLogger(__name__)

#: Scrapy's offer less zstd, whose blocks of 128 KiB arrive too late to save anything.
_ACCEPT_ENCODING = b"gzip, deflate, br" if can_decode([b"br"]) else b"gzip, deflate"


class Stopper:
    def __init__(self, crawler: Crawler, options: Options, neighbours: Neighbours) -> None:
        StopAwareFingerprinter.wrap_instance(crawler, options)
        self._stats = crawler.stats
        self._options = options
        self._neighbours = neighbours
        # Signals hold their receivers weakly.
        self._watcher = Watcher(crawler, options, neighbours)
        default_headers = Headers(crawler.settings.getdict("DEFAULT_REQUEST_HEADERS"))
        self._offers_codings = neighbours.decompresses and not default_headers.get(
            "Accept-Encoding"
        )
        self._reported_obstacles: set[str] = set()

    def prepare(self, request: Request) -> None:
        condition = condition_of(request, self._options)
        if condition is None:
            return
        if condition.obstacle:
            self._report(request, condition.obstacle)
        elif self._offers_codings:
            request.headers.setdefault("Accept-Encoding", _ACCEPT_ENCODING)

    def cut(self, request: Request, response: TextResponse) -> TextResponse:
        condition = condition_of(request, self._options)
        if condition is None or condition.obstacle:
            return response
        if PARTIAL_FLAG in response.flags:
            response = response.replace(encoding=encoding_of_cut(response))
        elif cut := find_cut(response, condition, self._options.limits):
            flags = [*response.flags, PARTIAL_FLAG]
            response = response.replace(body=cut.body, encoding=cut.encoding, flags=flags)
            if self._neighbours.caches_late:
                self._neighbours.shield_cache(request)
        else:
            return response
        self._stats.inc_value("streamhtml/partial_responses")
        return response

    def raise_cause(self, exception: Exception) -> None:
        """Raises the error for which a download was abandoned, if it was."""
        if isinstance(exception, Abandoned):
            raise exception.error from None

    def _report(self, request: Request, obstacle: str) -> None:
        if obstacle not in self._reported_obstacles:
            self._reported_obstacles.add(obstacle)
            logger.warning(
                "The %(key)s of %(request)s can never stop a download early, so this request and "
                "others like it get the whole page: %(obstacle)s.",
                {"key": META_KEY, "request": request, "obstacle": obstacle},
            )
