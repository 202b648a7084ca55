"""Tells the requests that are bound for a callback from those of engine.download_async().

Only the former are scheduled, and so are their redirects and retries.
"""

from weakref import WeakSet

from scrapy import Request, signals
from scrapy.crawler import Crawler
from scrapy.http.request import NO_CALLBACK
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

#: The components that a request passes between being scheduled and being downloaded.
_CARRIERS = (
    "SCHEDULER",
    "SCHEDULER_PRIORITY_QUEUE",
    "SCHEDULER_MEMORY_QUEUE",
    "SCHEDULER_START_MEMORY_QUEUE",
    "DOWNLOADER",
)
#: A request has this meta key while it is in a scheduler that may store it and return a copy.
_MARK = "_streamhtml_scheduled"


def may_copy_requests(settings: BaseSettings) -> bool:
    """Whether a scheduled request may be downloaded as another object, as a stored one is."""
    carriers = [load_object(settings[name]) for name in _CARRIERS if settings[name]]
    are_scrapys = all(carrier.__module__.startswith("scrapy.") for carrier in carriers)
    return bool(settings["JOBDIR"]) or not are_scrapys


class Scheduled:
    """The requests that came from the scheduler and have no response yet."""

    def __init__(self, crawler: Crawler) -> None:
        self._requests: WeakSet[Request] = WeakSet()
        self._marks_requests = may_copy_requests(crawler.settings)
        connect = crawler.signals.connect
        connect(self._add, signals.request_scheduled)
        connect(self._take_mark, signals.request_reached_downloader)
        connect(self._remove, signals.response_received)

    def __contains__(self, request: Request) -> bool:
        return request in self._requests or _MARK in request.meta

    def _add(self, request: Request) -> None:
        if self._marks_requests:
            request.meta[_MARK] = True
        else:
            self._requests.add(request)

    def _take_mark(self, request: Request) -> None:
        if request.meta.pop(_MARK, False):
            self._requests.add(request)

    def _remove(self, request: Request) -> None:
        # The request of a cached response never reached the downloader.
        request.meta.pop(_MARK, None)
        self._requests.discard(request)


class Destinations:
    """Marks no request. In doubt, it takes one to be bound for a callback."""

    def __init__(self, crawler: Crawler) -> None:
        self._scheduled = None if may_copy_requests(crawler.settings) else Scheduled(crawler)
        self._is_open = False
        crawler.signals.connect(self._note_opened, signals.spider_opened)

    def may_reach_callback(self, request: Request) -> bool:
        # This is how Scrapy marks the requests of media pipelines, robots.txt and the like.
        if request.callback is NO_CALLBACK:
            return False
        return self._scheduled is None or request in self._scheduled or not self._is_open

    def _note_opened(self) -> None:
        self._is_open = True
