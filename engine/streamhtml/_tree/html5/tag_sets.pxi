# The standard's sets of element names, as flags in one table.

from streamhtml._tokenizer.tags cimport (
    TAG_A, TAG_ANNOTATION_XML, TAG_APPLET, TAG_BASE, TAG_BASEFONT, TAG_BGSOUND, TAG_BODY, TAG_BR,
    TAG_BUTTON, TAG_CAPTION, TAG_COL, TAG_COLGROUP, TAG_DD, TAG_DESC, TAG_DT, TAG_FONT,
    TAG_FOREIGNOBJECT, TAG_FORM, TAG_FRAME, TAG_FRAMESET, TAG_H1, TAG_H6, TAG_HEAD, TAG_HR,
    TAG_HTML, TAG_IFRAME, TAG_IMAGE, TAG_IMG, TAG_INPUT, TAG_LI, TAG_LINK, TAG_LISTING,
    TAG_MALIGNMARK, TAG_MARQUEE, TAG_MATH, TAG_META, TAG_MGLYPH, TAG_MI, TAG_MN, TAG_MO, TAG_MS,
    TAG_MTEXT, TAG_NOBR, TAG_NOEMBED, TAG_NOFRAMES, TAG_NOSCRIPT, TAG_OBJECT, TAG_OL, TAG_OPTGROUP,
    TAG_OPTION, TAG_P, TAG_PARAM, TAG_PLAINTEXT, TAG_PRE, TAG_RB, TAG_RP, TAG_RT, TAG_RTC, TAG_RUBY,
    TAG_SCRIPT, TAG_SELECT, TAG_SELECTEDCONTENT, TAG_SOURCE, TAG_STYLE, TAG_SVG, TAG_TABLE,
    TAG_TBODY, TAG_TD, TAG_TEMPLATE, TAG_TEXTAREA, TAG_TFOOT, TAG_TH, TAG_THEAD, TAG_TITLE, TAG_TR,
    TAG_TRACK, TAG_UL, TAG_XMP,
)

ctypedef uint32_t Traits

# The lowest bits are the namespace, as in a node's flags.
cdef enum:
    SPECIAL = 1 << 2
    BOUNDS_SCOPE = 1 << 3
    # A new <li>, <dd> or <dt> inside it does not close a list item outside it.
    SHIELDS_LIST_ITEM = 1 << 4
    IMPLIED_END = 1 << 5
    FORMATTING = 1 << 6
    HEADING = 1 << 7
    BLOCK = 1 << 8  # its start tag closes a paragraph and does no more
    CLOSED_IN_SCOPE = 1 << 9  # its end tag closes it if it is in scope and does no more
    HEAD_CONTENT = 1 << 10
    TABLE_PART = 1 << 11
    TABLE_SECTION = 1 << 12
    CELL = 1 << 13
    FOSTERS = 1 << 14  # misplaced content in it is foster-parented: moved to before the table
    LEAVES_FOREIGN = 1 << 15
    HTML_INTEGRATION = 1 << 16
    TEXT_INTEGRATION = 1 << 17
    ANNOTATION = 1 << 18  # MathML's annotation-xml
    HOLE = 1 << 19  # no element: see ElementStack
    PHRASE = 1 << 20  # a common name that no rule mentions in a body
    VOID_PHRASE = 1 << 21  # the same as <br>, to the rules

cdef Traits html_traits[<int>KNOWN_NAMES]


cdef int fill_traits() except -1:
    headings = " h1 h2 h3 h4 h5 h6 "
    sections = " tbody tfoot thead "
    table_parts = sections + "caption col colgroup td th tr "
    head_content = " base basefont bgsound link meta noframes script style template title "
    containers = """ article aside blockquote center details dir dl fieldset figcaption figure
        footer header hgroup main menu nav ol search section summary ul """
    shields = headings + table_parts + head_content + containers + """applet area body br button dd
        dt embed form frame frameset head hr html iframe img input keygen li listing marquee noembed
        noscript object param plaintext pre select source table textarea track wbr xmp """
    for flag, names in [
        (SPECIAL, shields + "address div p"),
        (BOUNDS_SCOPE, "applet caption html marquee object select table td template th"),
        (SHIELDS_LIST_ITEM, shields),
        (IMPLIED_END, "dd dt li optgroup option p rb rp rt rtc"),
        (FORMATTING, "a b big code em font i nobr s small strike strong tt u"),
        (HEADING, headings),
        (BLOCK, containers + "address dialog div p"),
        (CLOSED_IN_SCOPE, containers + "address button dd dialog div dt listing pre select"),
        (HEAD_CONTENT, head_content),
        (TABLE_PART, table_parts),
        (TABLE_SECTION, sections),
        (PHRASE, "abbr cite label mark picture span sub sup time"),
        (VOID_PHRASE, "area br embed img keygen wbr"),
        (CELL, "td th"),
        (FOSTERS, sections + "table tr"),
        (LEAVES_FOREIGN, headings + """b big blockquote body br center code dd div dl dt em embed
            head hr i img li listing menu meta nobr ol p pre ruby s small span strike strong sub sup
            table tt u ul var"""),
    ]:
        mark_names(html_traits, names, flag)
    return 0


fill_traits()


cdef inline Traits traits_of(NameId name) noexcept nogil:
    return html_traits[name] if name < KNOWN_NAMES else 0


cdef Traits foreign_traits(NameId name, int namespace) noexcept nogil:
    cdef Traits boundary = namespace | SPECIAL | BOUNDS_SCOPE | SHIELDS_LIST_ITEM
    if namespace == SVG and name in (TAG_FOREIGNOBJECT, TAG_DESC, TAG_TITLE):
        return boundary | HTML_INTEGRATION
    if namespace == MATHML and name in (TAG_MI, TAG_MO, TAG_MN, TAG_MS, TAG_MTEXT):
        return boundary | TEXT_INTEGRATION
    if namespace == MATHML and name == TAG_ANNOTATION_XML:
        return boundary | ANNOTATION
    return namespace
