"""Puts another plugin's response on the engine, as an instance of a subclass of its class."""

from __future__ import annotations

import copy
from functools import cache
from typing import Any, ClassVar

from scrapy.http import HtmlResponse, JsonResponse, Response, TextResponse, XmlResponse
from scrapy.responsetypes import responsetypes

from scrapy_streamhtml._compat import responses
from scrapy_streamhtml._responses.base import (
    OPTION_NAMES,
    EngineResponse,
    forget_engine,
    inherit_options,
)

_ADDED_NAMES = {name for name in vars(EngineResponse) if not hasattr(TextResponse, name)}


class _Option:
    """Reads like EngineResponse's property, but a program may set the name for a use of its own."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, response: EngineResponse | None, cls: type | None = None) -> Any:
        return self if response is None else getattr(response._streamhtml_options, self._name)


class _KeepsItsClass:
    """Stands before the plugin's class, whose methods need not call super()."""

    __slots__ = ()
    _streamhtml_original: ClassVar[type[TextResponse]]

    def replace(self: Any, *args: Any, **kwargs: Any) -> Any:
        ours = (name for name in OPTION_NAMES if not hasattr(self._streamhtml_original, name))
        changes = {name: kwargs.pop(name) for name in ours if name in kwargs}
        replaced = super().replace(*args, **kwargs)  # type: ignore[misc]
        if type(replaced) is type(self):
            inherit_options(replaced, self, **changes)
        return replaced

    def __reduce_ex__(self: Any, protocol: Any) -> tuple[Any, ...]:
        """It is stored as the plugin's own class, and so can be read without us."""
        original = responses.recast(self, self._streamhtml_original)
        forget_engine(original)
        responses.cache_selector(original, None)
        return copy.copy, (original,)


@cache
def on_engine(cls: type[TextResponse]) -> type[EngineResponse]:
    """The subclass has the same name and module, which is what the HTTP cache records."""
    names = {
        "__module__": cls.__module__,
        "__qualname__": cls.__qualname__,
        "_streamhtml_original": cls,
        **{name: _Option(name) for name in OPTION_NAMES if not hasattr(cls, name)},
    }
    # The plugin's own methods come first, and reach ours through super().
    bases = (EngineResponse,) if cls is TextResponse else (cls, EngineResponse)
    return type(cls)(cls.__name__, (_KeepsItsClass, *bases), names)  # type: ignore[misc, no-any-return]


def is_html(response: Response) -> bool:
    """Some plugins give every page the same TextResponse subclass, so the headers count too."""
    if isinstance(response, HtmlResponse):
        return True
    if not isinstance(response, TextResponse) or isinstance(response, XmlResponse | JsonResponse):
        return False
    cls = responsetypes.from_args(headers=response.headers, url=response.url, body=response.body)
    return cls is HtmlResponse


def reason_to_skip(response: TextResponse) -> str | None:
    """Why a response has to stay as it is, if it does."""
    if isinstance(response, EngineResponse):
        return None
    if type(response).selector is not TextResponse.selector:
        return "own_selector"
    return None if _ADDED_NAMES.isdisjoint(getattr(response, "__dict__", ())) else "own_attribute"
