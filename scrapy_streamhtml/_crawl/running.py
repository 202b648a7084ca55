"""The crawls that are running, for selectors that are made from a str and so have no response.

Such a selector is counted in its crawl's report, and checked by its crawl's STREAMHTML_VERIFY.
"""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import fields, replace
from typing import Any

from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._crawl.verifying import Verifier
from streamhtml import Limits

_running: list[Crawl] = []
#: The response whose text was read last, the id() of that text, and the response's options.
_last_read: tuple[weakref.ref[Any], int, PageOptions] | None = None
#: In a project's tests, gives the options for a response that no middleware has seen.
_for_stock_responses: Callable[[Any], PageOptions] | None = None


class Crawl:
    """`options` are for HTML that cannot be traced to a response, such as a part of some JSON."""

    def __init__(self, options: PageOptions, verifier: Verifier | None) -> None:
        self._options = options
        self._verifier = verifier
        self._pages: weakref.WeakValueDictionary[str, PageOptions] = weakref.WeakValueDictionary()

    def start(self) -> None:
        _running.append(self)

    def stop(self) -> None:
        if self in _running:
            _running.remove(self)

    def add(self, url: str, options: PageOptions) -> None:
        self._pages[url] = options

    def _options_for(self, theirs: PageOptions | None) -> PageOptions:
        if theirs is not None:
            return replace(
                self._options, stats=theirs.stats, usage=theirs.usage, verifier=theirs.verifier
            )
        if self._verifier and self._verifier.chooses_text():
            return replace(self._options, verifier=self._verifier)
        return self._options


@contextmanager
def outside_crawls() -> Iterator[None]:
    """For the plugin's own use of selectors, which no crawl is to count."""
    crawls, _running[:] = _running.copy(), []
    try:
        yield
    finally:
        _running[:0] = crawls


def choose_for_stock_responses(choose: Callable[[Any], PageOptions] | None) -> None:
    global _for_stock_responses
    _for_stock_responses = choose


def options_for_stock(response: object) -> PageOptions | None:
    is_asked = response is not None and not _running
    return _for_stock_responses(response) if _for_stock_responses and is_asked else None


def note_text_read(response: Any, text: str, options: PageOptions) -> None:
    """Lets `Selector(text=response.text)` be traced to the response."""
    global _last_read
    _last_read = weakref.ref(response), id(text), options


def options_for_text(text: object, url: object) -> PageOptions:
    """The text is traced to a response by its identity, or by the URL that a page object gives."""
    crawls = _running[::-1]
    if not crawls:
        return DEFAULT_OPTIONS
    # A response keeps its text, so no other str has that id while the response is alive.
    if _last_read and _last_read[0]() is not None and _last_read[1] == id(text):
        for crawl in crawls:
            if crawl._options.stats is _last_read[2].stats:
                return crawl._options_for(_last_read[2])
    options = _options_by_url(crawls, url)
    if len(crawls) == 1:
        return options
    # Any of the crawls may be asking, and one's limits must not fail another's pages.
    return replace(options, limits=_loosest([crawl._options.limits for crawl in crawls]))


def _options_by_url(crawls: list[Crawl], url: object) -> PageOptions:
    for crawl in crawls if isinstance(url, str) else ():
        if (options := crawl._pages.get(str(url))) is not None:
            return crawl._options_for(options)
    return crawls[0]._options_for(None)


def _loosest(choices: list[Limits]) -> Limits:
    values: dict[str, Any] = {}
    for field in fields(Limits):
        given = [getattr(limits, field.name) for limits in choices]
        values[field.name] = None if None in given else max(given)
    return Limits(**values)
