# The box that a browser's default styles give to each element, when no script runs.
#
# https://html.spec.whatwg.org/multipage/rendering.html
#
# SVG and MathML are recognized by where an element stands, since lxml's tree has no namespaces.

# Kinds of content.
cdef enum:
    FLOW
    BEFORE_SUMMARY  # flow, from which the first <summary> is lifted out
    BEFORE_LEGEND  # and likewise the first <legend>
    OPTION_TEXT
    SVG_TEXT
    OPTIONS
    SVG_GRAPHICS
    SVG_CHOICE  # only the first child is rendered
    MATH
    MATH_CHOICE
    NOTHING
    FIRST_WITHOUT_TEXT = OPTIONS

# An element's traits are its box and these flags.
cdef enum:
    BOX_BITS = 0xF
    NOT_RENDERED = 1 << 4
    REPLACED = 1 << 5  # its children are not rendered
    PRESERVES_SPACE = 1 << 6
    COLLAPSES_SPACE = 1 << 7
    FLOATS_IF_ALIGNED = 1 << 8
    HAS_OWN_RULE = 1 << 9
    LEAVES_FOREIGN_CONTENT = 1 << 10
    SVG_CONTAINER = 1 << 11
    MATH_TOKEN = 1 << 12
    HOLDS_CELLS = 1 << 13
    NEVER_HIDDEN = 1 << 14
    MAY_BE_FORMULA = 1 << 15  # by its class, as a custom element may too

cdef uint32_t traits[<int>KNOWN_NAMES]
mark_names(
    traits,
    """address article aside blockquote body caption center dd details dialog dir div dl dt
    fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr html legend li
    listing main menu nav ol optgroup option plaintext pre search section summary table ul xmp""",
    BLOCK,
)
mark_names(traits, "p", PARAGRAPH)
mark_names(traits, "br", LINE_BREAK)
mark_names(traits, "tr", ROW)
mark_names(traits, "td th", CELL)
mark_names(traits, "button marquee math select svg", INLINE_BLOCK)
mark_names(traits, "audio iframe img input meter progress textarea video", INLINE_BLOCK | REPLACED)
# lxml nests what follows an <embed> inside it, so its children have to be read.
mark_names(traits, "embed q", QUOTED)
# <head> is not listed. Its own elements are, and lxml leaves some of the body's content in it.
mark_names(traits, "datalist noembed noframes rp script style template title", NOT_RENDERED)
mark_names(traits, "listing plaintext pre script style xmp", PRESERVES_SPACE)
mark_names(traits, "nobr option svg", COLLAPSES_SPACE)
mark_names(traits, "colgroup table tbody tfoot thead tr", HOLDS_CELLS)
mark_names(traits, "iframe img table", FLOATS_IF_ALIGNED)
mark_names(
    traits,
    "audio details dialog embed fieldset input legend math option select summary svg",
    HAS_OWN_RULE,
)
mark_names(
    traits,
    """b big blockquote br center code dd div dl dt em h1 h2 h3 h4 h5 h6 hr i img li listing menu
    nobr ol p pre ruby s small span strike strong sub sup table tt u ul var""",
    LEAVES_FOREIGN_CONTENT,
)
mark_names(traits, "a clippath defs g svg symbol", SVG_CONTAINER)
mark_names(traits, "mi mn mo ms mtext", MATH_TOKEN)
# A page hides these only until its scripts have run.
mark_names(traits, "body html", NEVER_HIDDEN)
# These have nothing to hide, and lxml nests what follows some of them inside them.
mark_names(traits, "bgsound keygen link meta source track wbr", NEVER_HIDDEN)
mark_names(traits, "div span", MAY_BE_FORMULA)


cdef inline uint32_t traits_of(NameId name) noexcept nogil:
    return traits[name] if name < KNOWN_NAMES else 0


cdef int white_space_of(NameId name) noexcept nogil:
    if traits_of(name) & PRESERVES_SPACE:
        return PRESERVED
    return COLLAPSED if traits_of(name) & COLLAPSES_SPACE else INHERITED


cdef inline Box lay_out(
    Rendering r, const Element* element, Context* inner, bint* is_html
) except FAILED nogil:
    """Sets what the content inherits, and whether the element is one of HTML's."""
    cdef int content = r.outer.content
    cdef Box box
    if content <= BEFORE_LEGEND:
        return html_box(r, element, inner)
    if content == NOTHING:
        return NO_BOX
    if content in (OPTIONS, OPTION_TEXT):
        box = box_in_select(element, inner)
    elif traits_of(element.name) & LEAVES_FOREIGN_CONTENT:
        # Only lxml's tree has such a child, where a browser would have ended the <svg> or <math>.
        r.outer.content = FLOW
        return html_box(r, element, inner)
    else:
        if content in (SVG_CHOICE, MATH_CHOICE):
            r.outer.content = NOTHING
        box = math_box(r, element, inner) if content >= MATH else svg_box(r, element, inner)
        if box != NO_BOX and not r.options.include_hidden and is_styled_away(r, element):
            return NO_BOX
    is_html[0] = r.clues = False
    return box


cdef inline Box html_box(Rendering r, const Element* element, Context* inner) except FAILED nogil:
    cdef uint32_t kind = traits_of(element.name)
    cdef Box box = <Box>(kind & BOX_BITS) if kind & BOX_BITS else INLINE
    if kind & NOT_RENDERED and r.frames.size:
        return NO_BOX
    if kind & NEVER_HIDDEN:
        r.clues = 0
    elif r.looks_for_formulas and (kind & MAY_BE_FORMULA or element.name >= KNOWN_NAMES):
        r.clues = clues_in(element.attributes, True)
    else:
        r.clues = clues_in(after_first_href(element.attributes), False)
    if r.clues & (HIDING_CLUE | STYLE_CLUE) and r.frames.size:
        box = unless_hidden(r, element, box)
        if box == NO_BOX:
            return NO_BOX
    inner.content = NOTHING if kind & REPLACED or box == CONCEALED else FLOW
    inner.is_between_cells = kind & HOLDS_CELLS != 0
    if kind & (PRESERVES_SPACE | COLLAPSES_SPACE):
        inner.is_preformatted = kind & PRESERVES_SPACE != 0
    elif inner.is_preformatted and resets_white_space(r, element, box):
        inner.is_preformatted = False
    if box == CONCEALED:
        return box
    if kind & FLOATS_IF_ALIGNED and is_aligned_aside(r, element):
        return FLOAT
    return own_box(r, element, box, inner) if kind & HAS_OWN_RULE else box


cdef int has_value(
    Rendering r, const Element* element, const char* name, const char* value
) except -1 nogil:
    cdef Span found
    return r.attribute(element, name, &found) and equal_ignoring_case(found, word(value))


cdef int is_aligned_aside(Rendering r, const Element* element) except -1 nogil:
    cdef Span side
    r.attribute(element, "align", &side)
    return equal_ignoring_case(side, word("left")) or equal_ignoring_case(side, word("right"))


cdef bint resets_white_space(Rendering r, const Element* element, Box box) noexcept nogil:
    if box == CELL:
        return has_attribute(element, "nowrap")
    return element.name == TAG_TABLE and r.in_quirks_mode


cdef Box own_box(Rendering r, const Element* element, Box box, Context* inner) except FAILED nogil:
    cdef NameId name = element.name
    if name == TAG_INPUT:
        if has_value(r, element, "type", "hidden"):
            return NO_BOX
        if has_value(r, element, "type", "image") and is_aligned_aside(r, element):
            return FLOAT
    elif name == TAG_AUDIO and r.frames.size and not has_attribute(element, "controls"):
        return NO_BOX
    elif name == TAG_EMBED:
        if not has_attribute(element, "src") and not has_attribute(element, "type"):
            return INLINE
    elif name == TAG_DIALOG and r.frames.size:
        return FLOAT if r.options.include_hidden or has_attribute(element, "open") else NO_BOX
    elif name == TAG_DETAILS:
        inner.content = BEFORE_SUMMARY
    elif name == TAG_FIELDSET:
        inner.content = BEFORE_LEGEND
    elif (name == TAG_SUMMARY and r.outer.content == BEFORE_SUMMARY) or (
        name == TAG_LEGEND and r.outer.content == BEFORE_LEGEND
    ):
        r.outer.content = FLOW
        return FLOAT
    elif name == TAG_SELECT:
        inner.content = OPTIONS
    elif name == TAG_OPTION:
        inner.content = OPTION_TEXT
    elif name == TAG_SVG:
        inner.content = SVG_GRAPHICS
    elif name == TAG_MATH:
        inner.content = MATH
        if has_value(r, element, "display", "block"):
            return BLOCK
    return box


cdef Box box_in_select(const Element* element, Context* inner) noexcept nogil:
    """Every option is read, hidden or not, and nothing of it but its text."""
    if element.name in (TAG_SCRIPT, TAG_TEMPLATE):
        return NO_BOX
    if element.name == TAG_OPTION:
        inner[0] = Context(OPTION_TEXT, False, False)
        return BLOCK
    return BLOCK if element.name == TAG_OPTGROUP and inner.content == OPTIONS else INLINE


cdef Box svg_box(Rendering r, const Element* element, Context* inner) noexcept nogil:
    if inner.content == SVG_TEXT:
        if is_named(r, element, "tspan") or is_named(r, element, "textpath"):
            return INLINE
        return INLINE if element.name == TAG_A else NO_BOX
    if is_named(r, element, "text"):
        inner.content = SVG_TEXT
        return BLOCK
    if element.name == TAG_FOREIGNOBJECT:
        inner.content = FLOW
        return BLOCK
    if is_named(r, element, "switch"):
        inner.content = SVG_CHOICE
        return INLINE
    inner.content = SVG_GRAPHICS
    if (
        traits_of(element.name) & SVG_CONTAINER
        or is_named(r, element, "marker")
        or is_named(r, element, "mask")
        or is_named(r, element, "pattern")
    ):
        return INLINE
    return NO_BOX


cdef Box math_box(Rendering r, const Element* element, Context* inner) except FAILED nogil:
    if traits_of(element.name) & MATH_TOKEN:
        inner.content = FLOW
        if element.name == TAG_MI and not has_value(r, element, "mathvariant", "normal"):
            return MATH_VARIABLE
        return MATH_BLOCK
    if is_named(r, element, "mphantom"):
        return NO_BOX
    inner.content = MATH
    if is_named(r, element, "semantics") or is_named(r, element, "maction"):
        inner.content = MATH_CHOICE
    elif is_named(r, element, "mtr"):
        return ROW
    elif is_named(r, element, "mtd"):
        return CELL
    elif is_named(r, element, "mtable"):
        return MATH_TABLE
    return MATH_BLOCK
