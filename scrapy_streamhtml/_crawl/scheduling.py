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


def may_copy_requests(settings: BaseSettings) -> bool:
    """Whether a scheduled request may be downloaded as another object, as a stored one is."""
    carriers = [load_object(settings[name]) for name in _CARRIERS if settings[name]]
    are_scrapys = all(carrier.__module__.startswith("scrapy.") for carrier in carriers)
    return bool(settings["JOBDIR"]) or not are_scrapys


class Destinations:
    """In doubt, it takes a request to be bound for a callback."""

    def __init__(self, crawler: Crawler) -> None:
        self._scheduled: WeakSet[Request] = WeakSet()
        self._can_tell = False
        if not may_copy_requests(crawler.settings):
            crawler.signals.connect(self._note_scheduled, signals.request_scheduled)
            crawler.signals.connect(self._note_opened, signals.spider_opened)

    def may_reach_callback(self, request: Request) -> bool:
        # This is how Scrapy marks the requests of media pipelines, robots.txt and the like.
        if request.callback is NO_CALLBACK:
            return False
        return request in self._scheduled or not self._can_tell

    def _note_opened(self) -> None:
        self._can_tell = True

    def _note_scheduled(self, request: Request) -> None:
        self._scheduled.add(request)
