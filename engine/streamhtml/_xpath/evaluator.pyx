"""Evaluates XPath 1.0 on an arena.

planner.pyx builds a tree of the expression classes here. Every expression's type is known by then,
so a caller calls the one method for that type. An expression pushes its nodes or its string on the
stacks of a Run, and the caller pops them. Evaluation allocates nothing once the stacks have grown.
"""

cimport cython
from libc.math cimport INFINITY, NAN, ceil, copysign, floor, fmod, isnan
from libc.stdint cimport UINT32_MAX, int32_t, int64_t, uint8_t, uint32_t
from libc.string cimport memcpy, memmove, memset

from streamhtml._content.rendering cimport INNER_TEXT, MARKDOWN
from streamhtml._content.walk cimport Walk as ContentWalk
from streamhtml._dom.arena cimport (
    DOCUMENT_NODE,
    HTML,
    HTML5_TREE,
    IN_EXTRA,
    LXML_TREE,
    NO_NODE,
    SVG,
    XML_TREE,
)
from streamhtml._dom.editing cimport (
    first_visible_child,
    has_link,
    link_of,
    next_visible_sibling,
    skip_hidden,
)
from streamhtml._dom.foreign_names cimport attribute_spelling, element_spelling
from streamhtml._dom.values cimport (
    append_string_value,
    instruction_target,
    string_value,
    written_value,
)
from streamhtml._xpath.clues cimport Clue, clue_to, may_pass
from streamhtml._xpath.matching cimport (
    EQUAL,
    HTML_WORD,
    NOT_EQUAL,
    compare,
    comparison_code,
    has_word,
    is_equality,
    match_code,
    normalize_space,
    value_matches,
)
from streamhtml._xpath.numbers cimport format_number, to_number
from streamhtml._tokenizer.attributes cimport (
    Attribute,
    AttributeList,
    find_attribute,
    find_unusual_attribute,
    find_xml_attribute,
    next_attribute,
)
from streamhtml._base.buffer cimport Buffer
from streamhtml._base.interner cimport Interner
from streamhtml._base.meter cimport Meter
from streamhtml._tokenizer.names cimport NameId, Names
from streamhtml._base.spans cimport (
    Bytes,
    Span,
    equal,
    find_byte,
    find_id,
    find_text,
    is_continuation,
    length_of,
    span,
    span_of,
    starts_with,
    to_bytes,
    word,
)
from streamhtml._tokenizer.tags cimport (
    COMMENT,
    DOCUMENT,
    FIRST_ELEMENT,
    INSTRUCTION,
    JOINED_TEXT,
    KNOWN_NAMES,
    NO_NAME,
    TAG_A,
    TEXT,
)
from streamhtml._tokenizer.text cimport (
    ATTRIBUTE_VALUE,
    DECODED,
    append_decoded,
    append_name,
    decode,
    to_str,
    view_decoded,
)

from streamhtml._base.characters import HTML_SPACES
from streamhtml._css import function_names
from streamhtml._css.states.page import PageStates
from streamhtml._dom.arena import NAMESPACES
from streamhtml._xpath import regex, signatures, syntax
from streamhtml._xpath.syntax import in_query
from streamhtml.errors import XPathError

include "expressions/codes.pxi"
include "expressions/run.pxi"
include "expressions/basics.pxi"
include "expressions/names.pxi"
include "expressions/indexes.pxi"
include "expressions/axes.pxi"
include "expressions/tables.pxi"
include "expressions/paths.pxi"
include "expressions/tallies.pxi"
include "expressions/comparisons.pxi"
include "expressions/set_comparisons.pxi"
include "expressions/named_attributes.pxi"
include "expressions/number_functions.pxi"
include "expressions/string_functions.pxi"
include "expressions/page_text.pxi"
include "expressions/node_functions.pxi"
include "expressions/regular_expressions.pxi"
include "expressions/css_functions.pxi"


@cython.final
cdef class Plan:
    """A compiled query. It holds no state, so any thread may evaluate it on any arena."""

    def __init__(self, Expression expression not None, str query, tuple functions):
        self.expression = expression
        self.query = query
        self.functions = functions

    @property
    def made_from(self):
        return self.expression, self.query, self.functions

    cpdef object evaluate(self, Arena arena, Node context, double budget, dict variables):
        """A bool, a float, a str, or a list with an item for each node but the document.

        The item is the value of a text or an attribute, an element's content, the (prefix, URI) of
        a namespace, a regex.Matched, or the index of any other node.
        """
        return self.evaluate_in_series(arena, context, budget, variables, None, False)

    cdef object evaluate_in_series(
        self, Arena arena, Node context, double budget, dict variables, dict texts, bint first_only
    ):
        """For a call that evaluates from many nodes, whose results may overlap.

        Evaluations that are given one dict as `texts` read the text of each page only once. With
        `first_only`, a list has no item but its first.
        """
        cdef Run run = take_run(arena, context, budget, variables, texts)
        return run_plan(self, run, [], first_only)

    cdef int append_results(
        self, list items, Arena arena, Node context, double budget, dict texts
    ) except -1:
        """As evaluate_in_series(), but adds the items, or the one value, to the caller's list."""
        result = run_plan(self, take_run(arena, context, budget, None, texts), items, False)
        if result is not items:
            items.append(result)
        return 0


cdef inline object run_plan(Plan plan, Run run, list items, bint first_only):
    """A bool, a float or a str, or else `items` with the nodes' items appended."""
    if plan.expression is None:
        raise TypeError("the plan has no expression")
    cdef Expression expression = <Expression>plan.expression
    cdef Focus focus = Focus(ref_to(run.context), 1, 1)
    try:
        if expression.type == NODES:
            expression.nodes(run, &focus)
            result = list_nodes(run, items, first_only)
        else:
            result = scalar(expression, run, &focus)
    except XPathError as error:
        raise in_query(error, plan.query) from None
    give_back(run)
    return result


cdef list list_nodes(Run run, list items, bint first_only):
    cdef Py_ssize_t index
    cdef Ref ref
    cdef ContentWalk walk = None
    for index in range(run.height()):
        if first_only and items:
            break
        ref = run.at(index)
        if slot_of(ref) == NAMESPACE_SLOT:
            items.append(("xml", XML_NAMESPACE.decode()))
        elif slot_of(ref) in (INNER_TEXT_SLOT, MARKDOWN_SLOT):
            walk = walk or ContentWalk(run.arena, run.meter)
            content = walk.read(
                node_of(ref), MARKDOWN if slot_of(ref) == MARKDOWN_SLOT else INNER_TEXT
            )
            run.meter.charge_text(content)
            items.append(content)
        elif slot_of(ref) or run.arena.nodes.name[node_of(ref)] == TEXT:
            items.append(run.value(ref))
        elif run.arena.nodes.name[node_of(ref)] == DOCUMENT:
            continue
        elif node_of(ref) < run.page_nodes:
            items.append(node_of(ref))
        else:
            items.append(describe_match(run, node_of(ref)))
    return items
