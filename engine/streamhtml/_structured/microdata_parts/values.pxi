# The value of a property that is not an item, or of an item that has no properties.


cdef dict by_name_id(dict attributes):
    return {
        known_id(name): attribute
        for names, attribute in attributes.items()
        for name in names.split()
    }


# The attribute that has an element's value.
cdef dict URL_ATTRIBUTES = by_name_id(
    {"audio embed iframe img source track video": b"src", "a area link": b"href", "object": b"data"}
)
cdef dict PLAIN_ATTRIBUTES = by_name_id(
    {"meta": b"content", "data meter": b"value", "time": b"datetime"}
)


cdef int is_valued_by_text(Markup markup, Marked element) except -1:
    name = markup.arena.nodes.name[element.node]
    return not (
        name in URL_ATTRIBUTES
        or name in PLAIN_ATTRIBUTES
        or markup.attribute(element.node, b"content")
        or describes_a_field(markup, element)
    )


cdef int describes_a_field(Markup markup, Marked element) except -1:
    """As in `itemprop="query-input"`: see https://schema.org/docs/actions.html"""
    return (markup.attribute(element.node, b"itemprop") or "").endswith(("-input", "-output"))


cdef object value_of(Markup markup, Marked element):
    """Also charges it."""
    cdef Node node = element.node
    if element.text is not None:
        return charged(markup, element.text[element.text_start : element.text_end].lstrip())
    name = markup.arena.nodes.name[node]
    if name in URL_ATTRIBUTES:
        return charged(markup, markup.absolute(markup.attribute(node, URL_ATTRIBUTES[name]) or ""))
    value = markup.attribute(node, PLAIN_ATTRIBUTES.get(name, b"content"))
    if value or name in PLAIN_ATTRIBUTES:
        return charged(markup, value or "")
    cdef dict field = {}
    if markup.attribute(node, b"required") is not None:
        field["valueRequired"] = True
    value = markup.attribute(node, b"name")
    if value:
        field["valueName"] = charged(markup, value)
    return field


cdef str charged(Markup markup, str text):
    markup.charge_text(text)
    return text
