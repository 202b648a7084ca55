"""Copies each select's chosen option into its <selectedcontent>, as the parser does.

https://html.spec.whatwg.org/multipage/form-elements.html#the-selectedcontent-element
"""

from streamhtml._dom.arena cimport DOCUMENT_NODE, NO_NODE, Arena
from streamhtml._dom.columns cimport Node
from streamhtml._dom.inspection cimport attributes_of
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId
from streamhtml._tokenizer.tags cimport (
    TAG_DATALIST,
    TAG_OPTGROUP,
    TAG_OPTION,
    TAG_SELECT,
    TAG_SELECTEDCONTENT,
    TAG_TEMPLATE,
)

import re

cdef object MORE_THAN_ONE = re.compile(r"[\t\n\f\r ]*\+?0*([2-9]|[1-9][0-9])")


def fill_selected_content(Arena arena not None, Meter meter not None):
    """The arena is in document order before and after."""
    cdef dict shown = shown_options(arena)
    if not shown:
        return
    cdef Arena draft = arena.take_nodes()
    arena.add_copy(draft, DOCUMENT_NODE, NO_NODE, meter)
    copy_children(arena, DOCUMENT_NODE, draft, DOCUMENT_NODE, shown, meter)


cdef dict shown_options(Arena arena):
    """Maps each <selectedcontent> to the option that it shows. Nested selects are skipped."""
    cdef dict shown = {}
    cdef Node target, option, node = 0
    while node < arena.count:
        if arena.html_name(node) == TAG_SELECT and "multiple" not in attributes_of(arena, node):
            target = first_selected_content(arena, node)
            option = NO_NODE if target == NO_NODE else chosen_option(arena, node, target)
            if option > target:
                shown[target] = option
        if arena.html_name(node) in (TAG_SELECT, TAG_OPTION, TAG_SELECTEDCONTENT):
            node = arena.nodes.end[node]
        else:
            node += 1
    return shown


cdef Node first_selected_content(Arena arena, Node select) noexcept:
    cdef Node node = select + 1
    cdef Node disabled_until = 0
    cdef NameId name
    while node < arena.nodes.end[select]:
        name = arena.html_name(node)
        if name == TAG_SELECTEDCONTENT:
            return NO_NODE if node < disabled_until else node
        if name in (TAG_OPTION, TAG_SELECT):
            disabled_until = max(disabled_until, arena.nodes.end[node])
        node = arena.nodes.end[node] if name == TAG_TEMPLATE else node + 1
    return NO_NODE


cdef Node chosen_option(Arena arena, Node select, Node target) except -2:
    """The last option marked as selected or, in a drop-down, the first that is not disabled.

    An option inside `target` is replaced by the copy of its own content. It then no longer counts
    as chosen, so a later option can be.
    """
    cdef bint is_drop_down = not MORE_THAN_ONE.match(attributes_of(arena, select).get("size", ""))
    cdef Node chosen = NO_NODE
    cdef Node group_end = 0
    cdef bint group_is_disabled = False
    cdef Node node = select + 1
    cdef NameId name
    while node < arena.nodes.end[select]:
        name = arena.html_name(node)
        if name == TAG_OPTION:
            attributes = attributes_of(arena, node)
            is_disabled = "disabled" in attributes or (node < group_end and group_is_disabled)
            is_default = is_drop_down and not is_disabled and not is_inside(arena, node, target)
            is_open = chosen == NO_NODE or is_inside(arena, chosen, target)
            if "selected" in attributes or (is_open and is_default):
                chosen = node
        if name == TAG_OPTGROUP and node >= group_end:
            group_end = arena.nodes.end[node]
            group_is_disabled = "disabled" in attributes_of(arena, node)
        elif name in (TAG_OPTION, TAG_OPTGROUP, TAG_SELECT, TAG_DATALIST, TAG_TEMPLATE):
            node = arena.nodes.end[node] - 1
        node += 1
    return chosen


cdef inline bint is_inside(Arena arena, Node node, Node ancestor) noexcept:
    return ancestor < node < arena.nodes.end[ancestor]


cdef int copy_children(
    Arena arena, Node parent, Arena draft, Node original, dict shown, Meter meter
) except -1:
    """Recurses once at most, since no option that is shown holds a target."""
    cdef Node copy, node = original + 1
    cdef Node current = original
    while True:
        while node == draft.nodes.end[current]:
            arena.nodes.end[parent] = arena.count
            if current == original:
                return 0
            current, parent = draft.nodes.parent[current], arena.nodes.parent[parent]
        meter.spend(1)
        copy = arena.add_copy(draft, node, parent, meter)
        if draft.is_element(node):
            current, parent = node, copy
        if draft.nodes.name[node] == TAG_SELECTEDCONTENT and node in shown:
            copy_children(arena, copy, draft, shown[node], shown, meter)
            node = end_of_replaced(draft, node, shown[node])
        else:
            node += 1


cdef Node end_of_replaced(Arena arena, Node target, Node option) noexcept:
    """The copy is made when the option closes, so children that are parsed later stay."""
    if option >= arena.nodes.end[target]:
        return arena.nodes.end[target]
    while arena.nodes.parent[option] != target:
        option = arena.nodes.parent[option]
    return arena.nodes.end[option]
