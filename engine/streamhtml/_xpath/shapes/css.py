"""Translates the CSS selectors of one shape once."""

from collections.abc import Callable
from functools import lru_cache

from streamhtml._css.writing import ascii_lower
from streamhtml._xpath.shapes.splitting import LIKE_A_STAND_IN, split_css
from streamhtml._xpath.shapes.templates import Hole, Template, template_of
from streamhtml._xpath.shapes.uses import Uses

CACHED_TRANSLATIONS = 1024


def by_shape(translate: Callable[[str], str]) -> Callable[[str], str]:
    """A function that gives the same XPath as `translate`, but seldom has to call it."""
    templates: dict[str, Template | None] = {}
    uses = Uses(CACHED_TRANSLATIONS)

    @lru_cache(maxsize=CACHED_TRANSLATIONS)
    def cached(query: str) -> str:
        split = split_css(query)
        if split is None:
            return translate(query)
        shape, parameters = split
        if template := templates.get(shape):
            return template.fill(parameters)  # type: ignore[no-any-return]
        xpath = translate(query)
        if shape not in templates and uses.add(shape):
            if len(templates) >= CACHED_TRANSLATIONS:
                templates.clear()
            template = _template(translate, shape.split("\0"))
            # The translator may be from a release of cssselect that we have never seen.
            agrees = template is not None and template.fill(parameters) == xpath
            templates[shape] = template if agrees else None
        return xpath

    return cached


def _template(translate: Callable[[str], str], shape: list[str]) -> Template | None:
    """The pieces of the shape alternate between text that is kept and stand-ins."""
    if LIKE_A_STAND_IN.search("".join(shape[::2])):
        return None
    holes: dict[str | float, Hole] = {}
    for index, stand_in in enumerate(shape[1::2]):
        holes[ascii_lower(stand_in)] = Hole(index, ascii_lower)
        holes[stand_in] = Hole(index)
        if stand_in.isdigit():
            holes[_siblings_before(stand_in)] = Hole(index, _siblings_before)
    try:
        return template_of(translate("".join(shape)), holes)
    except Exception:  # The real selector has been translated, so no error here is the user's.
        return None


def _siblings_before(place: str) -> str:
    return str(int(place) - 1)
