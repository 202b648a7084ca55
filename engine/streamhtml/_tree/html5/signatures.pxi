# Tells which formatting elements are alike, for the Noah's Ark clause.


@cython.final
cdef class Signatures:
    """Numbers elements from 0.

    Those with the same name and set of attributes get the same number.
    """

    cdef Interner attribute_ids, signatures
    cdef AttributeList attributes
    cdef Buffer spelling, ids

    def __cinit__(self):
        self.attribute_ids = Interner()
        self.signatures = Interner()
        self.attributes = AttributeList()
        self.spelling = Buffer()
        self.ids = Buffer()

    cdef int32_t of(self, Arena arena, Node element) except -1 nogil:
        cdef Py_ssize_t index
        self.attributes.read(arena.span_of(element), arena.decoding)
        self.ids.size = 0
        cdef int32_t* ids = <int32_t*>self.ids.extend((self.attributes.count + 1) * sizeof(int32_t))
        ids[0] = arena.nodes.name[element]
        for index in range(self.attributes.count):
            self.spelling.size = 0
            self.spelling.append(self.attributes.name(index))
            self.spelling.append_byte(c' ')
            append_decoded(
                self.spelling, self.attributes.at(index).value, ATTRIBUTE_VALUE | arena.decoding
            )
            ids[index + 1] = self.attribute_ids.add(self.spelling.since(0))
        qsort(ids + 1, self.attributes.count, sizeof(int32_t), compare_ids)
        return self.signatures.add(self.ids.since(0))


cdef int compare_ids(const void* left, const void* right) noexcept nogil:
    return (<const int32_t*>left)[0] - (<const int32_t*>right)[0]
