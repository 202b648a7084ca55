"""The middleware's part in stopping: before a download, and once there is a response."""

import logging

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.http import Response, TextResponse

from scrapy_streamhtml._crawl.conditions import STOP_AFTER, Condition
from scrapy_streamhtml._crawl.neighbours import Neighbours
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._http.content_types import is_another_type, is_json
from scrapy_streamhtml._http.encodings import encoding_of_cut
from scrapy_streamhtml._http.marks import PARTIAL_FLAG, header_to_flag
from scrapy_streamhtml._stopping.cutter import find_cut
from scrapy_streamhtml._stopping.errors import Abandoned
from scrapy_streamhtml._stopping.fingerprinter import StopAwareFingerprinter
from scrapy_streamhtml._stopping.watcher import Watcher

logger = logging.getLogger(__name__)


class Stopper:
    def __init__(self, crawler: Crawler, options: Options, neighbours: Neighbours) -> None:
        StopAwareFingerprinter.wrap_instance(crawler, options)
        self._stats = crawler.stats
        self._options = options
        self._neighbours = neighbours
        # Signals hold their receivers weakly.
        self._watcher = Watcher(crawler, options, neighbours)
        self._reported_obstacles: set[str] = set()

    def prepare(self, request: Request, condition: Condition) -> None:
        if not condition.may_stop:
            self._report_obstacle(request, condition)

    def _report_obstacle(self, request: Request, condition: Condition) -> None:
        if condition.obstacle and condition.obstacle not in self._reported_obstacles:
            self._reported_obstacles.add(condition.obstacle)
            logger.warning(
                "The %(key)s of %(request)s can never stop a download early, so this request and "
                "others like it get the whole page: %(obstacle)s.",
                {"key": STOP_AFTER, "request": request, "obstacle": condition.obstacle},
            )

    def emptied(
        self, request: Request, response: Response, condition: Condition
    ) -> Response | None:
        """The response without its body, if it is not HTML and the request wants nothing else."""
        if not (condition.wants_only_html and is_another_type(response.headers, response.url)):
            return None
        header_to_flag(response)
        if PARTIAL_FLAG not in response.flags:
            if not response.body:
                return None
            response = response.replace(body=b"", flags=[*response.flags, PARTIAL_FLAG])
        self._note_partial(request, response)
        return response

    def cut(self, request: Request, response: TextResponse, condition: Condition) -> TextResponse:
        self._report_obstacle(request, condition)
        if condition.obstacle or is_json(response.headers):
            return response
        header_to_flag(response)
        if PARTIAL_FLAG in response.flags:
            response = response.replace(
                encoding=encoding_of_cut(response, is_xml=condition.reads_xml)
            )
        elif cut := find_cut(response, condition, self._options.limits):
            flags = [*response.flags, PARTIAL_FLAG]
            response = response.replace(body=cut.body, encoding=cut.encoding, flags=flags)
        else:
            return response
        self._note_partial(request, response)
        return response

    def _note_partial(self, request: Request, response: Response) -> None:
        self._stats.inc_value("streamhtml/partial_responses")
        if self._neighbours.caches_late:
            self._neighbours.prepare_cache(request, response)

    def raise_cause(self, exception: Exception) -> None:
        """For a handler that raises a StopDownload without giving it the response."""
        if isinstance(exception, Abandoned):
            raise exception.error from None
