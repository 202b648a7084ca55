# https://html.spec.whatwg.org/multipage/parsing.html#form-element-pointer

cdef object _ANY_SIZE = Limits(
    **dict.fromkeys(("max_input", "max_token", "max_depth", "max_nodes"), LARGEST_LIMIT),
    budget=None,
)


cdef int note_form_end(Builder b, Bytes end) except -1 nogil:
    if b.form != NO_NODE:
        with gil:
            if b.form_ends is not None:
                b.form_ends[b.arena.nodes.start[b.form]] = end - b.arena.source
    return 0


def parsed_form_owners(Arena arena not None):
    """For each form control that the parser tied to a form, that form.

    A control belongs to the form between whose tags it was written, even if the tree has it
    elsewhere. The tree does not keep where </form> was, so the page is parsed again. It has
    met its limits once, so none apply.
    """
    ends = {}
    build_html5_tree(
        arena.source_owner,
        _ANY_SIZE,
        start=arena.source_start,
        scripting=arena.scripting,
        form_ends=ends,
    )
    cdef Node node = 0
    cdef NameId name
    cdef list in_source_order = []
    while node < arena.count:
        name = arena.html_name(node)
        if name in (TAG_FORM, TAG_BUTTON, TAG_INPUT, TAG_SELECT, TAG_TEXTAREA):
            in_source_order.append((arena.nodes.start[node], node))
        node = arena.nodes.end[node] if name == TAG_TEMPLATE else node + 1
    in_source_order.sort()

    owners, form, end = {}, None, 0
    for start, node in in_source_order:
        if arena.html_name(node) == TAG_FORM:
            form, end = node, ends.get(start, arena.source_length)
        elif start < end:
            owners[node] = form
    return owners
