"""What `parsel.Selector(...)` gives while STREAMHTML_PATCH applies."""

from typing import Any

import parsel

from scrapy_streamhtml._compat.selectors import NO_ROOT_IN_PARSEL, PARSEL_PARAMETERS
from scrapy_streamhtml._selector import selector


class Selector(selector.Selector):
    """The engine's Selector with the arguments of parsel's. It has that name for repr()."""

    __slots__ = ()

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        named = dict(zip(PARSEL_PARAMETERS, args, strict=False))
        if len(named) < len(args) or named.keys() & kwargs.keys():
            raise TypeError("Selector() got too many arguments, or one of them twice")
        named = {"root": NO_ROOT_IN_PARSEL, **named, **kwargs}
        if named["root"] is NO_ROOT_IN_PARSEL:
            super().__init__(None, **named)
        else:
            # Before 2.18, Scrapy's constructor would call a value from JSON "html".
            self._page = self.response = None
            parsel.Selector.__init__(self, **named)
