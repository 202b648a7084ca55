"""The crawls that are running, for selectors that are made from a str and so have no response.

Such a selector is counted in its crawl's report, and checked by its crawl's STREAMHTML_VERIFY.
"""

from __future__ import annotations

import weakref
from dataclasses import fields, replace
from typing import TYPE_CHECKING, Any

from scrapy_streamhtml._selector.options import DEFAULT_OPTIONS, PageOptions
from streamhtml import Limits

if TYPE_CHECKING:
    from scrapy_streamhtml._verifying import Verifier

_running: list[Crawl] = []
_last_read: weakref.ref[Any] | None = None


class Crawl:
    """`options` are for HTML that cannot be traced to a response, such as a part of some JSON."""

    def __init__(self, options: PageOptions, verifier: Verifier | None) -> None:
        self._options = options
        self._verifier = verifier
        self._responses: weakref.WeakValueDictionary[str, Any] = weakref.WeakValueDictionary()

    def start(self) -> None:
        _running.append(self)

    def stop(self) -> None:
        if self in _running:
            _running.remove(self)

    def add(self, response: Any) -> None:
        self._responses[response.url] = response

    def _options_for(self, response: Any) -> PageOptions:
        if response is not None:
            theirs = response._streamhtml_options
            return replace(
                self._options, stats=theirs.stats, usage=theirs.usage, verifier=theirs.verifier
            )
        if self._verifier and self._verifier.chooses_text():
            return replace(self._options, verifier=self._verifier)
        return self._options


def note_text_read(response: Any) -> None:
    """Lets `Selector(text=response.text)` be traced to the response."""
    global _last_read
    _last_read = weakref.ref(response)


def options_for_text(text: object, url: object) -> PageOptions:
    """The text is traced to a response by its identity, or by the URL that a page object gives."""
    crawls = _running[::-1]
    if not crawls:
        return DEFAULT_OPTIONS
    response = _last_read() if _last_read else None
    if response is not None and response._streamhtml_text is text:
        for crawl in crawls:
            if crawl._options.stats is response._streamhtml_options.stats:
                return crawl._options_for(response)
    options = _options_by_url(crawls, url)
    if len(crawls) == 1:
        return options
    # Any of the crawls may be asking, and one's limits must not fail another's pages.
    return replace(options, limits=_loosest([crawl._options.limits for crawl in crawls]))


def _options_by_url(crawls: list[Crawl], url: object) -> PageOptions:
    for crawl in crawls if isinstance(url, str) else ():
        if (response := crawl._responses.get(str(url))) is not None:
            return crawl._options_for(response)
    return crawls[0]._options_for(None)


def _loosest(choices: list[Limits]) -> Limits:
    values: dict[str, Any] = {}
    for field in fields(Limits):
        given = [getattr(limits, field.name) for limits in choices]
        values[field.name] = None if None in given else max(given)
    return Limits(**values)
