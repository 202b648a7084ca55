"""Pseudo-elements. Ours say what to read from the elements, and a browser's match nothing."""

from collections.abc import Callable

from streamhtml._css.function_names import INNER_TEXT, MARKDOWN
from streamhtml._css.syntax import PseudoElement, Selector
from streamhtml._css.writing import FALSE, Target, attribute

#: Takes the XPath of the elements, the text in the parentheses and the target. Gives the XPath of
#: the results.
Reader = Callable[[str, str, Target], str]


def _text(elements: str, *_: object) -> str:
    if elements.endswith("descendant-or-self::*"):
        return elements.removesuffix("*") + "text()"
    return f"{elements}/text()"


def _attr(elements: str, name: str, target: Target) -> str:
    return f"{elements}/{attribute(name, target)}"


#: Every pseudo-element that gives results. The parser and the translator both go by this table.
READERS: dict[str, Reader] = {
    "text": _text,
    "attr": _attr,
    "inner-text": lambda elements, *_: f"{INNER_TEXT}({elements})",
    "markdown": lambda elements, *_: f"{MARKDOWN}({elements})",
}
#: Those of them that mean something in XML.
IN_XML = frozenset(["attr", "text"])

WITH_ONE_COLON = frozenset(["after", "before", "first-letter", "first-line"])
_OF_BROWSERS = WITH_ONE_COLON | frozenset(
    """
    backdrop checkmark column cue details-content file-selector-button grammar-error marker
    picker-icon placeholder scroll-marker scroll-marker-group search-text selection spelling-error
    target-text view-transition
    """.split()
)
_FUNCTIONS = frozenset(["attr", "highlight", "part", "slotted"])


def is_known(name: str, *, is_function: bool) -> bool:
    if is_function:
        return name in _FUNCTIONS
    is_ours = name in READERS and name not in _FUNCTIONS
    return is_ours or name in _OF_BROWSERS or name.startswith("-webkit-")


def includes_ancestor(selector: Selector) -> bool:
    """Whether it is like `p ::text` or `p *::attr(id)`, which in parsel also read the `p`."""
    last = selector.compounds[-1]
    return selector.pseudo_element is not None and last == (" ", "", ())


def reads_only_context(selector: Selector) -> bool:
    """Whether it is `::inner-text` or `::markdown` alone. `::text` alone reads descendants too."""
    name = selector.pseudo_element and selector.pseudo_element.name
    return selector.is_bare and name in ("inner-text", "markdown")


def results_of(elements: str, pseudo_element: PseudoElement, target: Target) -> str:
    if reader := READERS.get(pseudo_element.name):
        return reader(elements, pseudo_element.argument or "", target)
    return f"{elements}[{FALSE}]"
