"""Answers the calls that writing.state() and writing.tag_state() put in a translation."""

from functools import partial

from streamhtml._css.states import inputs, language
from streamhtml._css.states.caching import computed_once
from streamhtml._css.states.direction import own_direction
from streamhtml._css.states.forms import Forms
from streamhtml._css.states.options import Options
from streamhtml._css.states.tree import Element, Inherited, Tree
from streamhtml.errors import XPathError


class PageStates:
    """Lives for one query, since the page may change before the next. `scope` is its context."""

    def __init__(self, tree: Tree, scope: Element) -> None:
        self._tree = tree
        self._scope = scope
        self._in_range: dict[tuple[str, str], bool] = {}

    def holds(self, element: Element, state: str, argument: str) -> bool:
        tree = self._tree
        match state:
            case "scope":
                return bool(element == self._scope)
            case "language":
                return self._has_language(element, argument)
            case "direction":
                return (self._directions.of(element) or "ltr") == argument
            case "selected":
                return self._options.is_selected(element)
            case "checked":
                return self._forms.is_checked(element)
            case "radio of unchecked group":
                return self._forms.is_radio_of_unchecked_group(element)
            case "default button":
                return self._forms.is_default_button(element)
            # The start tag decides the rest.
            case "own language":
                return language.is_in_range(tree.attribute(element, "lang") or "", argument)
            case "range":
                return inputs.range_state(tree, element) == argument
            case "shows placeholder":
                return inputs.shows_placeholder(tree, element)
            case "takes readonly":
                return inputs.type_of(tree, element) in inputs.TAKE_READONLY
            case "takes required":
                return inputs.type_of(tree, element) in inputs.TAKE_REQUIRED
        raise XPathError(f"Unknown state: {state}")

    def _has_language(self, element: Element, language_range: str) -> bool:
        inherited = self._languages.of(element)
        # Many elements share one language, and a page can make it very long.
        key = (self._default_language if inherited is None else inherited, language_range)
        if key not in self._in_range:
            self._in_range[key] = language.is_in_range(*key)
        return self._in_range[key]

    @computed_once
    def _languages(self) -> Inherited[str]:
        return Inherited(self._tree, partial(language.own_language, self._tree))

    @computed_once
    def _default_language(self) -> str:
        return language.default_language(self._tree)

    @computed_once
    def _directions(self) -> Inherited[str]:
        return Inherited(self._tree, partial(own_direction, self._tree))

    @computed_once
    def _forms(self) -> Forms:
        return Forms(self._tree)

    @computed_once
    def _options(self) -> Options:
        return Options(self._tree)
