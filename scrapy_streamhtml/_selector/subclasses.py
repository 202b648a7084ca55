"""Tells whether STREAMHTML_PATCH can put a project's Selector subclass on the engine."""

from collections.abc import Iterator
from types import CodeType

import parsel
import scrapy


def conflict(cls: type[parsel.Selector], ours: type[parsel.Selector]) -> str | None:
    """Why a class made from both `cls` and `ours` would not behave as `cls` does."""
    stock = scrapy.Selector if issubclass(cls, scrapy.Selector) else parsel.Selector
    added = set(dir(ours)) - set(dir(stock))
    # A public method of the project's simply overrides ours. These names hold our state and steps.
    reserved = {name for name in added if name == "response" or name[0] == "_" != name[1]}
    for base in cls.__mro__:
        if base in ours.__mro__:
            continue
        used = {*vars(base), *(name for code in _code_of(base) for name in code.co_names)}
        if clashes := sorted(used & reserved):
            return f"it uses the name {clashes[0]}, which the engine's Selector needs for itself"
        if issubclass(base, parsel.Selector) and _skips_super(vars(base).get("__init__")):
            return "its __init__ names its base class, where it would have to use super()"
    return None


def _code_of(cls: type) -> Iterator[CodeType]:
    for member in vars(cls).values():
        for function in (member, getattr(member, "fget", None), getattr(member, "fset", None)):
            if isinstance(code := getattr(function, "__code__", None), CodeType):
                yield code


def _skips_super(constructor: object) -> bool:
    names = getattr(getattr(constructor, "__code__", None), "co_names", ())
    return "__init__" in names and "super" not in names
