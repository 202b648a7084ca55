"""Finds a page's main content, and what the page says of its title, authors and date."""

from dataclasses import dataclass, field

from streamhtml._dom.arena import Arena


@dataclass(kw_only=True)
class Article:
    """A page's main content and its metadata, as `article()` estimates them.

    A Scrapy callback can yield it as an item. What the page does not say is `None`.
    """

    #: The headline, without the site's name.
    title: str | None = None
    authors: list[str] = field(default_factory=list)
    #: The day of publication, as in "2026-03-02".
    date: str | None = None
    #: The language that the page declares, as in "en" or "pt-BR".
    language: str | None = None
    site_name: str | None = None
    description: str | None = None
    #: The address of the image that the page offers for previews.
    image: str | None = None
    #: The canonical address.
    url: str | None = None
    #: The main content without its headline, or "" if there is none.
    text: str = ""
    #: The same content as Markdown.
    markdown: str = ""


def article_of(
    arena: Arena, node: int, budget: float, links: bool = True, images: bool = True
) -> Article:
    # The model and the tables of dates are loaded only by programs that use them.
    from streamhtml._article.reading import read_fields

    return Article(**read_fields(arena, node, budget, links, images))
