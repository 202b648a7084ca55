"""The further features of a block that the second trees see: how the first scored those around it.

A feature is known only by its position, so the model must be trained again after any change here.
"""

cimport cython

from streamhtml._article.measures cimport Family, Wording
from streamhtml._article.outline cimport NONE, Part
from streamhtml._article.scales cimport magnitude, share, signed_magnitude
from streamhtml._article.trees cimport put

cdef enum:
    ANCESTORS = 4


cdef Context context_of(Measures m, const float* probabilities):
    cdef Context context = Context.__new__(Context)
    context.m = m
    context.probabilities = probabilities
    add_up(context)
    find_likely_paragraphs(context)
    find_core(context)
    return context


@cython.final
cdef class Context:
    cdef Cursor put_features(self, Cursor cursor, int32_t block) noexcept:
        put(&cursor, share(self.probabilities[block], 1))
        put_neighbours(&cursor, self, block)
        put_families(&cursor, self, block)
        put_ancestors(&cursor, self, block)
        put_place(&cursor, self, block)
        return cursor


cdef inline void add(Tally* tally, double probability, int32_t size) noexcept:
    tally.mass += probability * size
    tally.probability += probability


cdef int add_up(Context x) except -1:
    cdef int32_t block
    cdef const Wording* wording
    x.running = <Tally*>x.m.allocate(x.m.outline.block_count + 1, sizeof(Tally))
    x.styles = <Tally*>x.m.allocate(x.m.path_count, sizeof(Tally))
    x.shapes = <Tally*>x.m.allocate(x.m.path_count, sizeof(Tally))
    for block in range(x.m.outline.block_count):
        wording = &x.m.wordings[block]
        x.running[block + 1] = x.running[block]
        add(&x.running[block + 1], x.probabilities[block], wording.size)
        add(&x.styles[wording.style], x.probabilities[block], wording.size)
        add(&x.shapes[wording.shape], x.probabilities[block], wording.size)
        x.best_style = max(x.best_style, x.styles[wording.style].mass)
        x.best = max(x.best, x.probabilities[block])
    return 0


cdef inline bint is_likely_paragraph(Context x, int32_t block) noexcept:
    return x.m.wordings[block].prose and x.probabilities[block] > 0.7 * x.best


cdef int find_likely_paragraphs(Context x) except -1:
    cdef int32_t block, nearest = NONE, count = x.m.outline.block_count
    x.previous = <int32_t*>x.m.allocate(count, sizeof(int32_t))
    x.following = <int32_t*>x.m.allocate(count, sizeof(int32_t))
    for block in range(count):
        x.previous[block] = nearest
        nearest = block if is_likely_paragraph(x, block) else nearest
    nearest = NONE
    for block in reversed(range(count)):
        x.following[block] = nearest
        nearest = block if is_likely_paragraph(x, block) else nearest
    return 0


cdef inline double mass_between(Context x, int32_t first, int32_t end) noexcept:
    return x.running[min(end, x.m.outline.block_count)].mass - x.running[max(first, 0)].mass


cdef inline double mass_within(Context x, int32_t part) noexcept:
    return mass_between(x, x.m.outline.parts[part].first_block, x.m.outline.parts[part].end_block)


cdef int find_core(Context x) except -1:
    cdef int32_t index
    cdef const Part* parts = x.m.outline.parts
    cdef double whole = mass_within(x, 0)
    for index in range(x.m.outline.part_count):
        if parts[index].end_block - parts[index].first_block > 1:
            x.core = index if mass_within(x, index) > 0.55 * whole else x.core
            x.frame = index if mass_within(x, index) > 0.85 * whole else x.frame
    x.junctions = x.m.junctions_with(x.core)
    return 0


cdef inline void put_stretch(Cursor* c, Context x, int32_t first, int32_t end) noexcept:
    put(c, share(mass_between(x, first, end), x.m.between(first, end).size))


cdef inline void put_paragraph(Cursor* c, Context x, int32_t block, int32_t other) noexcept:
    """How far the nearest likely paragraph is, and how closely the two are related."""
    cdef int32_t box = x.m.outline.blocks[block].box
    cdef int32_t other_box = x.m.outline.blocks[max(other, 0)].box
    cdef int kinship = 0
    if other != NONE:
        kinship = 1 + (x.m.wordings[other].style == x.m.wordings[block].style)
        kinship += 2 * (x.m.settings[box].wider == x.m.settings[other_box].wider)
    put(c, 255 if other == NONE else magnitude(abs(block - other)))
    put(c, kinship)
    put(c, signed_magnitude(x.m.settings[box].depth - x.m.settings[other_box].depth))


cdef inline void put_neighbours(Cursor* c, Context x, int32_t block) noexcept:
    put_stretch(c, x, block - 1, block)
    put_stretch(c, x, block + 1, block + 2)
    put_stretch(c, x, block - 3, block)
    put_stretch(c, x, block + 1, block + 4)
    put_stretch(c, x, block - 10, block)
    put_stretch(c, x, block + 1, block + 11)
    put_paragraph(c, x, block, x.previous[block])
    put_paragraph(c, x, block, x.following[block])


cdef inline void put_family(Cursor* c, Context x, const Tally* tally, const Family* kin) noexcept:
    put(c, share(tally.mass, kin.size))
    put(c, share(tally.probability, kin.count))
    put(c, share(tally.mass, mass_within(x, 0)))


cdef inline void put_families(Cursor* c, Context x, int32_t block) noexcept:
    cdef const Wording* wording = &x.m.wordings[block]
    cdef const Family* copies = &x.m.texts[wording.text]
    cdef int32_t other = copies.last if copies.first == block else copies.first
    put_family(c, x, &x.styles[wording.style], &x.m.styles[wording.style])
    put_family(c, x, &x.shapes[wording.shape], &x.m.shapes[wording.shape])
    put(c, share(x.styles[wording.style].mass, x.best_style))
    put(c, share(x.probabilities[other], 1) if other != block else 0)


cdef inline void put_ancestors(Cursor* c, Context x, int32_t block) noexcept:
    cdef int32_t part = x.m.group_of(block)
    for _ in range(<int>ANCESTORS):
        put(c, share(mass_within(x, part), x.m.within(part).size))
        put(c, share(mass_within(x, part), mass_within(x, 0)))
        part = x.m.settings[part].wider


cdef inline void put_side(Cursor* c, Context x, int32_t block, int32_t index) noexcept:
    cdef const Part* part = &x.m.outline.parts[index]
    put(c, signed_magnitude(min(block - part.first_block, 0) + max(block + 1 - part.end_block, 0)))
    put(c, share(mass_within(x, index), x.m.within(index).size))


cdef inline void put_place(Cursor* c, Context x, int32_t block) noexcept:
    cdef int32_t box = x.m.outline.blocks[block].box
    cdef int32_t start = min(x.m.headline + 1, block)
    cdef int32_t junction = x.junctions[box]
    cdef double whole = mass_within(x, 0)
    put_side(c, x, block, x.core)
    put_side(c, x, block, x.frame)
    put(c, magnitude(x.m.settings[box].depth - x.m.settings[junction].depth))
    put(c, magnitude(x.m.settings[x.core].depth - x.m.settings[junction].depth))
    put(c, share(mass_within(x, x.core), whole))
    put(c, share(x.running[block].mass, whole))
    put(c, magnitude(x.running[block].mass))
    put(c, magnitude(whole - x.running[block + 1].mass))
    put(c, magnitude(whole))
    put(c, magnitude(x.m.between(start, block).size - mass_between(x, start, block)))
    put(c, share(x.best, 1))
    put(c, share(x.probabilities[block], x.best))
    put(c, share(x.best_style, whole))
