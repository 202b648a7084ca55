"""The response class that the middleware swaps in."""

from __future__ import annotations

from dataclasses import asdict
from typing import Any

from scrapy.http import HtmlResponse

from scrapy_streamhtml._compat import responses
from scrapy_streamhtml._engine import DEFAULT_LIMITS
from scrapy_streamhtml._responses.base import OPTION_NAMES, EngineResponse, inherit_options
from scrapy_streamhtml._selector.options import PageOptions
from streamhtml import Limits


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
        if tree != "lxml" or limits is not None or scripting:
            limits = DEFAULT_LIMITS if limits is None else limits
            self._streamhtml_options = PageOptions(tree, limits, scripting=scripting)
        super().__init__(*args, **kwargs)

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
        limits = asdict(self.limits)
        # The first release has no such limit, and its workers may share a queue with ours.
        if self.limits.max_result == DEFAULT_LIMITS.max_result:
            del limits["max_result"]
        return {**fields, **_options_of(self), "limits": limits}

    @classmethod
    def from_dict(cls, d: dict[str, Any]) -> Any:
        """The response that to_dict() described."""
        d = {**d, "limits": Limits(**d.get("limits", {}))}
        return super().from_dict(d) if responses.HAS_DICT_FORM else responses.from_dict(cls, d)

    def __reduce__(self) -> tuple[Any, ...]:
        """Leaves out the document and the crawler's stats."""
        builtin = vars(StreamHtmlResponse(self.url))
        added = {
            name: value
            for name, value in vars(self).items()
            if name not in builtin and not name.startswith("_streamhtml_")
        }
        state = (added or None, {"request": self.request, "certificate": self.certificate})
        return _restore, (type(self), self.to_dict()), state


def _options_of(response: StreamHtmlResponse) -> dict[str, Any]:
    return {name: getattr(response, name) for name in OPTION_NAMES}


def _restore(cls: type[StreamHtmlResponse], fields: dict[str, Any]) -> Any:
    """Pickles name this function. Twisted's way of pickling methods breaks class methods."""
    return cls.from_dict(fields)
