"""Reads a page's title, description and image from its start, as ":metadata" does in Scrapy."""

from dataclasses import dataclass

from example_project.sample_helpers.fetching import Fetcher, FetchError
from example_project.sample_helpers.urls import absolute
from streamhtml import Element, Limits, Scanner, TextFragment

_LONGEST_TEXT = 400
#: In bytes. Reading gives up only at a multiple of this, so that chunk sizes do not matter.
_BLOCK = 16 * 1024
#: Text before <body> may be a stray in the head, so this many more blocks are read.
_PATIENCE = 4


@dataclass(frozen=True)
class Preview:
    """The content of a story's card. A field that the page does not have is empty."""

    title: str
    description: str
    site: str
    image: str


class _Found(dict[str, str]):
    """Maps the name of each <meta> to its content, and "<title>" to the page title."""

    open_templates = 0
    has_body = False
    has_text = False


async def fetch_preview(fetcher: Fetcher, url: str) -> Preview:
    """Downloads `url` only as far as its first visible text, and returns its preview."""
    async with fetcher.open(url) as download:
        if not download.is_html:
            raise FetchError(f"The link is not a web page, but {download.media_type}.")
        page = PageStart(download.url, download.encoding)
        async for chunk in download:
            page.feed(chunk)
            if page.done:
                break
    return page.close()


class PageStart:
    """Reads as much of a page as its preview needs, however the page is split into chunks."""

    def __init__(self, url: str, encoding: str | None) -> None:
        self._url = url
        self._found = _Found()
        self._session = _SCANNER.session(self._found, encoding=encoding)
        self._size = 0
        self._blocks_since_text = 0

    @property
    def done(self) -> bool:
        """Whether the rest of the page would be ignored."""
        return self._session.done or self._blocks_since_text > _PATIENCE

    def feed(self, chunk: bytes) -> None:
        """Reads the next chunk, or the part of it that is needed."""
        while chunk and not self.done:
            piece = chunk[: _BLOCK - self._size % _BLOCK]
            chunk = chunk[len(piece) :]
            self._session.feed(piece)
            self._size += len(piece)
            if self._found.has_text and self._size % _BLOCK == 0:
                self._blocks_since_text += 1

    def close(self) -> Preview:
        """Returns the preview of what has been read."""
        self._session.close()
        image = self._first_of("og:image", "twitter:image")
        description = self._first_of("og:description", "twitter:description", "description")
        return Preview(
            title=_short(self._first_of("og:title", "twitter:title", "<title>")),
            description=_short(description),
            site=_short(self._first_of("og:site_name")),
            image=image and absolute(self._url, image),
        )

    def _first_of(self, *names: str) -> str:
        return next((self._found[name] for name in names if name in self._found), "")


def _short(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…"


def _meta(element: Element, found: _Found) -> None:
    name = element.get_attribute("property") or element.get_attribute("name", "")
    if content := element.attrs["content"].strip():
        found.setdefault(name.lower(), content)


def _title(element: Element, found: _Found) -> None:
    if element.namespace == "html":  # An SVG icon has a <title> too.
        found.setdefault("<title>", element.text)


def _enter_body(element: Element, found: _Found) -> None:
    found.has_body = True


def _enter_template(element: Element, found: _Found) -> None:
    found.open_templates += 1


def _leave_template(element: Element, found: _Found) -> None:
    found.open_templates -= 1


def _text(text: TextFragment, found: _Found) -> None:
    if text.context == "data" and text.text.strip() and not found.open_templates:
        found.has_text = True
        if found.has_body:
            text.stop()


# scripting=True makes the content of <noscript> raw text, which does not count as visible.
_SCANNER = (
    Scanner(scripting=True, limits=Limits(max_depth=50_000))
    .on("meta[content]", element=_meta)
    .on("title", end=_title, collect_text=True)
    .on("template", element=_enter_template, end=_leave_template)
    .on("body", element=_enter_body)
    .on(None, text=_text)
)
