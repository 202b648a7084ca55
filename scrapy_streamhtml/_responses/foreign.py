"""Puts another plugin's response on the engine, as an instance of a subclass of its class."""

from functools import cache
from typing import Any

from scrapy.http import TextResponse

from scrapy_streamhtml._document.attachment import options_of
from scrapy_streamhtml._responses.base import OPTION_NAMES, EngineResponse, inherit_options
from scrapy_streamhtml._responses.subclasses import KeepsItsClass, namesake

_ADDED_NAMES = {name for name in vars(EngineResponse) if not hasattr(TextResponse, name)}


class _Option:
    """Reads like EngineResponse's property, but a program may set the name for a use of its own."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, response: EngineResponse | None, cls: type | None = None) -> Any:
        return self if response is None else getattr(options_of(response), self._name)


class _KeepsItsOptions(KeepsItsClass):
    __slots__ = ()

    def replace(self: Any, *args: Any, **kwargs: Any) -> Any:
        ours = (name for name in OPTION_NAMES if not hasattr(self.original_class, name))
        changes = {name: kwargs.pop(name) for name in ours if name in kwargs}
        replaced = super().replace(*args, **kwargs)  # type: ignore[misc]
        if type(replaced) is type(self):
            inherit_options(replaced, self, **changes)
        return replaced


@cache
def on_engine(cls: type[TextResponse]) -> Any:
    options = {name: _Option(name) for name in OPTION_NAMES if not hasattr(cls, name)}
    # The plugin's own methods come first, and reach ours through super().
    bases = (EngineResponse,) if cls is TextResponse else (cls, EngineResponse)
    return namesake(cls, _KeepsItsOptions, *bases, **options)


def reason_to_skip(response: TextResponse) -> str | None:
    """Why a response has to stay as it is, if it does."""
    if isinstance(response, EngineResponse):
        return None
    if type(response).selector is not TextResponse.selector:
        return "own_selector"
    return None if _ADDED_NAMES.isdisjoint(getattr(response, "__dict__", ())) else "own_attribute"
