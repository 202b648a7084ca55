"""What a query asks for."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from functools import partial
from typing import Any

Convert = Callable[[Any], Any]
Fields = tuple[tuple[str, "Field"], ...]
#: The raw values for each field of a page or a row: a count, a list of strings, or a list of rows,
#: each of which is a Found again.
Found = list[Any]


class Kind(IntEnum):
    FIRST = 0
    EVERY = 1
    COUNT = 2
    ROWS = 3


_NAMES = {kind: kind.name.lower() for kind in Kind}


@dataclass(frozen=True, slots=True, repr=False)
class Field:
    """One value that a `Query` extracts: a selector, and what to do with its matches.

    Create fields with `first()`, `every()`, `count()` and `rows()` rather than directly. They are
    immutable and can be pickled, as long as their options can.
    """

    kind: Kind
    css: str | None
    xpath: str | None
    default: Any = None
    convert: Convert | None = None
    text: bool = False
    fields: Fields = ()
    item: Callable[..., Any] | None = None
    required: bool = False

    def __post_init__(self) -> None:
        name = _NAMES[self.kind]
        if (self.css is None) == (self.xpath is None):
            raise TypeError(f"{name}() takes either a CSS selector or xpath=")
        if not isinstance(self.selector, str):
            raise TypeError(f"the selector of {name}() must be a str, not {self.selector!r}")
        for option, value in (("convert", self.convert), ("item", self.item)):
            if value is not None and not callable(value):
                raise TypeError(f"{option}= of {name}() must be callable, not {value!r}")
        if self.required and self.default is not None:
            raise TypeError(f"{name}() takes either required=True or a default")

    @property
    def selector(self) -> Any:
        """The field's CSS selector or XPath expression, whichever it was given."""
        return self.xpath if self.css is None else self.css

    def _definition(self) -> partial[Field]:
        """The call that creates this field.

        Pickles store this call, because it will work in later releases even if the class changes.
        """
        options = {
            "fields": dict(self.fields) if self.kind is Kind.ROWS else None,
            "xpath": self.xpath,
            "default": self.default,
            "convert": self.convert,
            "text": self.text or None,
            "item": self.item,
            "required": self.required or None,
        }
        return partial(
            (first, every, count, rows)[self.kind],
            *([] if self.css is None else [self.css]),
            **{option: value for option, value in options.items() if value is not None},
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return self._definition(), ()

    def __repr__(self) -> str:
        call = self._definition()
        arguments = [*map(repr, call.args), *(f"{k}={v!r}" for k, v in call.keywords.items())]
        return f"{call.func.__name__}({', '.join(arguments)})"


def first(
    css: str | None = None,
    *,
    xpath: str | None = None,
    default: Any = None,
    convert: Convert | None = None,
    text: bool = False,
    required: bool = False,
) -> Field:
    """A field for the first match, as `css(...).get(default)` gives it.

    Give either a CSS selector or `xpath`. With `text`, the value is all the text in the match, with
    its whitespace normalized. `convert` is applied to a match, but not to the default. With
    `required`, a page or a row without a match raises `MissingField`.
    """
    return Field(Kind.FIRST, css, xpath, default, convert, bool(text), required=bool(required))


def every(
    css: str | None = None,
    *,
    xpath: str | None = None,
    default: Any = None,
    convert: Convert | None = None,
    text: bool = False,
    required: bool = False,
) -> Field:
    """A field for the list of all matches, as `css(...).getall()` gives it.

    Give either a CSS selector or `xpath`. `text`, `convert` and `required` work as in `first()`.
    `default`, if given, is returned in place of an empty list.
    """
    return Field(Kind.EVERY, css, xpath, default, convert, bool(text), required=bool(required))


def count(
    css: str | None = None,
    *,
    xpath: str | None = None,
    default: Any = None,
    convert: Convert | None = None,
) -> Field:
    """A field for the number of matches.

    Give either a CSS selector or `xpath`. `convert` is applied to the number. `default`, if given,
    is returned in place of 0, and is not converted.
    """
    return Field(Kind.COUNT, css, xpath, default, convert)


def rows(
    css: str | Mapping[str, Field] | None = None,
    fields: Mapping[str, Field] | None = None,
    *,
    xpath: str | None = None,
    item: Callable[..., Any] | None = None,
    default: Any = None,
    convert: Convert | None = None,
    required: bool = False,
) -> Field:
    """A field for a list of rows: a dict of `fields` for each matching element, in page order.

    Give either a CSS selector or `xpath`. The selectors of `fields` run on the row's element. If
    `item` is given, such as a dataclass or a Scrapy item class, it is called with each row's values
    as keyword arguments. `convert` is then applied to each row. `default`, if given, is returned in
    place of an empty list. With `required`, an empty list raises `MissingField`.
    """
    if isinstance(css, Mapping):
        if fields is not None:
            raise TypeError("rows() takes a selector and then its fields")
        css, fields = None, css
    return Field(
        Kind.ROWS, css, xpath, default, convert, False, as_fields(fields), item, bool(required)
    )


def as_fields(fields: Mapping[str, Field] | None) -> Fields:
    if not isinstance(fields, Mapping):
        raise TypeError(f"fields must be a mapping from names to fields, not {fields!r}")
    for name, field in fields.items():
        if not isinstance(name, str):
            raise TypeError(f"the name of a field must be a str, not {name!r}")
        if not isinstance(field, Field):
            raise TypeError(
                f"field {name!r} must be first(...), every(...), count(...) or rows(...), "
                f"not {field!r}"
            )
    return tuple(fields.items())
