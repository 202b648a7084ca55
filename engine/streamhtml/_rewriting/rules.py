"""What one call of `on()` registers."""

from collections.abc import Callable
from inspect import iscoroutinefunction
from typing import Any, NamedTuple

from streamhtml._rewriting.handles import Element, SourceComment, TextFragment

ElementHandler = Callable[[Element, Any], object]
TextHandler = Callable[[TextFragment, Any], object]
CommentHandler = Callable[[SourceComment, Any], object]


class Rule(NamedTuple):
    #: None stands for the whole page.
    selector: str | None
    element: ElementHandler | None
    text: TextHandler | None
    end: ElementHandler | None
    comment: CommentHandler | None
    collect_text: bool
    #: A rule that was pickled without this field gets the default.
    whole_text: bool = False

    def check(self) -> None:
        if not isinstance(self.selector, str | None):
            raise TypeError(f"selector must be a str or None, not {self.selector!r}")
        handlers = {kind: getattr(self, kind) for kind in ("element", "text", "end", "comment")}
        for kind, handler in handlers.items():
            if handler is not None:
                check_callback(kind, handler)
        if all(handler is None for handler in handlers.values()):
            raise TypeError("on() needs at least one of element=, text=, end= and comment=")
        if self.selector is None and not (self.element is None and self.end is None):
            raise TypeError("the whole page is no element; use the selector '*' for every element")
        if self.collect_text and self.end is None:
            raise TypeError("collect_text needs an end= handler to give the text to")
        if self.whole_text and self.text is None:
            raise TypeError("whole_text needs a text= handler to give the text to")


def check_callback(name: str, callback: object) -> None:
    """Refuses what is not callable, and async functions, which would never be awaited."""
    if not callable(callback) or iscoroutinefunction(callback):
        raise TypeError(f"{name} must be a plain function (not async), not {callback!r}")
