"""The errors of a handover, in which lxml takes over a page for code that needs its objects."""

from streamhtml import BudgetExceeded, StreamHtmlError


class HandoverError(StreamHtmlError):
    """A node has no lxml object, because lxml lost it when it parsed the page."""

    def __str__(self) -> str:
        return (
            "this node has no .root, because lxml loses it: lxml drops everything after a depth "
            "of 2,048 elements, and the comments of a page that has nothing else. "
            "get(), css(), xpath() and attrib still work on it"
        )


class SlowHandover(BudgetExceeded):
    _problem = "a tag has more attributes than lxml may be given for .root in {0.budget:g} s"
