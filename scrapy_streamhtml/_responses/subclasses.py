"""Adds our methods to a response of any class, which it stays an instance of."""

import copy
from typing import Any, ClassVar

from scrapy.http import Response, TextResponse

from scrapy_streamhtml._compat.responses import cache_selector, recast
from scrapy_streamhtml._document.attachment import detach


class KeepsItsClass:
    """Stands before the original class, whose methods need not call super()."""

    __slots__ = ()
    original_class: ClassVar[type[Response]]

    def __reduce_ex__(self: Any, protocol: Any) -> tuple[Any, ...]:
        """It is stored as its original class, and so can be read without us."""
        original = recast(self, self.original_class)
        detach(original)
        if isinstance(original, TextResponse):
            cache_selector(original, None)
        return copy.copy, (original,)


def namesake(cls: type[Response], *bases: type, **members: Any) -> Any:
    """A subclass with the same name and module, which is what the HTTP cache records."""
    names = {"__module__": cls.__module__, "__qualname__": cls.__qualname__, "original_class": cls}
    return type(cls)(cls.__name__, bases, names | members)  # type: ignore[misc]
