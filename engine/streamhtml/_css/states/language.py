"""An element's language: https://html.spec.whatwg.org/multipage/dom.html#language"""

import re

from streamhtml._css.states.tree import Element, Tree, nearest
from streamhtml._css.writing import ascii_lower

_WELL_FORMED = re.compile("[a-z]{1,8}(?:-[a-z0-9]{1,8})*")


def own_language(tree: Tree, element: Element) -> str | None:
    """None if the element inherits its language. An empty one is unknown."""
    namespace = tree.namespace(element)
    language = None if namespace == "html" else tree.attribute(element, "xml:lang")
    if language is None and namespace != "math":
        language = tree.attribute(element, "lang")
    return language


def default_language(tree: Tree) -> str:
    """That of the last <meta http-equiv=content-language>."""
    templates = nearest(tree, "template")
    for meta in reversed(tree.find("meta", "http-equiv")):
        pragma, content = tree.attribute(meta, "http-equiv"), tree.attribute(meta, "content")
        is_language = ascii_lower(pragma or "") == "content-language"
        if is_language and content is not None and templates.of(meta) is None:
            return content
    return ""


def is_in_range(language: str, language_range: str) -> bool:
    language = ascii_lower(language)
    if not language:
        return not language_range
    return bool(_WELL_FORMED.fullmatch(language)) and _matches(language, language_range)


def _matches(language: str, language_range: str) -> bool:
    """A range is a prefix, as in Chromium. With a wildcard it is RFC 4647's extended range."""
    first, *others = ascii_lower(language_range).split("-")
    primary, *subtags = language.split("-")
    if first != "*" and "*" not in others:
        return first == primary and subtags[: len(others)] == others
    unread = iter(subtags)
    for wanted in others:
        # A subtag of one letter starts an extension, which may not be skipped.
        found = (subtag for subtag in unread if subtag == wanted or len(subtag) == 1)
        if wanted != "*" and next(found, None) != wanted:
            return False
    return first in ("*", primary)
