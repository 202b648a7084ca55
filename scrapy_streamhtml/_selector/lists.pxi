# The methods of SelectorList.
#
# For nested nodes, the work of one call is quadratic and so is its result. So the call as a whole
# answers to the budget and to max_result.

from scrapy_streamhtml._engine import bind_variables, types_of

cdef enum:
    CALLS_BETWEEN_READINGS = 32
    # Selectors are slow to make, so beyond this many the rest are counted first.
    RESULTS_BEFORE_COUNTING = 500_000
    # They are slower still for a query with variables or namespaces.
    SLOW_RESULTS_BEFORE_COUNTING = 100_000


cdef inline NativeState page_of(object selector):
    """The engine's back end of a selector of any class, or None."""
    if is_plain(selector):
        document = read(selector, DOCUMENT)
    else:
        document = getattr(selector, "_document", None)
    return (<DocumentState>document).native if isinstance(document, DocumentState) else None


cdef Meter read_clock(Meter meter, object selector):
    cdef NativeState page = page_of(selector)
    if page is not None:
        if meter is None:
            meter = Meter(None)
            meter.budget = page.budget
            meter.parsed = len((<object>page).source.utf8)
        meter.read_clock()
    return meter


cdef inline bint is_due(Py_ssize_t index) noexcept:
    return index % CALLS_BETWEEN_READINGS == CALLS_BETWEEN_READINGS - 1


cdef inline bint overlaps(NativeState page, int64_t size) noexcept:
    if page is None or page.parsed is None:
        return False
    return results_overlap(page.parsed, size)


cdef object as_list_like(object original, list results):
    return results if is_plain_list(original) else type(original)(results)


def list_item(self, pos):
    """One selector, or for a slice a list of the same class."""
    cdef Py_ssize_t index
    if is_plain_list(self) and type(pos) is int:
        index = PyNumber_AsSsize_t(pos, NULL)  # It clips an int that is too large.
        if 0 <= index < len(<list>self):
            return (<list>self)[index]
    item = list_getitem(self, pos)
    return type(self)(item) if type(pos) is slice else item


def list_css(self, query):
    """Call css() on each selector and return all the results as one SelectorList."""
    return select_from_each(self, query, True, None, None)


def list_xpath(self, xpath, namespaces=None, **kwargs):
    """Call xpath() on each selector and return all the results as one SelectorList."""
    return select_from_each(self, xpath, False, namespaces, kwargs)


cdef object select_from_each(selectors, query, bint is_css, namespaces, dict variables):
    cdef list results = new_list(type(selectors) is like_parsel_list_class)
    cdef bint is_simple = namespaces is None and not variables
    cdef bint has_counted = False
    cdef dict texts = None
    cdef int64_t size = 0
    cdef Meter meter = None
    cdef Py_ssize_t index
    for index, selector in enumerate(selectors):
        if is_due(index):
            meter = read_clock(meter, selector)
            if texts is None and overlaps(page_of(selector), size):
                texts = {}
        if not has_counted and (
            len(results) > RESULTS_BEFORE_COUNTING
            if is_simple
            else len(results) > SLOW_RESULTS_BEFORE_COUNTING or texts is not None
        ):
            has_counted = True
            rest = list(selectors)[index:]
            count_rest(rest, query, is_css, namespaces, variables, size, len(results), meter)
        if is_simple and select(selector, query, is_css, results, &size, texts):
            continue
        if is_css:
            found = selector.css(query)
        else:
            found = selector.xpath(query, namespaces=namespaces, **variables)
        for result in found:
            results.append(result)
            size += size_of_item(getattr(result, "_value", None))
        check_size(page_of(selector), size, len(results))
    return as_list_like(selectors, results)


cdef int count_rest(
    list rest,
    query,
    bint is_css,
    namespaces,
    dict variables,
    int64_t size,
    Py_ssize_t count,
    Meter meter,
) except -1:
    """Refuses the call if what the query finds from these selectors would pass max_result."""
    cdef NativeState page
    cdef Plan plan
    cdef Arena arena
    cdef dict values = None, texts = {}
    if variables:
        if not all([isinstance(value, (str, int, float)) for value in variables.values()]):
            return 0
        values = bind_variables(variables)
    for selector in rest:
        meter = read_clock(meter, selector)
        page = fast_page(selector)
        if namespaces is None and values is None:
            plan = plain_plan(selector, page, query, is_css)
        else:
            plan = plan_with(selector, page, query, namespaces, values or {})
        arena = None if plan is None else page.parsed
        if arena is not None:
            found = plan.evaluate_in_series(
                arena, node_of(selector, arena), page.budget, values, texts, False
            )
            for item in <list>found if type(found) is list else [found]:
                count += 1
                size += size_of_item(item)
            check_size(page, size, count)
    return 0


cdef Plan plan_with(selector, NativeState page, query, namespaces, dict values):
    """As plain_plan(), for an XPath with namespaces or variables."""
    if type(query) is not str or plain_plan(selector, page, ".", False) is None:
        return None
    prefixes = dict(default_namespaces) | dict(namespaces or ())
    cdef Plan plan = compile_xpath(query, tuple(prefixes.items()), types_of(values))
    return None if plan.functions else plan


cdef inline object get_from(object selector):
    value = value_of(selector)
    return selector.get() if value is None else value


def list_getall(self):
    """Call get() on each selector and return the results as a list."""
    cdef list values = []
    cdef int64_t size = 0
    cdef bint has_measured = False
    cdef Meter meter = None
    cdef NativeState page
    cdef Py_ssize_t index
    for index, selector in enumerate(<list>self if is_plain_list(self) else list(self)):
        value = text_of(selector)
        if value is not None:  # It exists already, so it cannot be what passes a limit.
            values.append(value)
            size += size_of_text(value)
            continue
        if is_due(index):
            meter = read_clock(meter, selector)
        value = get_from(selector)
        values.append(value)
        size += size_of_item(value)
        page = page_of(selector)
        check_size(page, size, index + 1)
        if not has_measured and overlaps(page, size):
            has_measured = True
            measure_rest(list(self)[index + 1:], page, size, index + 1)
    return values


cdef int measure_rest(list rest, NativeState page, int64_t size, Py_ssize_t count) except -1:
    """Refuses the call if the markup of these selectors' nodes would pass max_result."""
    cdef Arena arena = page.parsed
    cdef Sizes sizes = Sizes(arena, Meter(None), False)
    cdef int node
    for selector in rest:
        if fast_page(selector) is page:
            node = node_of(selector, arena)
            check(arena, node)
            size += sizes.of(node)
    return check_size(page, size, count + len(rest))


cdef int check_markup(selectors) except -1:
    """If the nodes overlap much, refuses the call as getall() would, but without making markup."""
    cdef NativeState page
    cdef int node
    cdef int64_t covered = 0  # Each of these nodes has a byte of markup at least.
    for selector in selectors:
        page = fast_page(selector)
        if page is not None:
            node = node_of(selector, page.parsed)
            check(page.parsed, node)
            covered += page.parsed.nodes.end[node] - node
            if overlaps(page, covered):
                return measure_rest(list(selectors), page, 0, 0)
    return 0


def list_re(self, regex, replace_entities=True):
    """Call re() on each selector and return all the results as one list."""
    cdef list values = []
    cdef int64_t size = 0
    cdef Meter meter = None
    cdef Py_ssize_t index
    check_markup(self)
    for index, selector in enumerate(self):
        if is_due(index):
            meter = read_clock(meter, selector)
        for value in selector.re(regex, replace_entities=replace_entities):
            values.append(value)
            size += size_of_item(value)
        check_size(page_of(selector), size, len(values))
    return values


def list_get(self, default=None):
    """Return get() of the first selector, or the default if there is none."""
    if is_plain_list(self):  # It needs no iterator.
        return get_from((<list>self)[0]) if len(<list>self) else default
    for selector in self:
        return get_from(selector)
    return default
