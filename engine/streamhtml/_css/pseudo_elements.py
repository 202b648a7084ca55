"""Pseudo-elements. Ours say what to read from the elements, and a browser's match nothing."""

from collections.abc import Callable

from streamhtml._css.function_names import INNER_TEXT, MARKDOWN
from streamhtml._css.syntax import PseudoElement, Selector
from streamhtml._css.writing import FALSE, ascii_lower, attribute

#: Takes the XPath of the elements and the text in the parentheses. Gives the XPath of the results.
Reader = Callable[[str, str], str]


def _text(elements: str, _: str) -> str:
    if elements.endswith("descendant-or-self::*"):
        return elements.removesuffix("*") + "text()"
    return f"{elements}/text()"


def _attr(elements: str, name: str) -> str:
    return f"{elements}/{attribute(ascii_lower(name))}"


#: Every pseudo-element that gives results. The parser and the translator both go by this table.
READERS: dict[str, Reader] = {
    "text": _text,
    "attr": _attr,
    "inner-text": lambda elements, _: f"{INNER_TEXT}({elements})",
    "markdown": lambda elements, _: f"{MARKDOWN}({elements})",
}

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


def results_of(elements: str, pseudo_element: PseudoElement) -> str:
    reader = READERS.get(pseudo_element.name)
    return reader(elements, pseudo_element.argument or "") if reader else f"{elements}[{FALSE}]"
