"""Which options are selected when a page has loaded.

https://html.spec.whatwg.org/multipage/form-elements.html#selectedness-setting-algorithm
"""

import re
from collections.abc import Iterator

from streamhtml._css.states.tree import Element, Tree, html_name, nearest

#: A `size` of two or more, which makes a list box. Unlike a drop-down, that may have no selection.
_SEVERAL_ROWS = re.compile(r"[ \t\n\f\r]*\+?0*(?:[2-9]|[1-9][0-9]{1,8})(?![0-9])")
#: Options inside these do not belong to a <select> further up.
_BARRIERS = ("select", "datalist", "hr", "option", "template")


class Options:
    """The options of one page. A <select> is read when one of its options is first asked about."""

    def __init__(self, tree: Tree) -> None:
        self._tree = tree
        self._selects = nearest(tree, "select")
        self._read: set[Element] = set()
        self._selectedness: dict[Element, bool] = {}

    def is_selected(self, option: Element) -> bool:
        select = self._selects.of(option)
        if select is not None and select not in self._read:
            self._read.add(select)
            if not self._has(select, "multiple"):
                self._choose_one(select)
        if option in self._selectedness:
            return self._selectedness[option]
        return self._has(option, "selected")

    def _has(self, element: Element, attribute: str) -> bool:
        return self._tree.attribute(element, attribute) is not None

    def _choose_one(self, select: Element) -> None:
        options = dict(self._options_of(select))
        candidates = [option for option in reversed(options) if self._has(option, "selected")]
        if not candidates and not _SEVERAL_ROWS.match(self._tree.attribute(select, "size") or ""):
            candidates = [option for option, is_enabled in options.items() if is_enabled]
        self._selectedness.update(dict.fromkeys(options, False))
        if candidates:
            self._selectedness[candidates[0]] = True

    def _options_of(self, select: Element) -> Iterator[tuple[Element, bool]]:
        """Each option in order, and whether it is enabled."""
        pending = [(child, None) for child in reversed(self._tree.children(select))]
        while pending:
            node, group = pending.pop()
            if isinstance(node, str):
                continue
            name = html_name(self._tree, node)
            if name == "option":
                in_disabled_group = group is not None and self._has(group, "disabled")
                yield node, not (in_disabled_group or self._has(node, "disabled"))
            elif name not in _BARRIERS and (name != "optgroup" or group is None):
                group = node if name == "optgroup" else group
                pending += [(child, group) for child in reversed(self._tree.children(node))]
