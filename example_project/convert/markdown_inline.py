"""Writes spans as Markdown that a CommonMark parser reads back with the same text and styles."""

import re
import string
import unicodedata
from collections.abc import Iterator, Sequence
from urllib.parse import quote

from example_project.convert.spans import Span, Style

_REFERENCE = r"&(?=#?\w+;)"
# An underscore deep inside a word, as in snake_case, means nothing.
_MARKUP = re.compile(rf"[\\`*\[\]<~]|{_REFERENCE}|(?<![^\W_]{{2}})_|_(?![^\W_]{{2}})")
_BLOCK_START = re.compile(r"\A(?=[#>+=:|-])|\A\d+(?=[.)](?: |\Z))")
_OPENS, _CLOSES = 1, -1


def render(spans: Sequence[Span]) -> str:
    writer = _Writer()
    for span in _merged(spans):
        writer.add(span)
    return _BLOCK_START.sub(r"\g<0>\\", writer.finish())


def backticks_for(code: str, *, at_least: int) -> str:
    longest = max(map(len, re.findall("`+", code)), default=0)
    return "`" * max(longest + 1, at_least)


def _merged(spans: Sequence[Span]) -> Iterator[Span]:
    """Neighbours of one style are escaped as one text, since they could spell markup together."""
    groups: list[list[Span]] = []
    for span in spans:
        last = groups[-1][-1] if groups else None
        if last and last.style == span.style and not (last.image or span.image or span.starts_code):
            groups[-1].append(span)
        else:
            groups.append([span])
    for first, *others in groups:
        rest = "".join(" " * span.after_space + span.text for span in others)
        yield first._replace(text=first.text + rest)


def _escape(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", text)


def _destination(address: str) -> str:
    return re.sub(_REFERENCE, r"\\&", quote(address, safe="%/:?#@!$&'*+,;=~[]"))


def _content(span: Span) -> str:
    if span.image:
        return f"![{_escape(span.text)}]({_destination(span.image)})"
    if not span.style.code:
        return _escape(span.text)
    ticks = backticks_for(span.text, at_least=1)
    padding = " " * (len(ticks) > 1)
    return f"{ticks}{padding}{span.text}{padding}{ticks}"


class _Writer:
    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._style = Style()
        #: What closes each open style, by the name of its field, outermost first.
        self._closers: dict[str, str] = {}
        #: Which pieces open or close emphasis.
        self._delimiters: dict[int, list[int]] = {_OPENS: [], _CLOSES: []}

    def add(self, span: Span) -> None:
        self._close_for(span.style)
        if span.after_space and self._pieces:
            self._pieces.append(" ")
        if span.style.link and "link" not in self._closers:
            self._open_link(span.style.link)
        for name, length in (("strong", 2), ("emphasis", 1)):
            if getattr(span.style, name) and name not in self._closers:
                self._open_emphasis(name, length)
        self._style = span.style
        if "]:" in span.text and span.style.link:
            # Unescaped in a code span, it would make the line a link reference definition.
            span = span._replace(style=span.style._replace(code=False))
        self._pieces.append(_content(span))

    def finish(self) -> str:
        self._close_for(Style())
        # Mending one delimiter can break the next one outside it, so they go from inside out.
        for index in self._delimiters[_CLOSES]:
            self._mend(index, _CLOSES)
        for index in reversed(self._delimiters[_OPENS]):
            self._mend(index, _OPENS)
        return "".join(self._pieces)

    def _close_for(self, style: Style) -> None:
        while any(getattr(style, name) != getattr(self._style, name) for name in self._closers):
            name, closer = self._closers.popitem()
            if name != "link":
                self._delimiters[_CLOSES].append(len(self._pieces))
            self._pieces.append(closer)

    def _open_link(self, address: str) -> None:
        if self._pieces and self._pieces[-1].endswith("!"):
            self._pieces[-1] = self._pieces[-1][:-1] + "\\!"
        self._pieces.append("[")
        self._closers["link"] = f"]({_destination(address)})"

    def _open_emphasis(self, name: str, length: int) -> None:
        """Stars that nest or touch would be paired in other ways, so those become underscores."""
        nearby = {*self._closers.values(), *self._pieces[-1:]}
        self._closers[name] = ("_" if nearby & {"*", "**"} else "*") * length
        self._delimiters[_OPENS].append(len(self._pieces))
        self._pieces.append(self._closers[name])

    def _mend(self, index: int, inward: int) -> None:
        """Next to a word, only stars with a letter on their other side count as a delimiter.

        Elsewhere that word's nearest character is written as a reference, which is punctuation.
        https://spec.commonmark.org/0.31.2/#emphasis-and-strong-emphasis
        """
        pieces, outside = self._pieces, index - inward
        if not 0 <= outside < len(pieces):
            return
        inner = pieces[index + inward][0 if inward == _OPENS else -1]
        outer = pieces[outside][-1 if inward == _OPENS else 0]
        if _ends_a_word(outer) or (inner.isalnum() and "*" in pieces[index]):
            return
        text, reference = pieces[outside], f"&#{ord(outer)};"
        pieces[outside] = text[:-1] + reference if inward == _OPENS else reference + text[1:]


def _ends_a_word(character: str) -> bool:
    return character in f" {string.punctuation}" or unicodedata.category(character)[0] == "P"
