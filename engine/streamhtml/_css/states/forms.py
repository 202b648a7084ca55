"""The states that a control shares with others in its form: radio groups and default buttons."""

from collections.abc import Iterable

from streamhtml._css.states.caching import computed_once
from streamhtml._css.states.inputs import type_of
from streamhtml._css.states.tree import Element, Tree, html_name, nearest
from streamhtml._css.writing import ascii_lower

#: A query on one row of a page needs a radio group or two, and a scan for each is quick. After
#: this many scans, all groups are read at once, which keeps a query on the whole page linear.
_SCANS_BEFORE_ALL_GROUPS = 8

#: The template that a radio button is in, its form, and its name.
Group = tuple[Element | None, Element | None, str]


class Forms:
    """The forms of one page, read as far as one query needs them."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._templates = nearest(tree, "template")
        self._forms = nearest(tree, "form", "template")
        self._scanned_names: set[str] = set()
        self._checked: dict[Group, Element] = {}

    def is_checked(self, element: Element) -> bool:
        """For an input with the `checked` attribute. Of those in a radio group, the last wins."""
        kind = type_of(self._tree, element)
        if kind == "radio":
            return bool(self._checked_in_group_of(element) == element)
        return kind == "checkbox"

    def is_radio_of_unchecked_group(self, element: Element) -> bool:
        is_radio = type_of(self._tree, element) == "radio"
        return is_radio and self._checked_in_group_of(element) is None

    def is_default_button(self, element: Element) -> bool:
        """Whether it is the first submit button of its form."""
        return self._submits(element) and element in self._default_buttons

    def _owner(self, control: Element) -> Element | None:
        """https://html.spec.whatwg.org/multipage/form-control-infrastructure.html#form-owner"""
        form_id = self._tree.attribute(control, "form")
        if form_id is None or self._templates.of(control) is not None:
            owner = self._forms.of(control)
        else:
            owner = self._by_id.get(form_id) if form_id else None
        return owner if owner is not None and html_name(self._tree, owner) == "form" else None

    @computed_once
    def _by_id(self) -> dict[str | None, Element]:
        return {
            self._tree.attribute(element, "id"): element
            for element in reversed(self._tree.find("*", "id"))
            if self._templates.of(self._tree.parent(element)) is None
        }

    def _group(self, radio: Element) -> Group:
        name = self._tree.attribute(radio, "name") or ""
        return self._templates.of(radio), self._owner(radio), name

    def _checked_in_group_of(self, radio: Element) -> Element | None:
        name = self._tree.attribute(radio, "name")
        if not name:
            return None if self._tree.attribute(radio, "checked") is None else radio
        scans = len(self._scanned_names)
        if name not in self._scanned_names and scans <= _SCANS_BEFORE_ALL_GROUPS:
            self._scanned_names.add(name)
            wanted = name if scans < _SCANS_BEFORE_ALL_GROUPS else None
            self._note_checked(self._tree.find("input", "name", wanted))
        return self._checked.get(self._group(radio))

    def _note_checked(self, inputs: Iterable[Element]) -> None:
        tree = self._tree
        for each in inputs:
            is_checked = tree.attribute(each, "checked") is not None
            if is_checked and html_name(tree, each) and type_of(tree, each) == "radio":
                self._checked[self._group(each)] = each

    @computed_once
    def _default_buttons(self) -> set[Element]:
        buttons = filter(self._submits, reversed(self._tree.find("*")))
        firsts = {self._owner(button): button for button in buttons}
        return {button for form, button in firsts.items() if form is not None}

    def _submits(self, element: Element) -> bool:
        tree = self._tree
        name = html_name(tree, element)
        if name != "button":
            return name == "input" and type_of(tree, element) in ("submit", "image")
        kind = ascii_lower(tree.attribute(element, "type") or "")
        if kind in ("submit", "reset", "button"):
            return kind == "submit"
        parent = tree.parent(element)
        return (parent is None or html_name(tree, parent) != "select") and all(
            tree.attribute(element, name) is None for name in ("command", "commandfor")
        )
