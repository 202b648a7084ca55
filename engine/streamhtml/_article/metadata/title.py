"""Chooses a page's title, without the site's name."""

import re

from streamhtml._article.metadata.declared import Declared, tidy
from streamhtml._article.metadata.shown import PIECE_MARK
from streamhtml._article.metadata.site import Site

_SEPARATOR = re.compile(r"( (?:[-–—•·»«/~>›:]|--|::|//) | ?[|｜] ?|(?<=[\u3000-\uffff])[_-])")
_MOST_WORDS_IN_NAME = 4
_START_OF_HEADLINE = 20


def declared_titles(declared: Declared, site: Site) -> list[str]:
    """The titles in a page's tags, the most trusted first."""
    written = (
        declared.meta("og:title", "twitter:title"),
        next(declared.texts(declared.stories, "headline"), None),
        declared.title,
    )
    titles = (
        _without_site(title, site, is_title_tag=title == declared.title)
        for title in dict.fromkeys(written)
        if title
    )
    return [title for title in dict.fromkeys(titles) if title and not site.is_named(title)]


def choose_title(headline: str, titles: list[str], site: Site) -> str | None:
    """The headline that the page shows is best, since the others are written for listings."""
    whole = tidy(headline.replace(PIECE_MARK, "")).rstrip("¶# ")
    if not whole or (titles and site.is_named(whole)):
        return next(iter(titles), None)
    # A heading may also hold a section's name or a date, in an element of its own.
    if whole not in titles:
        for piece in map(tidy, headline.split(PIECE_MARK)):
            if 2 * len(piece) > len(whole) and _is_declared_alone(piece, whole, titles):
                return piece
    # A headline may itself end with something like the site's name, as a review's does.
    has_site = "|" in whole or (whole not in titles and site.is_named(_SEPARATOR.split(whole)[-1]))
    return _without_site(whole, site, is_title_tag=False) if has_site else whole


def _is_declared_alone(piece: str, headline: str, titles: list[str]) -> bool:
    """Whether a title has this piece of the headline, and none has the headline's start."""
    return piece in titles or (
        any(piece in title for title in titles)
        and not any(headline[:_START_OF_HEADLINE] in title for title in titles)
    )


def _without_site(title: str, site: Site, *, is_title_tag: bool) -> str:
    start, wide_colon, name_at_end = title.rpartition("：")
    if wide_colon and site.is_named(name_at_end):
        return start
    name, colon, rest = title.partition(": ")
    pieces = _SEPARATOR.split(rest if colon and site.is_named(name) else title)
    count = len(pieces)
    while len(pieces) > 1 and site.resembles(pieces[-1]):
        del pieces[-2:]
    while len(pieces) > 1 and (site.is_named(pieces[0]) or not pieces[0]):
        del pieces[:2]
    # By custom, <title> ends with the site's name, even if nothing else on the page gives it.
    if is_title_tag and len(pieces) == count > 1:
        is_short = len(pieces[-1].split()) <= _MOST_WORDS_IN_NAME
        if is_short and ("|" in pieces[-2] or 2 * len(pieces[-1]) < len(title)):
            del pieces[-2:]
    return "".join(pieces)
