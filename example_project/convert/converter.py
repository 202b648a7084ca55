"""Reads a page with a Scanner, and tells Blocks what each element means."""

import re
from collections.abc import Callable
from typing import Protocol

from example_project.convert.blocks import Blocks
from example_project.convert.markdown import Markdown
from example_project.convert.plain_text import PlainText
from example_project.convert.spans import Style
from example_project.urls import absolute
from streamhtml import Element, Limits, Scanner, TextFragment

_UNSEEN = (
    "title, script, style, template, iframe, noembed, noframes, svg, select, datalist, textarea, "
    "[hidden]"
)
_PARAGRAPHS = (
    "p, div, address, article, aside, caption, center, dd, details, dialog, dl, dt, fieldset, "
    "figcaption, figure, footer, form, header, hgroup, legend, main, nav, section, summary"
)
_LINK_SCHEMES = ("", "http", "https", "mailto", "tel", "ftp")
# They would drive a terminal, or are not allowed in Markdown.
_CONTROLS = re.compile("[\0-\x08\x0b\x0e-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff]")
_LANGUAGE = re.compile(r"\blang(?:uage)?-([\w+#.-]{1,40})")
_MAX_COLSPAN = 50
#: An address is repeated for each block in its link, and a base for each link.
_LONGEST_ADDRESS = 4096


class LinkMapper(Protocol):
    def __call__(self, address: str, /, *, is_image: bool) -> str: ...


class Converter:
    """One page: feed() and close() return the text that is ready.

    Addresses are resolved against `url`, and then written as `map_link` returns them.
    """

    def __init__(
        self,
        dialect: PlainText | None = None,
        *,
        url: str = "",
        encoding: str | None = None,
        map_link: LinkMapper | None = None,
    ) -> None:
        self._page = _Page(Blocks(dialect or Markdown()), url, map_link)
        self._session = _SCANNER.session(self._page, encoding=encoding)

    def feed(self, chunk: bytes | str) -> str:
        self._session.feed(chunk)
        return self._page.blocks.layout.take_output()

    def close(self) -> str:
        self._session.close()
        blocks = self._page.blocks
        blocks.end_block()
        blocks.layout.finish()
        return blocks.layout.take_output()


def convert(
    html: bytes | str,
    dialect: PlainText | None = None,
    *,
    url: str = "",
    map_link: LinkMapper | None = None,
) -> str:
    converter = Converter(dialect, url=url, map_link=map_link)
    return converter.feed(html) + converter.close()


class _Page:
    """The handlers' state."""

    def __init__(self, blocks: Blocks, url: str, map_link: LinkMapper | None) -> None:
        self.blocks = blocks
        self.base = url
        self.has_base_tag = False
        self.map_link = map_link
        self.styles = [Style()]
        #: How many of the open elements hide their content, and how many are preformatted.
        self.unseen = self.preformatted = 0

    def address(self, written: str | None, *, is_image: bool) -> str:
        """Empty for one that leads nowhere, runs a script or is too long."""
        address = "" if written is None else absolute(self.base, written, _LINK_SCHEMES)
        if len(address) > _LONGEST_ADDRESS:
            return ""
        return self.map_link(address, is_image=is_image) if address and self.map_link else address


_Handler = Callable[[Element, _Page], object]


def _printable(text: str) -> str:
    return _CONTROLS.sub("", text).replace("\r", "\n").replace("\f", " ")


def _number(element: Element, name: str) -> int:
    digits = re.match(r"\s*([0-9]{1,8})", element.get_attribute(name, ""))
    return int(digits[1]) if digits else 1


def _text(fragment: TextFragment, page: _Page) -> None:
    if page.unseen:
        return
    text = _printable(fragment.text)
    if page.preformatted:
        page.blocks.add_code(text)
    else:
        page.blocks.add_text(text, page.styles[-1])


def _hide(element: Element, page: _Page) -> None:
    page.unseen += 1


def _reveal(element: Element, page: _Page) -> None:
    page.unseen -= 1


def _base(element: Element, page: _Page) -> None:
    if not page.has_base_tag:
        base = absolute(page.base, element.attrs["href"])
        if 0 < len(base) <= _LONGEST_ADDRESS:
            page.base = base
        page.has_base_tag = True


def _start_code(element: Element, page: _Page) -> None:
    if not page.preformatted and not page.unseen:
        page.blocks.end_block()
        page.blocks.language = ""
    page.preformatted += 1


def _end_code(element: Element, page: _Page) -> None:
    page.preformatted -= 1
    if not page.preformatted:
        page.blocks.end_code()


def _note_language(element: Element, page: _Page) -> None:
    if found := _LANGUAGE.search(element.attrs["class"]):
        page.blocks.language = found[1]


def _break_code_line(element: Element, page: _Page) -> None:
    if page.unseen:
        return
    if element.name == "br":
        page.blocks.add_code("\n")
    else:
        page.blocks.end_code_line()


def _start_style(element: Element, page: _Page) -> None:
    style = page.styles[-1]
    if element.name == "a":
        style = style._replace(link=page.address(element.get_attribute("href"), is_image=False))
    elif element.name in ("b", "strong"):
        style = style._replace(strong=True)
    elif element.name in ("i", "em"):
        style = style._replace(emphasis=True)
    else:
        style = style._replace(code=True)
    page.styles.append(style)


def _image(element: Element, page: _Page) -> None:
    description = _printable(element.get_attribute("alt", ""))
    if address := page.address(element.get_attribute("src") or None, is_image=True):
        page.blocks.add_image(address, description, page.styles[-1])
    else:
        page.blocks.add_text(description, page.styles[-1])


def _start_container(element: Element, page: _Page) -> None:
    page.blocks.end_block()
    if element.name == "blockquote":
        page.blocks.layout.open_quote()
    else:
        page.blocks.layout.open_list(_number(element, "start") if element.name == "ol" else None)


def _end_container(element: Element, page: _Page) -> None:
    page.blocks.end_block()
    page.blocks.layout.close_container()


def _start_item(element: Element, page: _Page) -> None:
    page.blocks.end_block()
    page.blocks.layout.open_item()


def _end_cell(element: Element, page: _Page) -> None:
    page.blocks.end_cell(min(_number(element, "colspan"), _MAX_COLSPAN))


def _do(action: Callable[[Blocks], None]) -> _Handler:
    return lambda element, page: action(page.blocks)


def _in_prose(handler: _Handler | None) -> _Handler | None:
    """Inside code or hidden content, elements have no effect."""
    if handler is None:
        return None
    return lambda element, page: page.unseen or page.preformatted or handler(element, page)


def _scanner() -> Scanner:
    prose: list[tuple[str, _Handler, _Handler | None]] = [
        (_PARAGRAPHS, _do(Blocks.end_paragraph), _do(Blocks.end_paragraph)),
        (
            "h1, h2, h3, h4, h5, h6",
            lambda heading, page: page.blocks.set_heading(int(heading.name[1])),
            lambda heading, page: page.blocks.set_heading(0),
        ),
        ("a, b, strong, i, em, code, kbd, samp, tt", _start_style, lambda _, p: p.styles.pop()),
        ("blockquote, ul, ol, menu", _start_container, _end_container),
        ("li", _start_item, _do(Blocks.end_block)),
        ("table", _do(Blocks.start_table), _do(Blocks.end_block)),
        ("tr", _do(Blocks.start_row), _do(Blocks.end_row)),
        ("td, th", _do(Blocks.start_cell), _end_cell),
        ("img", _image, None),
        ("br", _do(Blocks.break_line), None),
        ("hr", _do(Blocks.write_rule), None),
    ]
    # Handlers run in this order, so an element is hidden at its start and still at its end.
    scanner = Scanner(limits=Limits(max_depth=100_000))
    scanner.on(None, text=_text).on(_UNSEEN, element=_hide)
    scanner.on("base[href]", element=_base)
    scanner.on("pre, xmp, listing, plaintext", element=_start_code, end=_end_code)
    scanner.on("pre[class], pre > code[class]", element=_note_language)
    scanner.on("pre br, pre div, pre p", element=_break_code_line)
    for selector, start, end in prose:
        scanner.on(selector, element=_in_prose(start), end=_in_prose(end))
    return scanner.on(_UNSEEN, end=_reveal)


_SCANNER = _scanner()
