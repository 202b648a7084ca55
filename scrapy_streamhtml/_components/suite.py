"""Puts the responses that a project's tests make for themselves on the engine."""

from functools import cached_property
from typing import Any

from scrapy.http import HtmlResponse, TextResponse
from scrapy.utils.project import get_project_settings

from scrapy_streamhtml._compat.responses import recast
from scrapy_streamhtml._components import patch
from scrapy_streamhtml._crawl import running
from scrapy_streamhtml._crawl.meta import meta_of
from scrapy_streamhtml._crawl.page_options import PageOptions
from scrapy_streamhtml._crawl.settings import Options
from scrapy_streamhtml._document.attachment import attach
from scrapy_streamhtml._responses.base import EngineResponse
from scrapy_streamhtml.response import StreamHtmlResponse

_ADDED_METHODS = {
    name
    for name, member in vars(EngineResponse).items()
    if callable(member) and not hasattr(TextResponse, name) and not name.startswith("_")
}


class Suite:
    """Applies STREAMHTML_PATCH, and gives a plain HtmlResponse what the middleware would."""

    def __init__(self) -> None:
        self._is_running = False

    def start(self) -> None:
        if self._is_running:
            return
        if not patch.apply(self):
            raise RuntimeError("STREAMHTML_PATCH cannot be applied. The log says why.")
        self._is_running = True
        running.choose_for_stock_responses(self._options_for)
        HtmlResponse.__getattr__ = lambda page, name: self._method_of(page, name)  # type: ignore[attr-defined]

    def stop(self) -> None:
        if self._is_running:
            self._is_running = False
            del HtmlResponse.__getattr__  # type: ignore[attr-defined]
            running.choose_for_stock_responses(None)
            patch.undo(self)

    @cached_property
    def _options(self) -> Options:
        return Options.from_settings(get_project_settings())

    def _options_for(self, response: TextResponse) -> PageOptions:
        options = self._options
        tree = meta_of(response.request, options).tree if response.request else options.tree
        return PageOptions(tree, options.limits, scripting=options.scripting)

    def _method_of(self, response: HtmlResponse, name: str) -> Any:
        if name not in _ADDED_METHODS:
            # This raises the usual error, such as that for `meta` without a request.
            return object.__getattribute__(response, name)
        # The copy then shares the selector, with its edits.
        _ = response.selector
        twin = recast(response, StreamHtmlResponse)
        attach(twin, self._options_for(response))
        return getattr(twin, name)
