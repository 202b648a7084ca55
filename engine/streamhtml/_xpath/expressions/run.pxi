# The state of one evaluation.

# A reference to any node of XPath's data model. The high 32 bits are the arena's node. The low 32
# are a slot: 0 for that node itself, or one of the values below for its namespace or an attribute.
# References therefore compare in document order.
ctypedef int64_t Ref

cdef enum:
    NAMESPACE_SLOT = 1
    # These two are only ever sorted and given out: see contents.py.
    INNER_TEXT_SLOT = 2
    MARKDOWN_SLOT = 3
    FIRST_ATTRIBUTE_SLOT = 4  # plus the attribute's offset in its element's span

cdef enum:
    BYTES_PER_STEP = 64
    LARGEST_KEPT = 1 << 20
    # After visiting this many times the page's nodes, a run switches to tables (see tables.pxi).
    WALKS_BEFORE_TABLES = 16
    LONG_TAG = 1024  # bytes of attributes

cdef struct Focus:
    Ref node
    Py_ssize_t position
    Py_ssize_t size

cdef bytes XML_NAMESPACE = b"http://www.w3.org/XML/1998/namespace"


cdef inline Ref ref_to(Node node) noexcept:
    return <Ref>node << 32


cdef inline Node node_of(Ref ref) noexcept:
    return ref >> 32


cdef inline uint32_t slot_of(Ref ref) noexcept:
    return <uint32_t>ref


@cython.final
cdef class Run:
    cdef Arena arena
    cdef Node context  # of the whole query
    cdef Node page_nodes  # any later ones were made by re:match()
    # Whether node sets may span several trees: dropped subtrees, or the results of re:match().
    # A node within another's interval is then not always its descendant.
    cdef bint in_forest
    cdef Meter meter
    cdef dict variables
    cdef Buffer refs, text
    cdef Buffer scratch  # temporary space, which evaluating any expression may overwrite
    cdef AttributeList attributes
    cdef int64_t walks_left  # how many more nodes are passed before tables are made
    cdef dict tables  # cached results, keyed by the expression that made them; None until needed
    cdef dict page_texts  # each arena's PageText, if a series of runs shares them, or None

    def __cinit__(self):
        self.meter = Meter(None)
        self.refs = Buffer()
        self.text = Buffer()
        self.scratch = Buffer()
        self.attributes = AttributeList()

    cdef inline Py_ssize_t height(self) noexcept:
        return self.refs.size // sizeof(Ref)

    cdef inline Ref* stack(self) noexcept:
        """Valid until the next push."""
        return <Ref*>self.refs.data

    cdef inline Ref at(self, Py_ssize_t index) noexcept:
        return self.stack()[index]

    cdef inline int push(self, Ref ref) except -1:
        (<Ref*>self.refs.extend(sizeof(Ref)))[0] = ref
        return 0

    cdef inline void pop_to(self, Py_ssize_t height) noexcept:
        self.refs.size = height * sizeof(Ref)

    cdef inline void replace(self, Py_ssize_t old, Py_ssize_t new) noexcept:
        """Moves the references from `new` up down to `old`."""
        cdef Py_ssize_t count = self.height() - new
        if count == 1:  # The commonest case, for which a call costs more than the move.
            self.stack()[old] = self.at(new)
        elif count:
            memmove(self.stack() + old, self.stack() + new, count * sizeof(Ref))
        self.pop_to(old + count)

    cdef inline Span pop_text(self, Py_ssize_t mark) noexcept:
        """Valid until the next string is evaluated."""
        cdef Span text = self.text.since(mark)
        self.text.size = mark
        return text

    cdef inline void keep_text(self, Py_ssize_t mark, Span part) noexcept:
        """Replaces the text since `mark` with `part`, which lies within it."""
        memmove(self.text.data + mark, part.start, length_of(part))
        self.text.size = mark + length_of(part)

    cdef inline int walked(self, int64_t nodes) except -1:
        self.walks_left -= nodes
        return self.meter.spend(nodes)

    cdef inline bint wants_tables(self, Ref context) noexcept:
        return self.walks_left < 0 and not (slot_of(context) or self.in_forest)

    cdef inline bint wants_page_text(self, Ref ref) noexcept:
        if self.walks_left >= 0 and self.page_texts is None:
            return False
        return not (slot_of(ref) or self.in_forest) and self.arena.is_element(node_of(ref))

    cdef inline bint remembers_tag(self, Node node) noexcept:
        """Whether to cache look-ups in a long tag, since each of its children may repeat them."""
        return self.walks_left < 0 and self.arena.nodes.length[node] > LONG_TAG

    cdef object recall(self, object maker):
        """What `maker` has put in the tables, or None."""
        if self.tables is None:
            self.tables = {}
        return self.tables.get(maker)

    cdef Node top(self, Node node) noexcept:
        """The root of the tree that a node is in."""
        if not self.in_forest:
            return DOCUMENT_NODE
        while self.arena.parent(node) != NO_NODE:
            node = self.arena.parent(node)
        return node

    cdef inline Attribute attribute(self, Ref ref) noexcept:
        cdef Attribute attribute
        cdef Span rest = self.arena.span_of(node_of(ref))
        rest.start += slot_of(ref) - FIRST_ATTRIBUTE_SLOT
        next_attribute(&rest, &attribute)
        return attribute

    cdef int append_value(self, Ref ref) except -1:
        """Pushes a node's string-value on the text stack."""
        cdef Node node = node_of(ref)
        cdef Py_ssize_t mark = self.text.size
        cdef Attribute attribute
        cdef Span value
        if self.wants_page_text(ref):
            look_up_value(self, node, &value)
            self.text.append(value)
        elif slot_of(ref) == 0:
            append_string_value(self.text, self.arena, node)
            self.walked(self.arena.nodes.end[node] - node)
        elif slot_of(ref) == NAMESPACE_SLOT:
            self.text.append(span_of(XML_NAMESPACE))
        else:
            attribute = self.attribute(ref)
            append_decoded(
                self.text,
                written_value(self.arena, &attribute),
                ATTRIBUTE_VALUE | self.arena.decoding,
            )
        return self.walked(1 + (self.text.size - mark) // BYTES_PER_STEP)

    cdef int peek_value(self, Ref ref, Span* value) except -1:
        """A node's string-value, valid until the next string is evaluated."""
        cdef Py_ssize_t mark = self.text.size
        if self.wants_page_text(ref):
            look_up_value(self, node_of(ref), value)
            return self.meter.spend(1 + length_of(value[0]) // BYTES_PER_STEP)
        self.append_value(ref)
        value[0] = self.pop_text(mark)
        return 0

    cdef double number(self, Ref ref) except? -1:
        cdef Span value
        self.peek_value(ref, &value)
        return to_number(value)

    cdef str value(self, Ref ref):
        """The string-value of a text or an attribute."""
        if slot_of(ref) == 0:
            return string_value(self.arena, node_of(ref), self.text)
        cdef Attribute attribute = self.attribute(ref)
        return decode(
            written_value(self.arena, &attribute), ATTRIBUTE_VALUE | self.arena.decoding, self.text
        )

    cdef inline int sort(self, Py_ssize_t base) except -1:
        """Puts the references from `base` up in document order, without duplicates."""
        return self.sort_several(base) if self.height() - base > 1 else 0

    cdef int sort_several(self, Py_ssize_t base) except -1:
        cdef Py_ssize_t index = 1
        cdef Py_ssize_t count = self.height() - base
        cdef Ref* refs = self.stack() + base
        while index < count and refs[index - 1] < refs[index]:
            index += 1
        if index >= count:
            return 0
        self.scratch.size = 0
        merge_sort(refs, count, <Ref*>self.scratch.extend(count // 2 * sizeof(Ref)))
        cdef Py_ssize_t kept = 1
        for index in range(1, count):
            refs[kept] = refs[index]
            kept += refs[kept] != refs[kept - 1]
        self.pop_to(base + kept)
        return self.meter.spend(count)


cdef void merge_sort(Ref* refs, Py_ssize_t count, Ref* spare) noexcept:
    """Close to linear on what axes yield: a few long runs, or many that barely overlap."""
    cdef Py_ssize_t half = count // 2
    if half == 0:
        return
    merge_sort(refs, half, spare)
    merge_sort(refs + half, count - half, spare)
    if refs[half - 1] <= refs[half]:
        return
    memcpy(spare, refs, half * sizeof(Ref))
    cdef Py_ssize_t left = 0, right = half
    while left < half:
        if right < count and refs[right] < spare[left]:
            refs[left + right - half] = refs[right]
            right += 1
        else:
            refs[left + right - half] = spare[left]
            left += 1


# A Run to reuse. It is None while in use, since a regular expression may let another thread run.
cdef Run idle_run = None


cdef Run take_run(Arena arena, Node context, double budget, dict variables, dict page_texts):
    global idle_run
    if arena is None or not 0 <= context < arena.count:
        raise IndexError(f"there is no node {context}")
    cdef Run run = idle_run
    idle_run = None
    if run is None:
        run = Run()
    run.arena = arena
    run.context = context
    run.page_nodes = arena.count
    run.in_forest = arena.links is not None
    run.in_forest = run.top(context) != DOCUMENT_NODE
    run.variables = variables
    run.page_texts = page_texts
    run.walks_left = WALKS_BEFORE_TABLES * <int64_t>arena.count
    run.refs.size = run.text.size = 0
    run.meter.budget = budget
    run.meter.max_result = arena.max_result
    run.meter.parsed = arena.source_length
    run.meter.restart()
    return run


cdef void give_back(Run run) noexcept:
    global idle_run
    run.arena = run.variables = run.tables = run.page_texts = None
    cdef Py_ssize_t kept = run.refs.capacity + run.text.capacity + run.scratch.capacity
    if kept + run.attributes.items.capacity + run.attributes.names.capacity <= LARGEST_KEPT:
        idle_run = run
