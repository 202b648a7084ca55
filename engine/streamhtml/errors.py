"""The engine's errors. Each keeps its details in `args`, so that it survives pickling."""

from typing import ClassVar


class StreamHtmlError(Exception):
    """The base class of the errors that this package defines."""


class LimitExceeded(StreamHtmlError):
    """A page or a query exceeded one of the `Limits`. Each limit has its own subclass."""

    #: The field of `Limits` that was exceeded.
    name: ClassVar[str]
    _problem: ClassVar[str]

    def __str__(self) -> str:
        if type(self) is LimitExceeded:
            return super().__str__()
        return (
            f"{self._problem.format(self)}; to allow more, raise Limits({self.name}=...) "
            f"or, in Scrapy, the STREAMHTML_{self.name.upper()} setting"
        )


class _SizeExceeded(LimitExceeded):
    def __init__(self, size: int, limit: int) -> None:
        super().__init__(size, limit)
        #: The size that had been reached when the work stopped.
        self.size = size
        self.limit = limit


class InputTooLarge(_SizeExceeded):
    """A document that would be kept in memory is longer than `max_input`."""

    name = "max_input"
    _problem = "the input has {0.size:,} bytes, and max_input is {0.limit:,}"


class TokenTooLarge(_SizeExceeded):
    """A tag, a comment or a value that must be held whole is longer than `max_token`."""

    name = "max_token"
    _problem = "a tag, comment or value is longer than max_token, {0.limit:,} bytes"


class TooDeep(_SizeExceeded):
    """More than `max_depth` elements are open at once."""

    name = "max_depth"
    _problem = "elements are nested deeper than max_depth, {0.limit:,}"


class TooManyNodes(_SizeExceeded):
    """A tree would have more than `max_nodes` nodes."""

    name = "max_nodes"
    _problem = "the document has more nodes than max_nodes, {0.limit:,}"


class TooManyCopies(TooManyNodes):
    """The html5 tree would repeat too many bytes of unclosed formatting tags.

    The limit is in proportion to `max_nodes`, but `size` and `limit` are in bytes.
    """

    _problem = (
        "the page leaves formatting elements open, and the html5 tree would repeat more than "
        "{0.limit:,} bytes of their tags, which is in proportion to max_nodes"
    )


class ResultTooLarge(_SizeExceeded):
    """What one call would return takes more than `max_result` bytes."""

    name = "max_result"
    _problem = "the results would take more than max_result, {0.limit:,} bytes"


class BudgetExceeded(LimitExceeded):
    """One parse or one query took more than `budget` seconds of CPU time."""

    name = "budget"
    _problem = "the time budget of {0.budget:g} s ran out with {0.parsed:,} bytes parsed"

    def __init__(self, budget: float, parsed: int) -> None:
        super().__init__(budget, parsed)
        self.budget = budget
        self.parsed = parsed


class DocumentClosed(StreamHtmlError, ValueError):
    """A document, or one of its nodes, was used after `close()`."""

    def __str__(self) -> str:
        return "the document is closed: read its nodes before close() or inside its with block"


class NotInProfile(StreamHtmlError, ValueError):
    """A document was asked for positions or errors, but its `profile` does not keep them."""

    def __init__(self, wanted: str, profile: str, sufficient: str) -> None:
        super().__init__(wanted, profile, sufficient)

    def __str__(self) -> str:
        return "the {1!r} profile keeps no {0}: parse with profile={2!r}".format(*self.args)


class IncompleteDocument(StreamHtmlError, ValueError):
    """An XML document ends before its root element closes, or has none."""

    def __init__(self, root: str | None) -> None:
        super().__init__(root)
        #: The name of the root element, or `None` if there is none.
        self.root = root

    def __str__(self) -> str:
        if self.root is None:
            return "the document ends before any root element: it is empty, cut short or not XML"
        return f"the document ends before its root element <{self.root:.100}> closes"


class ConversionError(StreamHtmlError, ValueError):
    """A field's `convert` function or `item` class raised an exception.

    That exception is this one's `__cause__`. `field` is the field's name, and `value` is what could
    not be converted.
    """

    def __init__(self, field: str, value: object, problem: str) -> None:
        super().__init__(field, value, problem)
        #: A field of a row is named with the path to it, as in "offers.price".
        self.field = field
        self.value = value

    def __str__(self) -> str:
        return f"field {self.field!r} cannot convert {self.value!r:.300}: {self.args[2]}"


class MissingField(StreamHtmlError, ValueError):
    """A field with `required=True` had no match. `field` is its name, as in `ConversionError`."""

    def __init__(self, field: str, selector: str) -> None:
        super().__init__(field, selector)
        self.field = field
        self.selector = selector

    def __str__(self) -> str:
        return f"field {self.field!r} is required, and nothing matches {self.selector!r}"


class XPathError(ValueError):
    """An XPath expression is malformed, or cannot be evaluated.

    It stays inside the engine. As in parsel, callers get a plain ValueError that quotes the query.
    """
