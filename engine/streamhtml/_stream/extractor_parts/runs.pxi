# The extractor's part in the fast paths of LxmlNesting.

ctypedef Extractor RunListener

include "../../_tree/lxml_runs.pxi"


cdef inline bint only_matches(Extractor x) noexcept nogil:
    """Whether a tag concerns only the matcher, so that it ends no text and is not written out."""
    return not (x.in_text | x.markup_captures) and x.readings is None


cdef inline int listener_open(Extractor x, NameId name, const Token* tag) except -1 nogil:
    if not only_matches(x):
        return x.open(name, tag)
    if not x.matcher.enter(name, tag.data):
        return 0
    take_hits(x)  # which may begin a capture of this very element
    return 0 if only_matches(x) else capture_start_tag(x, name, tag.data, tag.offset)


cdef inline int listener_close(Extractor x, NameId name) except -1 nogil:
    return end_node(x) if only_matches(x) else x.close(name)


cdef inline int listener_text(Extractor x, const Token* text) except -1 nogil:
    return 0 if x.ignores_text else x.text(text)
