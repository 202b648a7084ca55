"""Hands a callback's output to the engine and the pipelines, with only the tasks that it needs.

For each response, Scrapy starts one task to fill a queue and CONCURRENT_ITEMS workers to empty it.
Here a worker is started only when there is an output and all the others are waiting for their
items. It starts at once, so everything happens in the same turn of the event loop as in Scrapy. A
turn later, the engine could already have chosen another request to download.
"""

import asyncio
import sys
from collections import deque
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextvars import Context, copy_context
from functools import partial
from typing import Any

from scrapy import Request
from scrapy.core.scraper import Scraper
from scrapy.http import Response
from scrapy.utils.asyncgen import as_async_generator
from scrapy.utils.asyncio import is_asyncio_available
from scrapy.utils.defer import aiter_errback, iter_errback

from scrapy_streamhtml._compat.crawling.dropping import Unbuilt
from scrapy_streamhtml._compat.crawling.stock import has_stock_methods

#: Removes from the front of a queue the requests that need not go to the engine.
Sieve = Callable[[deque[Any]], None]

_ONCE = range(1)
_METHODS = (
    "handle_spider_output_async",
    "_process_spidermw_output",
    "_process_spidermw_output_async",
)


def take_over_outputs(scraper: Any, sift: Sieve) -> bool:
    """Changes only this scraper. Returns False if other code has changed what we would skip."""
    if not has_stock_methods(scraper, Scraper, *_METHODS):
        return False
    if not is_asyncio_available():
        process = scraper._process_spidermw_output
        scraper._process_spidermw_output = partial(_process_one, process, sift)
        return True
    loop = asyncio.get_event_loop()
    if loop.get_task_factory() or not hasattr(loop, "__dict__") or scraper.concurrent_items < 1:
        return False
    scraper.handle_spider_output_async = partial(_handle_output, scraper, sift)
    return True


def _process_one(process: Any, sift: Sieve, output: Any, response: Any) -> Any:
    """Without asyncio, Scrapy's workers are no tasks, and take one output at a time."""
    queue = deque([output])
    if isinstance(output, Request):
        sift(queue)
    return process(output, response) if queue else None


async def _handle_output(
    scraper: Any,
    sift: Sieve,
    result: Iterable[Any] | AsyncIterator[Any],
    request: Request,
    response: Response,
) -> None:
    outputs: AsyncIterator[Any]
    if isinstance(result, AsyncIterator):
        outputs = aiter_errback(result, scraper.handle_spider_error, request, response)
    else:
        outputs = as_async_generator(
            iter_errback(result, scraper.handle_spider_error, request, response)
        )
    process = partial(scraper._process_spidermw_output_async, response=response)
    await Workers(process, sift, scraper.concurrent_items).run(outputs)


class Workers:
    def __init__(
        self,
        process: Callable[[Any], Coroutine[Any, Any, None]],
        sift: Sieve,
        most: int,
    ) -> None:
        self._process = process
        self._sift = sift
        self._most = most
        self._loop = asyncio.get_running_loop()
        #: Workers must not see the context variables that the callback sets.
        self._context = copy_context()
        self._queue: deque[Any] = deque()
        self._busy: set[asyncio.Task[Any] | None] = set()
        self._room: asyncio.Future[None] | None = None
        self._done = self._loop.create_future()
        self._is_waking = self._is_filled = False

    async def run(self, outputs: AsyncIterator[Any]) -> None:
        self._filler = self._loop.create_task(self._fill(outputs))
        self._wake()
        await self._done

    async def _fill(self, outputs: AsyncIterator[Any]) -> None:
        queue, size = self._queue, 2 * self._most
        try:
            async for output in outputs:
                for _ in range(len(output.links)) if type(output) is Unbuilt else _ONCE:
                    if len(queue) == size:
                        await self._wait_for_room()
                    queue.append(output)
                    if not self._is_waking:
                        self._wake()
            # Scrapy then queues an end for each worker.
            if len(queue) > self._most:
                await self._wait_for_room()
        finally:
            self._is_filled = True
            self._wake()

    async def _wait_for_room(self) -> None:
        self._room = self._loop.create_future()
        await self._room

    def _wake(self) -> None:
        if not self._is_waking:
            self._is_waking = True
            self._loop.call_soon(self._start_workers, context=self._context)

    def _start_workers(self) -> None:
        while self._queue and len(self._busy) < self._most:
            _start_now(self._loop, self._work())
        self._is_waking = False
        self._end_if_done()

    async def _work(self) -> None:
        queue, task = self._queue, asyncio.current_task()
        self._busy.add(task)
        try:
            while queue:
                if self._room:
                    _resolve(self._room)
                    self._room = None
                if isinstance(queue[0], (Request, Unbuilt)):
                    self._sift(queue)
                if queue:
                    await self._process(queue.popleft())
        finally:
            self._busy.remove(task)
            if queue:
                self._wake()
            self._end_if_done()

    def _end_if_done(self) -> None:
        if self._is_filled and not (self._queue or self._busy or self._is_waking):
            self._loop.call_soon(_resolve, self._done)


def _resolve(future: asyncio.Future[None]) -> None:
    if not future.done():
        future.set_result(None)


def _start_now(loop: Any, coroutine: Coroutine[Any, Any, None]) -> None:
    """Runs a new task until it first waits. No other task may be running."""
    if sys.version_info >= (3, 12):
        asyncio.Task(coroutine, loop=loop, eager_start=True)
        return
    # A new task asks its loop to call its first step soon.
    steps: list[Callable[[], object]] = []

    def catch(step: Any, *arguments: Any, context: Context | None = None) -> Any:
        if context is not None and isinstance(getattr(step, "__self__", None), asyncio.Task):
            return steps.append(lambda: context.run(step, *arguments))
        return call_soon(step, *arguments, context=context)

    own, call_soon = vars(loop).get("call_soon"), loop.call_soon
    loop.call_soon = catch
    try:
        loop.create_task(coroutine)
    finally:
        if own:
            loop.call_soon = own
        else:
            del loop.call_soon
    for step in steps:
        step()
