"""Cuts a page into parts as it arrives, and has the engine read each part as soon as it ends.

For a whole page, ``streamhtml.parse(html, url=url).markdown()`` is all that it takes. The parts
let a proxy answer before its download has finished, and change links on the way.
"""

from html import escape
from typing import Protocol

from example_project.sample_helpers.urls import absolute
from streamhtml import Document, Element, Scanner, TextFragment, parse

#: Blocks that add nothing to their content, so that the page can be cut anywhere directly in them.
_WRAPPERS = set("html body div main article section header footer nav aside form center".split())
#: Blocks after which the page is cut, unless they are inside something other than a wrapper.
_BLOCKS = set("p h1 h2 h3 h4 h5 h6 pre ul ol dl table blockquote figure hr".split())
_ADDRESS_OF = {"a": "href", "img": "src"}


class LinkMapper(Protocol):
    """Gives the address to write in place of an absolute http or https URL."""

    def __call__(self, address: str, /, *, is_image: bool) -> str: ...


class PlainText:
    """Chooses the text as a browser lays it out."""

    def read(self, part: Document) -> str:
        """The output for one part of a page."""
        return part.inner_text().strip("\n")


class Markdown(PlainText):
    """Chooses Markdown."""

    def read(self, part: Document) -> str:
        """The output for one part of a page."""
        return part.markdown()


class Converter:
    """Converts one page. Addresses are resolved against `url`, and then go through `map_link`."""

    def __init__(
        self,
        dialect: PlainText | None = None,
        *,
        url: str = "",
        encoding: str | None = None,
        map_link: LinkMapper | None = None,
    ) -> None:
        self._page = _Page(dialect or Markdown(), url, map_link)
        self._session = _SCANNER.session(self._page, encoding=encoding)

    def feed(self, chunk: bytes | str) -> str:
        """Reads a chunk of the page, and returns the output for the parts that it completes."""
        self._session.feed(chunk)
        return self._page.take_output()

    def close(self) -> str:
        """Ends the page, and returns the rest of the output."""
        self._session.close()
        self._page.end_part()
        return self._page.take_output() + "\n" * self._page.has_output


def convert(
    html: bytes | str,
    dialect: PlainText | None = None,
    *,
    url: str = "",
    map_link: LinkMapper | None = None,
) -> str:
    """Converts a whole page."""
    converter = Converter(dialect, url=url, map_link=map_link)
    return converter.feed(html) + converter.close()


class _Page:
    """The scanner's handlers, which copy the markup of the current part."""

    def __init__(self, dialect: PlainText, url: str, map_link: LinkMapper | None) -> None:
        self.dialect = dialect
        self.url = url
        self.map_link = map_link
        self.has_base = self.has_output = False
        self.markup: list[str] = []
        self.output: list[str] = []
        #: How many elements of the current part are open.
        self.depth = 0

    def start(self, element: Element) -> None:
        name, attrs = element.name, dict(element.attrs)
        if name == "base":
            if "href" in attrs and not self.has_base:
                self.url, self.has_base = absolute(self.url, attrs["href"]) or self.url, True
            attrs = {}
        elif (
            name in _WRAPPERS and not self.depth and attrs.keys().isdisjoint({"hidden", "popover"})
        ):
            self.end_part()
            return
        key = _ADDRESS_OF.get(name)
        if self.map_link and key in attrs and (address := absolute(self.url, attrs[key])):
            attrs[key] = self.map_link(address, is_image=name == "img")
        written = "".join(f' {key}="{escape(value)}"' for key, value in attrs.items())
        self.markup.append(f"<{name}{written}{'' if element.can_have_content else '/'}>")
        self.depth += 1

    def end(self, element: Element) -> None:
        is_wrapper = not self.depth
        if not is_wrapper:
            self.depth -= 1
            self.markup.append(f"</{element.name}>" if element.can_have_content else "")
        if is_wrapper or (element.name in _BLOCKS and not self.depth):
            self.end_part()

    def text(self, fragment: TextFragment) -> None:
        is_escaped = fragment.context in ("data", "rcdata", "cdata")
        self.markup.append(escape(fragment.text) if is_escaped else fragment.text)

    def end_part(self) -> None:
        # An address that map_link has returned is final, even if it is relative.
        part = parse("".join(self.markup), url=None if self.map_link else self.url)
        self.markup.clear()
        if text := self.dialect.read(part):
            self.output.append("\n\n" * self.has_output + text)
            self.has_output = True

    def take_output(self) -> str:
        output, self.output = self.output, []
        return "".join(output)


_SCANNER = (
    Scanner()
    .on("*", element=lambda element, page: page.start(element))
    .on("*", end=lambda element, page: page.end(element))
    .on(None, text=lambda fragment, page: page.text(fragment))
)
