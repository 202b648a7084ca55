"""Builds the compact DOM as a browser does.

https://html.spec.whatwg.org/multipage/parsing.html#tree-construction

Nodes are appended to the arena as they are made. Usually that is document order; if the rules
have moved one, the arena is repacked at the end.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libc.stdlib cimport qsort
from libc.string cimport memset

from streamhtml._dom.arena cimport (
    DOCUMENT_NODE,
    FOSTERED,
    HTML,
    HTML5_TREE,
    MATHML,
    NAMESPACE_FLAGS,
    NO_NODE,
    QUIRKS,
    SVG,
    Arena,
    new_arena,
)
from streamhtml._dom.columns cimport Node
from streamhtml._tokenizer.attributes cimport (
    Attribute,
    AttributeList,
    find_attribute,
    next_attribute,
)
from streamhtml._base.buffer cimport Buffer
from streamhtml._tokenizer.error_recorder cimport ErrorRecorder
from streamhtml._base.interner cimport Interner
from streamhtml._tokenizer.machine cimport (
    DATA,
    PLAINTEXT,
    RAWTEXT,
    RCDATA,
    SCRIPT_DATA,
    WORTH_RELEASING_THE_GIL,
    Machine,
    Run,
    Sink,
    Skipped,
    TextMode,
    Token,
    decoding_of,
)
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId, mark_names
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal,
    equal_ignoring_case,
    find_byte,
    find_nul,
    length_of,
    span,
    span_at,
    span_of,
    starts_with,
    word,
)
from streamhtml._tokenizer.tags cimport (
    COMMENT,
    DOCTYPE,
    DOCUMENT,
    FRAGMENT,
    INSTRUCTION,
    KNOWN_NAMES,
    NO_NAME,
    TEXT,
)
from streamhtml._tokenizer.text cimport (
    ATTRIBUTE_VALUE,
    FROM_STR,
    KEEP_NULS,
    append_decoded,
    append_reference,
    decode,
    skip_written_spaces,
    view_decoded,
)

from streamhtml._dom.arena import NAMESPACES, QUIRKS_MODES
from streamhtml.errors import TooManyCopies
from streamhtml.limits import DEFAULT_LIMITS, LARGEST_LIMIT, Limits
from streamhtml._tokenizer.error_recorder import MAX_ERRORS
from streamhtml._tokenizer.parse_errors import ParseError
from streamhtml._tree.html5.quirks import quirks_mode_of
from streamhtml._tree.html5.repacking import repack
from streamhtml._tree.html5.selected_content import fill_selected_content

cdef enum Mode:
    INITIAL, BEFORE_HTML, BEFORE_HEAD, IN_HEAD, IN_HEAD_NOSCRIPT, AFTER_HEAD, IN_BODY, IN_TEXT
    IN_TABLE, IN_TABLE_TEXT, IN_CAPTION, IN_COLUMN_GROUP, IN_TABLE_BODY, IN_ROW, IN_CELL
    IN_TEMPLATE, AFTER_BODY, IN_FRAMESET, AFTER_FRAMESET, AFTER_AFTER_BODY, AFTER_AFTER_FRAMESET

# What an insertion mode returns.
cdef enum:
    DONE, REPROCESS

include "tag_sets.pxi"
include "element_stack.pxi"
include "signatures.pxi"
include "formatting_list.pxi"
include "events.pxi"
include "sink.pxi"
include "insertion.pxi"
include "closing.pxi"
include "adoption_agency.pxi"
include "form_owners.pxi"
include "modes/before_body.pxi"
include "modes/in_body.pxi"
include "modes/in_body_start_tags.pxi"
include "modes/in_body_end_tags.pxi"
include "modes/tables.pxi"
include "modes/after_body.pxi"
include "modes/foreign_content.pxi"
include "runs.pxi"


def build_html5_tree(
    bytes page not None,
    limits=None,
    *,
    Py_ssize_t start=0,
    from_str=False,
    scripting=False,
    comments=True,
    list errors=None,
    str context=None,
    namespace="html",
    dict form_ends=None,
):
    """Parses the UTF-8 of `page[start:]`, to which the arena then refers.

    With the name of a `context` element, the page is a fragment inside one.
    """
    cdef Meter meter = Meter(limits)
    cdef Span source = span_of(page)
    source.start += min(max(start, 0), len(page))
    if from_str and starts_with(source, word(b"\xef\xbb\xbf")):
        # A file that was read as UTF-8 text still has its byte order mark.
        source.start += 3
    meter.check_input(length_of(source))
    meter.enter()
    cdef Arena arena = new_arena(HTML5_TREE, FROM_STR if from_str else 0)
    arena.max_result = meter.max_result
    arena.set_source(page, source)
    arena.source_start = len(page) - length_of(source)
    arena.scripting = scripting
    arena.add(DOCUMENT if context is None else FRAGMENT, NO_NODE, 0, 0, 0, meter)
    cdef Builder builder = Builder(arena, meter, comments, errors)
    builder.form_ends = form_ends
    cdef Sink sink = builder if errors is None else ErrorRecorder(builder, errors)
    cdef Machine machine = Machine(sink, meter)
    if context is not None:
        # No start tag has been read, so no end tag leaves the context's text mode.
        machine.begin_in(begin_fragment(builder, context, NAMESPACES.index(namespace)), word(""))
    if length_of(source) < WORTH_RELEASING_THE_GIL:
        machine.finish(source)
    else:
        with nogil:
            machine.finish(source)
    if builder.moved:
        repack(arena, meter)
    if builder.has_selected_content:
        fill_selected_content(arena, meter)
    meter.leave()
    arena.trim()
    return arena


cdef TextMode begin_fragment(Builder b, str context, int namespace) except *:
    """https://html.spec.whatwg.org/multipage/parsing.html#parsing-html-fragments

    The fragment node stands in for the root html element.
    """
    cdef bytes spelling = context.encode("utf-8", "surrogatepass")
    cdef NameId name = b.arena.names.add_written(span_of(spelling))
    b.is_fragment = True
    b.stack.push(DOCUMENT_NODE, TAG_HTML, traits_of(TAG_HTML))
    if namespace == HTML:
        b.context = name
    else:
        b.stack.top.traits |= foreign_traits(name, namespace)
    if b.context == TAG_TEMPLATE:
        b.template_modes.append_byte(IN_TEMPLATE)
    if b.context == TAG_FORM:
        b.form = DOCUMENT_NODE
    b.mode = appropriate_mode(b)

    if b.context in (TAG_TITLE, TAG_TEXTAREA):
        return RCDATA
    if b.context in (TAG_STYLE, TAG_XMP, TAG_IFRAME, TAG_NOEMBED, TAG_NOFRAMES):
        return RAWTEXT
    if b.context == TAG_SCRIPT:
        return SCRIPT_DATA
    if b.context == TAG_NOSCRIPT and b.arena.scripting:
        return RAWTEXT
    return PLAINTEXT if b.context == TAG_PLAINTEXT else DATA
