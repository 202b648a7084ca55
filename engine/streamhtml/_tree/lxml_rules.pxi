# The tables of libxml2 2.14's HTML parser. tests/tree/test_lxml_rules.py checks each against lxml.

HEADINGS = "h1 h2 h3 h4 h5 h6"
LIST_BREAKERS = "address dir listing menu pre"

# Pairs of start tags and the elements that they close. A start tag keeps closing the current
# element for as long as that is one of those listed.
CLOSES = (
    ("a", "a"),
    ("p", f"p {HEADINGS} b big i s small strike tt u"),
    (f"blockquote body caption dir div frameset head hr listing ol title xmp {HEADINGS}", "p"),
    ("address menu pre", "p ul"),
    ("center", "p b font i"),
    ("ul", f"p {LIST_BREAKERS}"),
    ("li", f"p li address dl listing pre {HEADINGS}"),
    ("dd dl", f"p dt {LIST_BREAKERS}"),
    ("dt", f"p dd {LIST_BREAKERS}"),
    ("form", f"p form dl ol ul {LIST_BREAKERS} {HEADINGS}"),
    ("fieldset", f"p a legend listing pre {HEADINGS}"),
    ("table", f"p a listing pre {HEADINGS}"),
    ("col", "p caption"),
    ("colgroup", "p caption colgroup"),
    ("thead", "caption colgroup"),
    ("tbody", "p caption colgroup tbody td tfoot th thead tr"),
    ("tfoot", "p caption colgroup tbody td th thead tr"),
    ("tr", "p caption colgroup td th tr"),
    ("td th", "p td th a b font i span u"),
    ("option optgroup", "option"),
    (
        "a abbr acronym address b bdo big blockquote body br center cite code dd dfn dir div dl dt "
        f"em fieldset font form frameset {HEADINGS} hr i iframe img kbd li listing map menu ol p "
        "pre q s samp small span strike strong sub sup table tt u ul var xmp",
        "head",
    ),
)

# An end tag does not close an element of a higher rank than its own. Other names have rank 0.
RANKS = ("div", "td th", "tr", "thead tbody tfoot", "table", "head body", "html")

cdef enum:
    RANKED_NAMES = 11

cdef NameId ranked_names[RANKED_NAMES]


cdef int fill_tables() except -1:
    cdef int name
    for starts, closed in CLOSES:
        for start in starts.split():
            for current in closed.split():
                closes[known_id(start)][known_id(current)] = True
    for rank, names in enumerate(RANKS, start=1):
        mark_names(traits, names, rank << RANK_SHIFT)
    for index, spelling in enumerate(" ".join(RANKS).split()):
        ranked_names[index] = known_id(spelling)
    for name in range(KNOWN_NAMES):
        traits[name] |= VOID if is_lxml_void(name) else 0
    traits[<int>NO_NAME] = UNKNOWN
    mark_names(traits, "html head body frameset frame noframes", IMPLIES_NOTHING)
    mark_names(traits, "base link meta script style title", IMPLIES_HEAD)
    mark_names(traits, "title textarea", RCDATA)
    mark_names(traits, "style iframe noembed noframes xmp", RAWTEXT)
    mark_names(traits, "script", SCRIPT_DATA)
    return mark_names(traits, "plaintext", PLAINTEXT)


fill_tables()


cdef inline uint32_t traits_of(NameId name) noexcept nogil:
    return traits[name] if name < KNOWN_NAMES else 0


cdef inline uint32_t rank_of(NameId name) noexcept nogil:
    return traits_of(name) >> RANK_SHIFT
