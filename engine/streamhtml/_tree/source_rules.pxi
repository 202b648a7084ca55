# The standard's sets of element names, as far as they decide where an element of the source ends.

HEADINGS = "h1 h2 h3 h4 h5 h6"
TABLE_PARTS = "caption col colgroup tbody td tfoot th thead tr"
BOUNDARIES = "applet caption html marquee object select table td template th"
BLOCKS = (
    "article aside blockquote center dd details dir dl dt fieldset figcaption figure footer form "
    f"header hgroup hr li listing main menu nav ol plaintext pre search section summary table ul "
    f"xmp {HEADINGS}"
)


cdef int fill_tables() except -1:
    mark_names(traits, "title textarea", RCDATA)
    mark_names(traits, "style iframe noembed noframes xmp", RAWTEXT)
    mark_names(traits, "script", SCRIPT_DATA)
    mark_names(traits, "plaintext", PLAINTEXT)
    mark_names(
        traits,
        "area base basefont bgsound br col embed frame hr image img input keygen link meta param "
        "source track wbr",
        VOID,
    )
    mark_names(
        traits,
        f"{BLOCKS} {BOUNDARIES} {TABLE_PARTS} body button frameset head iframe noembed noframes "
        "noscript script style textarea title",
        SPECIAL | ITEM_BOUNDARY,
    )
    mark_names(traits, "address div p", SPECIAL)
    mark_names(traits, BOUNDARIES, BOUNDARY)
    mark_names(traits, f"{BLOCKS} address dialog div p", CLOSES_P)
    mark_names(
        traits,
        f"{HEADINGS} {TABLE_PARTS} a body button dd dt hr input li nobr optgroup option rb rp rt "
        "rtc select table",
        CLOSES_OTHERS,
    )
    mark_names(traits, HEADINGS, HEADING)
    mark_names(traits, "math noscript svg", MAY_CHANGE_READING)
    mark_names(traits, "a b big code em font i nobr s small strike strong tt u", FORMATTING)
    mark_names(traits, f"{TABLE_PARTS} table", TABLE_PART)
    mark_names(
        traits,
        "base basefont bgsound head html link meta noframes noscript script style template title",
        BELONGS_IN_HEAD,
    )
    return mark_names(
        traits,
        f"b big blockquote body br center code dd div dl dt em embed {HEADINGS} head hr i img li "
        "listing menu meta nobr ol p pre ruby s small span strike strong sub sup table tt u ul var",
        LEAVES_FOREIGN_CONTENT,
    )


fill_tables()


cdef inline uint32_t traits_of(NameId name) noexcept nogil:
    return traits[name] if name < KNOWN_NAMES else 0
