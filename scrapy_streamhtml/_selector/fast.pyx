"""The selectors' most frequent calls, without Python's constructors and frames.

Each function here answers for the plain case: an instance of one of our own classes, on a page that
the engine still has. Otherwise it calls its counterpart in base.py, such as _css() for css().
"""

from cpython.list cimport PyList_SetItem
from cpython.object cimport PyObject, PyTypeObject
from cpython.ref cimport Py_INCREF
from cpython.weakref cimport PyWeakref_NewRef
from libc.stdint cimport int64_t

from streamhtml._dom.arena cimport HTML5_TREE, QUIRKS, Arena
from scrapy_streamhtml._document.state cimport ROOT_NODE, DocumentState, NativeState
from streamhtml._dom.inspection cimport attributes_of, check, outer_html
from streamhtml._dom.sizes cimport Sizes, results_overlap
from streamhtml._xpath.evaluator cimport Plan
from streamhtml._base.meter cimport Meter, size_of_text

from types import MemberDescriptorType

from scrapy_streamhtml._compat import selectors
from scrapy_streamhtml._engine import (
    CACHED_PLANS,
    DEFAULT_NAMESPACES,
    compile_css,
    compile_xpath,
    is_miss,
)

cdef extern from "structmember.h":
    ctypedef struct PyMemberDef:
        Py_ssize_t offset

cdef extern from "Python.h":
    ctypedef struct PyMemberDescrObject:
        PyMemberDef* d_member

    Py_ssize_t PyNumber_AsSsize_t(object number, PyObject* error) except? -1
    object PyType_GenericAlloc(PyTypeObject* cls, Py_ssize_t items)

# The slots of a selector. A compiled base class with fields would conflict with parsel's layout.
cdef enum:
    DOCUMENT, VALUE, NAMESPACES, EXPR, TYPE, TEXT, HUGE_TREE, SLOT_COUNT

SLOTS = {
    DOCUMENT: "_document",
    VALUE: "_value",
    NAMESPACES: "_namespaces",
    EXPR: selectors.QUERY_SLOT,
    TYPE: "_type",
    TEXT: selectors.TEXT_SLOT,
    HUGE_TREE: selectors.HUGE_TREE_SLOT,
}

cdef type selector_class = None, like_parsel_class = None
cdef type list_class = None, like_parsel_list_class = None
# Where the slots are in an instance of selector_class, and in one of like_parsel_class.
cdef Py_ssize_t offsets[2][<int>SLOT_COUNT]
cdef object default_namespaces = DEFAULT_NAMESPACES
cdef object list_getitem = list.__getitem__
cdef object HTML = "html"
# For lxml's tree, the html5 tree, and the html5 tree in quirks mode.
cdef tuple css_plans = ({}, {}, {})
cdef dict xpath_plans = {}


cdef inline int64_t size_of_item(object item) noexcept:
    return size_of_text(<str>item) if isinstance(item, str) else 0


cdef inline int check_size(NativeState page, int64_t size, Py_ssize_t count) except -1:
    return 0 if page is None else page.check_size(size, count)


def install(type selector not None, type like_parsel not None):
    """Names the classes that the functions here are methods of."""
    global selector_class, like_parsel_class, list_class, like_parsel_list_class
    if selector_class is not None:
        raise TypeError("install() has been called already")
    for row, cls in enumerate((selector, like_parsel)):
        for index, name in SLOTS.items():
            slot = getattr(cls, name)
            if type(slot) is not MemberDescriptorType or not issubclass(cls.selectorlist_cls, list):
                raise TypeError("these classes do not have the layout of parsel's")
            offsets[row][index] = (<PyMemberDescrObject*><PyObject*>slot).d_member.offset
    selector_class, like_parsel_class = selector, like_parsel
    list_class, like_parsel_list_class = selector.selectorlist_cls, like_parsel.selectorlist_cls


cpdef inline bint is_plain(selector) noexcept:
    """False for a project's subclass, whose methods and constructor have to be called."""
    return type(selector) is selector_class or type(selector) is like_parsel_class


cdef inline bint is_plain_list(selectors) noexcept:
    return type(selectors) is list_class or type(selectors) is like_parsel_list_class


cdef inline PyObject** slot_of(object selector, int slot) noexcept:
    """The selector must be plain."""
    cdef Py_ssize_t offset = offsets[<int>(type(selector) is like_parsel_class)][slot]
    return <PyObject**>(<char*><PyObject*>selector + offset)


cdef inline void fill(object selector, int slot, object value) noexcept:
    Py_INCREF(value)
    slot_of(selector, slot)[0] = <PyObject*>value


cdef inline object read(object selector, int slot):
    cdef PyObject* value = slot_of(selector, slot)[0]
    return None if value == NULL else <object>value


cpdef object new_selector(type cls, document, value, namespaces, query):
    """Skips __init__ and Scrapy's tracking of live objects, which cost more than most queries."""
    if cls is None or (cls is not selector_class and cls is not like_parsel_class):
        raise TypeError("this is not a class that install() was given")
    selector = PyType_GenericAlloc(<PyTypeObject*>cls, 0)
    fill(selector, DOCUMENT, document)
    fill(selector, VALUE, value)
    fill(selector, NAMESPACES, namespaces)
    fill(selector, EXPR, query)
    fill(selector, TYPE, None if document is None else HTML)
    fill(selector, TEXT, None)
    fill(selector, HUGE_TREE, True)
    return selector


def root_selector_of(DocumentState document not None, response=None):
    """The same one, for as long as someone holds it."""
    selector = None if document.root_selector is None else document.root_selector()
    if selector is None:
        selector = new_selector(selector_class, document, ROOT_NODE, document.namespaces, None)
        selector._response = response
        document.root_selector = PyWeakref_NewRef(selector, None)
    return selector


cdef inline NativeState fast_page(object selector):
    """The back end of a node that compiled code may answer for, parsed, or None."""
    if not is_plain(selector) or read(selector, TYPE) is not HTML:
        return None
    cdef DocumentState document = read(selector, DOCUMENT)
    if document is None or not document.is_fast or document.native is None:
        return None
    cdef NativeState page = document.native
    if page.parsed is None:
        (<object>page).parse()
    return page if document.is_fast and page.parsed is not None else None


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


cdef inline Plan plain_plan(object selector, NativeState page, object query, bint is_css):
    """The compiled query, or None if this is not the plain case."""
    if page is None or type(query) is not str:
        return None
    if read(selector, NAMESPACES) is not default_namespaces:
        return None
    cdef Arena arena = page.parsed
    cdef int node = node_of(selector, arena)
    cdef Plan plan = plan_for(query, is_css, arena)
    # Another thread may have edited the page or handed it over while the query was compiled.
    if fast_page(selector) is not page or page.parsed is not arena:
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
    cdef NativeState page = fast_page(selector)
    cdef Plan plan = plain_plan(selector, page, query, is_css)
    if plan is None:
        return False
    cdef Arena arena = page.parsed
    cls, document = type(selector), read(selector, DOCUMENT)
    cdef Py_ssize_t index, start = len(results)
    plan.append_results(results, arena, node_of(selector, arena), page.budget, texts)
    cdef bint has_matched = len(results) > start
    if has_matched and not is_css and type(results[start]) is str and not results[start]:
        has_matched = not is_miss(query, results[start:])
    for index in range(start, len(results)):
        value = results[index]
        if type(value) is int:
            page.mark(value)
            result = new_selector(cls, document, value, default_namespaces, plan.query)
        else:
            result = new_selector(cls, None, value, default_namespaces, plan.query)
            size[0] += size_of_item(value)
        replace_item(results, index, result)
    check_size(page, size[0], len(results))
    (<DocumentState>document).note_query(query, is_css, has_matched)
    return True


cdef inline list new_list(bint is_like_parsel):
    if list_class is None:
        raise TypeError("install() has not been called")
    cls = like_parsel_list_class if is_like_parsel else list_class
    return <list>PyType_GenericAlloc(<PyTypeObject*>cls, 0)


cdef inline str text_of(object selector):
    """The string that a query gave, or None if the selector stands for something else."""
    if is_plain(selector) and read(selector, DOCUMENT) is None:
        value = read(selector, VALUE)
        if type(value) is str:
            return <str>value
    return None


cdef inline object value_of(object selector):
    cdef NativeState page = fast_page(selector)
    if page is None:
        return text_of(selector)
    return outer_html(page.parsed, node_of(selector, page.parsed))


def css(self, query):
    """Apply the given CSS selector and return a SelectorList."""
    cdef list results = new_list(type(self) is like_parsel_class)
    cdef int64_t size = 0
    return results if select(self, query, True, results, &size, None) else self._css(query)


def xpath(self, query, namespaces=None, **kwargs):
    """Find the nodes that match an XPath and return a SelectorList. Keywords are variables."""
    cdef list results = new_list(type(self) is like_parsel_class)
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
    cdef NativeState page = fast_page(self)
    if page is None:
        return self._attrib()
    return attributes_of(page.parsed, node_of(self, page.parsed))


include "lists.pxi"
