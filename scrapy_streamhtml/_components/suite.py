"""Puts the responses that a project's tests make for themselves on the engine."""

from functools import cached_property
from typing import Any

from scrapy.http import JsonResponse, TextResponse
from scrapy.utils.project import get_project_settings

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._components import patch
from scrapy_streamhtml._crawl import running
from scrapy_streamhtml._crawl.meta import has_meta, is_left_alone, meta_of
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._document.attachment import attach
from scrapy_streamhtml._http.content_types import is_xml
from scrapy_streamhtml._responses.base import EngineResponse
from scrapy_streamhtml._responses.iterating import with_iterators
from scrapy_streamhtml.response import StreamHtmlResponse

_ADDED_NAMES = {
    name
    for name in vars(EngineResponse)
    if not hasattr(TextResponse, name) and not name.startswith("_")
}


class Suite:
    """Applies STREAMHTML_PATCH, and gives a plain TextResponse what the middleware would."""

    def __init__(self) -> None:
        self._is_running = False

    def start(self) -> None:
        if self._is_running:
            return
        if not patch.apply(self):
            raise RuntimeError("STREAMHTML_PATCH cannot be applied. The log says why.")
        self._is_running = True
        running.choose_for_stock_responses(self._options_for)
        TextResponse.__getattr__ = _added_attribute  # type: ignore[attr-defined]

    def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            del TextResponse.__getattr__  # type: ignore[attr-defined]
            running.choose_for_stock_responses(None)
            patch.undo(self)

    @cached_property
    def _options(self) -> Options:
        return Options.from_settings(get_project_settings())

    def _options_for(self, response: TextResponse) -> PageOptions:
        options, request = self._options, response.request
        tree = meta_of(request, options).tree if has_meta(request) else options.tree
        return PageOptions(tree, options.limits, scripting=options.scripting)


def _added_attribute(response: TextResponse, name: str) -> Any:
    """During a test's own crawl there are none, since the middleware then decides."""
    is_ours = name in _ADDED_NAMES and not is_left_alone(response.request)
    options = running.options_for_stock(response) if is_ours else None
    if options is None or isinstance(response, JsonResponse):
        # This raises the usual error, such as that for `meta` without a request.
        return object.__getattribute__(response, name)
    if is_xml(response):
        return object.__getattribute__(with_iterators(response, options), name)
    # The copy then shares the selector, with its edits.
    _ = response.selector
    twin = recast(response, StreamHtmlResponse)
    attach(twin, options)
    return getattr(twin, name)
