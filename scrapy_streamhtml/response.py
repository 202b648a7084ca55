"""The response class that the middleware swaps in."""

from dataclasses import asdict
from operator import methodcaller
from typing import Any, TypeVar, overload

from scrapy.http import HtmlResponse, Response

from scrapy_streamhtml._compat import responses
from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._document.attachment import attach
from scrapy_streamhtml._engine import DEFAULT_LIMITS
from scrapy_streamhtml._responses.base import OPTION_NAMES, EngineResponse, inherit_options
from streamhtml import Limits

_Same = TypeVar("_Same", bound="StreamHtmlResponse")
_Other = TypeVar("_Other", bound=Response)


class StreamHtmlResponse(EngineResponse, HtmlResponse):
    """An HtmlResponse whose selectors run on the engine. Nothing is parsed until the first query.

    `tree` names the shape of the tree and `limits` bounds the parse and each query. With
    `scripting`, the content of `<noscript>` is raw text in the html5 tree.
    """

    def __init__(
        self,
        *args: Any,
        tree: str = "lxml",
        limits: Limits | None = None,
        scripting: bool = False,
        **kwargs: Any,
    ) -> None:
        options = DEFAULT_OPTIONS
        if tree != "lxml" or limits is not None or scripting:
            options = PageOptions(
                tree, DEFAULT_LIMITS if limits is None else limits, scripting=scripting
            )
        attach(self, options)
        super().__init__(*args, **kwargs)

    @overload
    def replace(self, *args: Any, cls: type[_Other], **kwargs: Any) -> _Other: ...
    @overload
    def replace(self: _Same, *args: Any, cls: None = None, **kwargs: Any) -> _Same: ...
    def replace(self, *args: Any, cls: Any = None, **kwargs: Any) -> Any:
        """A new response with other attributes, such as `body`, `tree` or `limits`."""
        if not issubclass(cls or type(self), StreamHtmlResponse):
            return super().replace(*args, cls=cls, **kwargs)
        replaced = super().replace(*args, cls=cls, **{**_options_of(self), **kwargs})
        inherit_options(replaced, self, **_options_of(replaced))
        return replaced

    def to_dict(self) -> dict[str, Any]:
        """The response as plain values, which from_dict() takes."""
        fields = super().to_dict() if responses.HAS_DICT_FORM else responses.as_dict(self)
        return {**fields, **_options_of(self), "limits": asdict(self.limits)}

    @classmethod
    def from_dict(cls, d: dict[str, Any]) -> Any:
        """The response that to_dict() described."""
        d = {**d, "limits": Limits(**d.get("limits", {}))}
        return super().from_dict(d) if responses.HAS_DICT_FORM else responses.from_dict(cls, d)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves out the document and the crawler's stats."""
        builtin = vars(StreamHtmlResponse(self.url))
        added = {name: value for name, value in vars(self).items() if name not in builtin}
        state = (added or None, {"request": self.request, "certificate": self.certificate})
        return methodcaller("from_dict", self.to_dict()), (type(self),), state


def _options_of(response: StreamHtmlResponse) -> dict[str, Any]:
    return {name: getattr(response, name) for name in OPTION_NAMES}


def _restore(cls: type[StreamHtmlResponse], fields: dict[str, Any]) -> Any:
    """The pickles of formats 1 and 2 name this function."""
    return cls.from_dict(fields)
