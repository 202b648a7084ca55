"""Runs neighbouring spider middlewares of Scrapy's in one loop.

Scrapy passes each output through three to five generators for each of them.
"""

import sys
from collections.abc import AsyncIterator, Iterable, Iterator
from itertools import groupby
from typing import Any

from scrapy import Request
from scrapy.http import Response
from scrapy.spidermiddlewares.base import BaseSpiderMiddleware
from scrapy.spidermiddlewares.depth import DepthMiddleware
from scrapy.spidermiddlewares.httperror import HttpErrorMiddleware
from scrapy.spidermiddlewares.urllength import UrlLengthMiddleware

from scrapy_streamhtml._compat.crawling.referer import RefererMiddleware
from scrapy_streamhtml._compat.crawling.stats import has_stock_stats
from scrapy_streamhtml._compat.crawling.stock import has_stock_methods
from scrapy_streamhtml._compat.crawling.verdicts import Obstacle

_LOOP = ("process_spider_output", "process_spider_output_async", "_get_processed")
_WITH_RULES = (DepthMiddleware, RefererMiddleware, UrlLengthMiddleware)
#: These leave no trace of a second request with the same meta. Not every Scrapy has both.
_QUIET = ("MetaCopyDetectionMiddleware", "StartSpiderMiddleware")


class Chain:
    """All the spider middlewares that see a callback's output, if they are all Scrapy's."""

    def __init__(self, middlewares: list[Any], stats: object) -> None:
        self.process = _Run(middlewares).process_one
        self._depths = [each for each in middlewares if type(each) is DepthMiddleware]
        self._referers = [each for each in middlewares if type(each) is RefererMiddleware]
        lengths = [each.maxlength for each in middlewares if type(each) is UrlLengthMiddleware]
        self.longest_url = min(lengths, default=sys.maxsize)
        others = {type(each).__name__ for each in middlewares if type(each) not in _WITH_RULES}
        self._obstacle = None
        if others := others.difference(_QUIET):
            self._obstacle = Obstacle("spider_middleware", f"{min(others)} may look at it")
        elif not has_stock_stats(stats):
            self._obstacle = Obstacle("stats", "the project has its own stats collector")
        elif any(depth.verbose_stats for depth in self._depths):
            self._obstacle = Obstacle("depth", "DEPTH_STATS_VERBOSE is set")

    def obstacle_for(self, like: Request, response: Response) -> Obstacle | None:
        """With none, a second request like that one passes and leaves no trace."""
        if self._obstacle:
            return self._obstacle
        for depth in self._depths:
            if 0 < depth.maxdepth <= response.meta["depth"]:
                return Obstacle("depth", "they were at DEPTH_LIMIT")
        if "verbatim_url" in like.meta:
            return Obstacle("verbatim_url", "the requests have verbatim_url")
        for referer in self._referers:
            if not referer.is_stock_for(like, response):
                return Obstacle("referrer_policy", "their referrer policy is not a plain one")
        return None


def can_join_middlewares(scraper: Any) -> bool:
    """Not if another middleware handles exceptions, since each layer may offer it the same one."""
    return all(
        has_stock_methods(getattr(each, "__self__", None), HttpErrorMiddleware, each.__name__)
        for each in filter(None, scraper.spidermw.methods["process_spider_exception"])
    )


def join_middlewares(scraper: Any) -> Chain | None:
    """Changes only this scraper. Returns None if the project has a middleware of its own."""
    methods = scraper.spidermw.methods["process_spider_output"]
    present = list(filter(None, methods))
    for can_join, group in groupby(enumerate(list(methods)), lambda pair: _can_join(pair[1])):
        if can_join:
            indexes, joined = zip(*group, strict=True)
            run = _Run([_owner_of(method) for method in joined])
            for index in indexes:
                methods[index] = None
            # Before Scrapy 2.16, there is a pair of methods.
            is_pair = isinstance(joined[0], tuple)
            methods[indexes[-1]] = (
                (run.process, run.process_async) if is_pair else run.process_async
            )
    is_all = all(map(_can_join, present))
    return Chain(list(map(_owner_of, present)), scraper.crawler.stats) if is_all else None


def _owner_of(method: Any) -> Any:
    return getattr(method[0] if isinstance(method, tuple) else method, "__self__", None)


def _can_join(method: Any) -> bool:
    """Only Scrapy's own and ours are known to leave items alone, and to return requests."""
    middleware = _owner_of(method)
    package = type(middleware).__module__.partition(".")[0]
    cls = DepthMiddleware if isinstance(middleware, DepthMiddleware) else BaseSpiderMiddleware
    return package in ("scrapy", "scrapy_streamhtml") and has_stock_methods(
        middleware, cls, *_LOOP, "get_processed_item"
    )


class _Run:
    def __init__(self, middlewares: list[BaseSpiderMiddleware]) -> None:
        self._steps = [each.get_processed_request for each in middlewares]
        self._depths = [each for each in middlewares if isinstance(each, DepthMiddleware)]

    def process(self, response: Response, result: Iterable[Any]) -> Iterator[Any]:
        self._begin(response)
        for output in result:
            if (output := self.process_one(output, response)) is not None:
                yield output

    async def process_async(
        self, response: Response, result: AsyncIterator[Any]
    ) -> AsyncIterator[Any]:
        self._begin(response)
        async for output in result:
            if (output := self.process_one(output, response)) is not None:
                yield output

    def _begin(self, response: Response) -> None:
        """A response gets its depth before the callback's first output."""
        for middleware in self._depths:
            list(middleware.process_spider_output(response, ()))

    def process_one(self, output: Any, response: Response) -> Any:
        if isinstance(output, Request):
            for step in self._steps:
                if (output := step(output, response)) is None:
                    break
        return output
