"""Chooses who wrote a page."""

from collections.abc import Iterable, Iterator
from itertools import islice

from streamhtml._article.metadata.declared import Declared, tidy
from streamhtml._article.metadata.names import declared_names, names_after_label, names_in_byline
from streamhtml._article.metadata.shown import AT_THE_END, Passage, Shown
from streamhtml._article.metadata.site import Site
from streamhtml._article.vocabulary import hints

MOST_AUTHORS = 50

_METAS = """author article:author parsely-author sailthru.author dc.creator dcterms.creator byl
    og:article:author""".split()
_AUTHOR, _LINK = hints("author"), hints("a")
#: Characters. A longer line is a sentence, such as "By Monday, the river had risen".
_LONGEST_BYLINE = 150


def choose_authors(declared: Declared, shown: Shown, site: Site) -> list[str]:
    """A full name near the top is preferred to a login, and either to the site's own name."""
    logins: list[str] = []
    publishers: list[str] = []
    for names, is_near in _candidates(declared, shown):
        if not names:
            continue
        unique = _without_repeats(names)[:MOST_AUTHORS]
        people = [name for name in unique if not site.is_named(name)]
        if people and " " in people[0] and (is_near or not logins):
            return people
        logins, publishers = logins or people, publishers or unique
    return logins or publishers


def _candidates(declared: Declared, shown: Shown) -> Iterator[tuple[list[str], bool]]:
    metas = declared.tags.metas
    for story in declared.stories[:3]:
        yield _names_in(declared.texts([story], "author")), True
    if "citation_author" in metas:
        yield _names_in(map(_given_name_first, metas["citation_author"])), True
    for name in _METAS:
        if name in metas:
            yield _names_in(metas[name]), True
    marked = shown.marked(_AUTHOR)
    for passage in marked:
        if passage.distance < AT_THE_END:
            yield _names_with(passage, marked), True
    for line in shown.lines():
        if len(line.marked_text) <= _LONGEST_BYLINE and (
            names := names_after_label(line.marked_text)
        ):
            yield names, line.distance < AT_THE_END
    for passage in marked:
        if passage.distance >= AT_THE_END:
            yield _names_with(passage, marked), False
    yield _names_in(declared.texts(declared.pages[:1], "author")), False
    yield _names_in(declared.texts(declared.stories[:1], "creator")), False


def _names_with(passage: Passage, marked: list[Passage]) -> list[str]:
    """Each of several authors on a line may have an element of the same kind."""
    names = names_in_byline(passage.marked_text)
    for other in marked if names else []:
        if other is not passage and (other.block, other.hints) == (passage.block, passage.hints):
            names += names_in_byline(other.marked_text) if passage.hints & _LINK else []
    return names


def _without_repeats(names: list[str]) -> list[str]:
    first_spellings: dict[str, str] = {}
    for name in names:
        first_spellings.setdefault(name.casefold(), name)
    return list(first_spellings.values())


def _names_in(values: Iterable[str]) -> list[str]:
    return [name for value in islice(values, MOST_AUTHORS) for name in declared_names(tidy(value))]


def _given_name_first(name: str) -> str:
    family, _, given = name.partition(",")
    return f"{given} {family}"
