"""The selectors' most frequent calls, without Python's constructors and frames.

Each function here answers for the plain case: an instance of one of our own classes, on a page that
the engine still has. Otherwise it calls its counterpart in selector.py, such as _css() for css().
"""

from cpython.list cimport PyList_New, PyList_SetItem
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_DECREF, Py_INCREF
from libc.stdint cimport int64_t

from streamhtml._dom.arena cimport HTML5_TREE, QUIRKS, Arena
from streamhtml._dom.inspection cimport attributes_of, check, outer_html
from streamhtml._dom.sizes cimport Sizes, results_overlap
from streamhtml._xpath.evaluator cimport Plan
from streamhtml._base.meter cimport RESULT_OVERHEAD, RESULTS_WITHOUT_OVERHEAD, Meter, size_of_text

from types import MemberDescriptorType

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._engine import CACHED_PLANS, DEFAULT_NAMESPACES, compile_css, compile_xpath
from streamhtml import ResultTooLarge

cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        Py_ssize_t offset

cdef extern from "Python.h":
    ctypedef struct PyMemberDescrObject:
        PyMemberDef* d_member

    Py_ssize_t PyNumber_AsSsize_t(object number, PyObject* error) except? -1

    ctypedef struct FreeableType "PyTypeObject":
        void (*tp_free)(void*) noexcept

include "spares.pxi"

# The slots of a Selector. A compiled base class with fields would conflict with parsel's layout.
cdef enum:
    PAGE, VALUE, NAMESPACES, EXPR, TYPE, RESPONSE, TEXT, HUGE_TREE, SLOT_COUNT

SLOTS = {
    PAGE: "_page",
    VALUE: "_value",
    NAMESPACES: "_namespaces",
    EXPR: selectors.QUERY_SLOT,
    TYPE: "_type",
    RESPONSE: "_response",
    TEXT: selectors.TEXT_SLOT,
    HUGE_TREE: selectors.HUGE_TREE_SLOT,
}

# The node of a root selector, whose page may not have been parsed yet.
cdef enum:
    ROOT_NODE = -1

ROOT = ROOT_NODE

cdef Py_ssize_t offsets[<int>SLOT_COUNT]
cdef type selector_class = None
cdef type like_parsel_class = None
cdef type list_class = None
cdef object default_namespaces = DEFAULT_NAMESPACES
cdef object list_getitem = list.__getitem__
cdef object HTML = "html"
# For lxml's tree, the html5 tree, and the html5 tree in quirks mode.
cdef tuple css_plans = ({}, {}, {})
cdef dict xpath_plans = {}


cdef class PageState:
    """The fields of Page that compiled code reads."""

    #: False when the Python methods have to answer.
    cdef public bint may_be_fast
    #: The page's tree once it has been parsed, for as long as it may be fast.
    cdef public Arena fast_arena
    cdef public double budget
    cdef public int64_t max_result
    # A byte for each node, which is set when a query gives the node out.
    cdef bytearray marks

    cdef inline int mark(self, Arena arena, Py_ssize_t node) except -1:
        if self.marks is None:
            self.marks = bytearray(arena.count)
        self.marks[node] = True
        return 0

    def note_given_out(self, Arena arena not None, list items not None):
        """Remembers the nodes among a query's results, or refuses them all for their size."""
        cdef int64_t size = 0
        for item in items:
            size += size_of_item(item)
            if type(item) is int:
                self.mark(arena, item)
        check_size(self, size, len(items))

    def given_out(self):
        """The nodes that a selector may stand for, besides ROOT."""
        cdef Py_ssize_t node
        cdef bytearray marks = self.marks or bytearray()
        return [node for node in range(len(marks)) if marks[node]]


cdef inline int64_t size_of_item(object item) noexcept:
    return size_of_text(<str>item) if isinstance(item, str) else 0


cdef inline int check_size(PageState page, int64_t size, Py_ssize_t count) except -1:
    """Counts as a Meter does, which would take longer to make than most queries take."""
    if count > RESULTS_WITHOUT_OVERHEAD:
        size += RESULT_OVERHEAD * <int64_t>(count - RESULTS_WITHOUT_OVERHEAD)
    if page is not None and size > page.max_result:
        raise ResultTooLarge(size, page.max_result)
    return 0


def install(type selector not None, type like_parsel not None, type selector_list not None):
    """Names the classes that the functions here are methods of."""
    global selector_class, like_parsel_class, list_class
    if selector_class is not None:
        raise TypeError("install() has been called already")
    slots = {index: getattr(selector, name) for index, name in SLOTS.items()}
    if not (
        issubclass(selector_list, list)
        and issubclass(like_parsel, selector)
        and like_parsel.__basicsize__ == selector.__basicsize__
        and all(type(slot) is MemberDescriptorType for slot in slots.values())
    ):
        raise TypeError("these classes do not have the layout of parsel's")
    for index, slot in slots.items():
        offsets[index] = (<PyMemberDescrObject*><PyObject*>slot).d_member.offset
    selector_class, like_parsel_class, list_class = selector, like_parsel, selector_list
    (<FreeableType*>selector).tp_free = (<FreeableType*>like_parsel).tp_free = free_selector
    (<FreeableType*>selector_list).tp_free = free_list


cpdef inline bint is_plain(selector) noexcept:
    """False for a project's subclass, whose methods and constructor have to be called."""
    return type(selector) is selector_class or type(selector) is like_parsel_class


cdef inline PyObject** slot_of(object selector, int slot) noexcept:
    return <PyObject**>(<char*><PyObject*>selector + offsets[slot])


cdef inline void fill(object selector, int slot, object value) noexcept:
    Py_INCREF(value)
    slot_of(selector, slot)[0] = <PyObject*>value


cdef inline object read(object selector, int slot):
    cdef PyObject* value = slot_of(selector, slot)[0]
    return None if value == NULL else <object>value


cpdef object new_selector(cls, page, value, namespaces, query):
    """Skips __init__ and Scrapy's tracking of live objects, which cost more than most queries.

    A `cls` of None stands for Selector.
    """
    cls = selector_class if cls is None else cls
    if cls is None or (cls is not selector_class and cls is not like_parsel_class):
        raise TypeError("this is not a class that install() was given")
    return make_selector(cls, page, value, namespaces, query, True)


cdef inline object make_selector(cls, page, value, namespaces, query, bint is_tracked):
    selector = allocate(&spare_selectors, cls, is_tracked)
    fill(selector, PAGE, page)
    fill(selector, VALUE, value)
    fill(selector, NAMESPACES, namespaces)
    fill(selector, EXPR, query)
    fill(selector, TYPE, None if page is None else HTML)
    fill(selector, RESPONSE, None)
    fill(selector, TEXT, None)
    fill(selector, HUGE_TREE, True)
    return selector


def initialize(selector, page, node):
    """Does for a new selector of one of our own classes what parsel's constructor would."""
    selector._page, selector._value = page, node
    selector._namespaces, selector._type = default_namespaces, HTML
    setattr(selector, SLOTS[EXPR], None)
    setattr(selector, SLOTS[TEXT], None)
    setattr(selector, SLOTS[HUGE_TREE], True)


cdef inline PageState fast_page(object selector):
    """The page of a node that the engine answers for, parsed, or None."""
    if not is_plain(selector) or read(selector, TYPE) is not HTML:
        return None
    cdef PageState page = read(selector, PAGE)
    if page is None:
        return None
    if page.fast_arena is None and page.may_be_fast:
        (<object>page).parse()
    return None if page.fast_arena is None else page


cdef inline int node_of(object selector, Arena arena) except? -2:
    cdef int node = read(selector, VALUE)
    return arena.root_element if node == ROOT_NODE else node


cdef Plan plan_for(query, bint is_css, Arena arena):
    cdef dict plans = xpath_plans
    if is_css:
        plans = css_plans[(arena.tree_kind == HTML5_TREE) + (arena.quirks == QUIRKS)]
    plan = plans.get(query)
    if plan is None:
        if len(plans) >= CACHED_PLANS:
            plans.clear()
        plan = compile_css(query, arena) if is_css else compile_xpath(query)
        # A plan is kept only from its second use, since most formatted queries never have one.
        plans[query] = plan if query in plans else None
    return <Plan?>plan


cdef inline Plan plain_plan(object selector, PageState page, object query, bint is_css):
    """The compiled query, or None if this is not the plain case."""
    if page is None or type(query) is not str:
        return None
    if read(selector, NAMESPACES) is not default_namespaces:
        return None
    cdef Arena arena = page.fast_arena
    cdef int node = node_of(selector, arena)
    cdef Plan plan = plan_for(query, is_css, arena)
    # Another thread may have edited the page or handed it over while the query was compiled.
    if page.fast_arena is not arena:
        return None
    if plan.functions or not 0 <= node < arena.count or not arena.is_element(node):
        return None
    return plan


cdef inline int replace_item(list items, Py_ssize_t index, object item) except -1:
    """Item assignment would look up __setitem__ for a subclass of list."""
    Py_INCREF(item)
    return PyList_SetItem(items, index, item)


cdef bint select(
    object selector, object query, bint is_css, list results, int64_t* size, dict texts
) except -1:
    """Appends what a query selects and adds its strings to `size`, in the plain case."""
    cdef PageState page = fast_page(selector)
    cdef Plan plan = plain_plan(selector, page, query, is_css)
    if plan is None:
        return False
    cdef Arena arena = page.fast_arena
    cls = type(selector)
    cdef Py_ssize_t index, start = len(results)
    plan.append_results(results, arena, node_of(selector, arena), page.budget, texts)
    for index in range(start, len(results)):
        value = results[index]
        if type(value) is int:
            page.mark(arena, value)
            result = make_selector(cls, page, value, default_namespaces, plan.query, True)
        else:
            # It holds a string and constants, so the cycle collector need not look at it.
            result = make_selector(cls, None, value, default_namespaces, plan.query, False)
            size[0] += size_of_item(value)
        replace_item(results, index, result)
    check_size(page, size[0], len(results))
    return True


cdef inline list new_list():
    if list_class is None:
        raise TypeError("install() has not been called")
    return <list>allocate(&spare_lists, list_class, True)


cdef inline str text_of(object selector):
    """The string that a query gave, or None if the selector stands for something else."""
    if is_plain(selector) and read(selector, PAGE) is None:
        value = read(selector, VALUE)
        if type(value) is str:
            return <str>value
    return None


cdef inline object value_of(object selector):
    cdef PageState page = fast_page(selector)
    if page is None:
        return text_of(selector)
    return outer_html(page.fast_arena, node_of(selector, page.fast_arena))


def css(self, query):
    """Apply the given CSS selector and return a SelectorList."""
    cdef list results = new_list()
    cdef int64_t size = 0
    return results if select(self, query, True, results, &size, None) else self._css(query)


def xpath(self, query, namespaces=None, **kwargs):
    """Find the nodes that match an XPath and return a SelectorList. Keywords are variables."""
    cdef list results = new_list()
    cdef int64_t size = 0
    if namespaces is None and not kwargs and select(self, query, False, results, &size, None):
        return results
    return self._xpath(query, namespaces, kwargs)


def get(self):
    """Serialize and return the matched node."""
    value = value_of(self)
    return self._get() if value is None else value


def attrib(self):
    """The attributes of the element, as a new dictionary."""
    cdef PageState page = fast_page(self)
    if page is None:
        return self._attrib()
    return attributes_of(page.fast_arena, node_of(self, page.fast_arena))


include "lists.pxi"
