"""Shows lxml's forms the controls that a browser would submit with them.

In the html5 tree a control need not be inside its form: `<table><form><tr><td><input>` leaves the
form empty, and a `form` attribute can name any form. Form helpers such as
FormRequest.from_response and form2request search a form's descendants. Moving the controls there
would change what selectors find, so such a form answers those searches itself.
"""

from collections.abc import Iterator, Mapping
from copy import deepcopy
from typing import Any

from lxml import html

from scrapy_streamhtml._engine import Arena, parsed_form_owners

_CONTROLS = ("button", "input", "select", "textarea")
_DOWNWARD = ("descendant::", ".//")


class _ScatteredForm(html.FormElement):  # type: ignore[misc]
    """A form whose controls are not simply its descendants."""

    #: Its controls that lie outside it, or in another form within it.
    strays: list[Any]
    #: The form of each control in the page, or None.
    owners: dict[Any, Any]

    @property
    def inputs(self) -> html.InputGetter:
        return _Inputs(self)

    def xpath(self, query: Any, **options: Any) -> Any:
        found = super().xpath(query, **options)
        # parsel always passes smart_strings. Selectors see the tree as it is.
        is_search = isinstance(query, str) and query.startswith(_DOWNWARD)
        if not (is_search and isinstance(found, list)) or "smart_strings" in options:
            return found
        stand_in, originals = self._stand_in()
        more = stand_in.xpath(query, **options)
        if not all(isinstance(each, html.HtmlElement) for each in found + more):
            return found
        wanted = {each for each in found if self.owners.get(each, self) is self}
        wanted.update(originals[each] for each in more)
        return [each for each in self.getroottree().iter() if each in wanted]

    def _stand_in(self) -> tuple[Any, dict[Any, Any]]:
        """A form with copies of the strays that are still in the page, and each copy's original."""
        form, root = self.makeelement("form"), self.getroottree().getroot()
        originals: dict[Any, Any] = {}
        for control in self.strays:
            if root in control.iterancestors():
                copied = deepcopy(control)
                form.append(copied)
                originals.update(zip(copied.iter(), control.iter(), strict=True))
        return form, originals


class _Inputs(html.InputGetter):  # type: ignore[misc]
    def __iter__(self) -> Iterator[Any]:
        yield from self.form.xpath(".//input | .//select | .//textarea")


def tie_controls(arena: Arena, made: Mapping[int, Any]) -> list[Any]:
    """Returns the forms that it changed. lxml forgets the change unless they are kept alive."""
    root = made[arena.root_element]
    if root.find(".//form") is None:
        return []
    parsed = {made[control]: made[form] for control, form in parsed_form_owners(arena).items()}
    by_id = {each.get("id"): each for each in reversed(root.xpath("//*[@id != '']"))}
    owners: dict[Any, Any] = {}
    strays: dict[Any, list[Any]] = {form: [] for form in root.xpath("//form[descendant::form]")}
    for control in root.iter(*_CONTROLS):
        nearest = next(control.iterancestors("form"), None)
        name = control.get("form")
        owner = owners[control] = parsed.get(control, nearest) if name is None else by_id.get(name)
        if owner is not nearest and nearest is not None:
            strays.setdefault(nearest, [])
        if owner is not nearest and isinstance(owner, html.FormElement):
            strays.setdefault(owner, []).append(control)
    for form, controls in strays.items():
        form.__class__ = _ScatteredForm
        form.strays, form.owners = controls, owners
    return list(strays)
