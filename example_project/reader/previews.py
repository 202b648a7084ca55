"""Reads a page's title, description and image from its start, as ":metadata" does in Scrapy."""

from dataclasses import dataclass

from example_project.urls import absolute
from example_project.web.fetching import Fetcher, FetchError
from streamhtml import Element, Limits, Scanner, TextFragment

_LONGEST_TEXT = 400
#: Text before <body> may be a stray in the head, so about this many more bytes are read.
_PATIENCE = 64 * 1024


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
    found, read_past_text = _Found(), 0
    async with fetcher.open(url) as download:
        if not download.is_html:
            raise FetchError(f"The link is not a web page, but {download.media_type}.")
        session = _SCANNER.session(found, encoding=download.encoding)
        async for chunk in download:
            read_past_text += len(chunk) if found.has_text else 0
            session.feed(chunk)
            if session.done or read_past_text > _PATIENCE:
                break
    session.close()

    def first_of(*names: str) -> str:
        return next((found[name] for name in names if name in found), "")

    image = first_of("og:image", "twitter:image")
    return Preview(
        title=_short(first_of("og:title", "twitter:title", "<title>")),
        description=_short(first_of("og:description", "twitter:description", "description")),
        site=_short(first_of("og:site_name")),
        image=image and absolute(download.url, image),
    )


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
