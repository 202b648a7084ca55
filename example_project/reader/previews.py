"""Reads a page's title, description and image from its <head>."""

from dataclasses import dataclass

from example_project.urls import absolute
from example_project.web.fetching import Fetcher, FetchError
from streamhtml import Element, Limits, Scanner

_LONGEST_TEXT = 400
_IN_HEAD = "html head title meta link base script style noscript template".split()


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


async def fetch_preview(fetcher: Fetcher, url: str) -> Preview:
    """Downloads `url` only as far as the end of its <head>, and returns its preview."""
    found = _Found()
    async with fetcher.open(url) as download:
        if not download.is_html:
            raise FetchError(f"The link is not a web page, but {download.media_type}.")
        session = _SCANNER.session(found, encoding=download.encoding)
        async for chunk in download:
            session.feed(chunk)
            if session.done:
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


def _enter_template(element: Element, found: _Found) -> None:
    found.open_templates += 1


def _leave_template(element: Element, found: _Found) -> None:
    found.open_templates -= 1


def _stop(element: Element, found: _Found) -> None:
    if not found.open_templates:
        element.stop()


# scripting=True makes the content of <noscript> text, so an <img> there does not end the head.
_SCANNER = (
    Scanner(scripting=True, limits=Limits(max_depth=500))
    .on("meta[content]", element=_meta)
    .on(
        "title", end=lambda title, found: found.setdefault("<title>", title.text), collect_text=True
    )
    .on("template", element=_enter_template, end=_leave_template)
    .on("head", end=_stop)
    .on("".join(f":not({name})" for name in _IN_HEAD), element=_stop)
)
