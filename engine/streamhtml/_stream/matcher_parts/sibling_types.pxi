# Numbers elements among their siblings of the same name, for `:nth-of-type()` without a name.


@cython.final
cdef class SiblingTypes:
    """A count for each name among the children of each open element.

    A name's id is reused once its element has closed, so `keys` has depths and spellings. Those of
    one depth come after those of the depth above, and are removed when their parent's next sibling
    opens. Each element costs one hash look-up.
    """

    def __cinit__(self):
        self.keys = Interner()
        self.counts = Buffer()
        self.ends = Buffer()
        self.key = Buffer()


cdef int64_t earlier_of_type(Matcher m) except -1 nogil:
    """Counts the current element, once. Every element must be counted."""
    cdef int32_t index
    cdef int32_t* ends
    if m.types.serial == m.serial:
        return m.types.earlier
    while m.types.ends.size < (m.depth + 2) * <Py_ssize_t>sizeof(int32_t):
        (<int32_t*>m.types.ends.extend(sizeof(int32_t)))[0] = m.types.keys.count
    ends = <int32_t*>m.types.ends.data
    m.types.keys.truncate(ends[m.depth])
    m.types.counts.size = m.types.keys.count * sizeof(int64_t)

    m.types.key.size = 0
    m.types.key.append(span_at(<Bytes>&m.depth, sizeof(m.depth)))
    m.types.key.append(m.names.spelling(m.name))
    index = m.types.keys.add(m.types.key.since(0))
    if index == ends[m.depth]:
        (<int64_t*>m.types.counts.extend(sizeof(int64_t)))[0] = 0
        m.meter.check_token(m.types.keys.text.size)
    ends[m.depth] = ends[m.depth + 1] = m.types.keys.count

    m.types.serial = m.serial
    m.types.earlier = (<int64_t*>m.types.counts.data)[index]
    (<int64_t*>m.types.counts.data)[index] += 1
    return m.types.earlier
