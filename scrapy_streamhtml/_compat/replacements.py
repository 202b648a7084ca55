"""Finds a definition that we copy, and that a project has replaced in memory (a monkey patch).

Our copy would not call the replacement, and so would give other results than the library.
"""

import sys
from collections.abc import Iterator
from functools import partial, partialmethod
from typing import Any

from scrapy_streamhtml._compat.originals import Library
from scrapy_streamhtml._compat.parts import PARTS, Part

_TRUSTED = {"parsel", "scrapy", "scrapy_streamhtml", "w3lib", *sys.stdlib_module_names}
#: parsel's older names for the same methods, which can be replaced on their own.
_ALIASES = {"get": ["extract", "extract_first"], "getall": ["extract"]}


def find_replacement(part: Part, libraries: dict[str, Library]) -> str | None:
    """Says who has replaced what, if anyone has."""
    for module in part.copied:
        library = libraries[module.partition(".")[0]]
        for name, value in _definitions(part, module, library):
            if author := _foreign_author(value):
                return f"{author} has replaced {module}.{name}"
    return None


def _definitions(part: Part, module: str, library: Library) -> Iterator[tuple[str, Any]]:
    # Nobody can have changed a module that has not been imported.
    namespace = getattr(sys.modules.get(module), "__dict__", {})
    # A function may also be replaced in a module that imports it.
    for name in _copied_names(*PARTS):
        if "." not in name:
            yield name, namespace.get(name)
    methods = {name.rpartition(".")[2] for name in _copied_names(part)}
    methods |= {alias for name in methods for alias in _ALIASES.get(name, ())}
    for name in part.copied[module]:
        owner, _, method = name.partition(".")
        cls = namespace.get(owner)
        for member, value in vars(cls).items() if isinstance(cls, type) else ():
            if method:
                is_copied = member in (method, *_ALIASES.get(method, ()))
            else:  # The whole class is copied, but a method that was merely added does no harm.
                is_copied = bool(_foreign_author(value)) and (
                    member in methods or f"def {member}(" in library.source(module)
                )
            if is_copied:
                yield f"{owner}.{member}", value


def _copied_names(*parts: Part) -> list[str]:
    return [name for part in parts for names in part.copied.values() for name in names]


def _foreign_author(value: Any) -> str | None:
    """The module that a function's code is from. functools.wraps would disguise `__module__`."""
    function = getattr(value, "fget", getattr(value, "__func__", value))
    if isinstance(function, (partial, partialmethod)):
        return f"functools.{type(function).__name__}"
    module = getattr(function, "__globals__", {}).get("__name__")
    if module is None and callable(function) and not isinstance(function, type):
        module = type(function).__module__
    if module == "twisted.internet.defer":  # Scrapy's own methods may have @inlineCallbacks.
        return _foreign_author(getattr(function, "__wrapped__", None))
    return module if isinstance(module, str) and module.partition(".")[0] not in _TRUSTED else None
