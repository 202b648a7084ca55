"""The features from which the first trees score a block.

A feature is known only by its position, so the model must be trained again after any change here.
"""

from libc.stdint cimport uint8_t, uint32_t

from streamhtml._article.measures cimport Amounts, Family, Setting, Wording
from streamhtml._article.outline cimport NONE, Block, Objects, Part
from streamhtml._article.purposes cimport Hints
from streamhtml._article.scales cimport centred, magnitude, share, signed_magnitude
from streamhtml._article.trees cimport put
from streamhtml._article.words cimport DIGIT, FULL_STOP, SYMBOL, UPPER_CASE
from streamhtml._tokenizer.names cimport NameId, mark_names
from streamhtml._tokenizer.tags cimport KNOWN_NAMES

from streamhtml._article import vocabulary

cdef enum:
    ANCESTORS = 3

cdef int HINT_COUNT = len(vocabulary.BITS)
cdef Hints BOLD = vocabulary.hints("bold")
cdef Hints ITALIC = vocabulary.hints("italic")
cdef Hints LINK = vocabulary.hints("a")
cdef Hints STORY_BODY = vocabulary.hints(vocabulary.STORY_BODY)
cdef Hints CAPTION = vocabulary.hints("caption figcaption")
cdef Hints BYLINE = vocabulary.hints("author date time published updated")
cdef Hints CLUTTER = vocabulary.hints(vocabulary.CLUTTER)

# Tags in an order that puts similar ones side by side, since a tree splits by a threshold.
cdef uint32_t tag_ranks[<int>KNOWN_NAMES]
for rank, names in enumerate(
    """nav,footer,aside,form fieldset legend,header hgroup,figcaption caption,figure,div center,
    section,article main,body,ul ol menu,li,dl dt dd,table tbody thead tr,td,th,blockquote,pre,p,
    summary details,h4 h5 h6,h3,h2,h1""".split(","),
    1,
):
    mark_names(tag_ranks, names, rank)


cdef inline uint8_t rank_of(NameId name) noexcept:
    return tag_ranks[name] if name < KNOWN_NAMES else 0


cdef Cursor put_features(Cursor cursor, Measures m, int32_t block) noexcept:
    put_wording(&cursor, &m.wordings[block])
    put_markup(&cursor, m, block)
    put_place(&cursor, m, block)
    put_families(&cursor, m, block)
    put_neighbours(&cursor, m, block)
    put_ancestors(&cursor, m, block)
    put_page(&cursor, m)
    return cursor


cdef inline void put_wording(Cursor* c, const Wording* wording) noexcept:
    cdef int kind
    put(c, magnitude(wording.size))
    put(c, magnitude(wording.size - wording.linked))
    put(c, share(wording.linked, wording.size))
    put(c, wording.shares[<int>UPPER_CASE])
    put(c, wording.shares[<int>DIGIT])
    for kind in range(<int>FULL_STOP, <int>SYMBOL + 1):
        put(c, wording.shares[kind])
    put(c, share(10 * wording.shares[<int>FULL_STOP], wording.size))
    put(c, wording.first_kind)
    put(c, wording.last_kind)
    put(c, wording.capitalized)
    put(c, wording.in_title)
    put(c, wording.of_title)
    put(c, wording.in_description)
    put(c, centred(wording.first_weight))
    put(c, centred(wording.last_weight))
    put(c, centred(wording.mean_weight))
    put(c, centred(wording.lowest_weight))


cdef inline void put_markup(Cursor* c, Measures m, int32_t index) noexcept:
    cdef const Block* block = &m.outline.blocks[index]
    cdef const Setting* setting = &m.settings[block.owner]
    cdef const uint8_t* enclosures = m.enclosures_of(block.owner)
    cdef Hints first = m.outline.parts[block.first_part].inherited
    cdef Hints last = m.outline.parts[block.last_part].inherited
    cdef Hints inner = (first | last) & ~m.outline.hints_of(index)
    cdef int32_t hint, length = block.text_end - block.text_start
    put(c, rank_of(m.outline.tag_of(index)))
    put(c, magnitude(block.links))
    put(c, share(block.local_bytes, length))
    put(c, magnitude(block.line_breaks))
    put(c, share(block.linked_bytes, length - block.label_bytes) if block.label_bytes else 0)
    put(c, magnitude(block.after.images - block.before.images))
    put(c, 2 * (last & LINK != 0) + (first & LINK != 0))
    put(c, 2 * (first & BOLD != 0) + (first & ITALIC != 0))
    put(c, inner & BYLINE != 0)
    put(c, inner & (CLUTTER | CAPTION) != 0)
    put(c, magnitude(setting.depth))
    put(c, centred(setting.lowest))
    put(c, centred(setting.highest))
    put(c, centred(setting.lowest_around))
    put(c, centred(setting.highest_around))
    put(c, m.outline.parts[block.box].purpose.style != m.outline.tag_of(index))
    put(c, magnitude(m.outline.parts[block.box].end_block - m.outline.parts[block.box].first_block))
    for hint in range(HINT_COUNT):
        # The less of the page a hint applies to, the more it says about this block.
        put(c, -enclosures[hint])


cdef inline double distance(Measures m, int32_t block, const Part* part) noexcept:
    """The size of the text between a block and a part, which is negative before the part."""
    if block < part.first_block:
        return -m.between(block, part.first_block).size
    return m.between(part.end_block, block + 1).size if block >= part.end_block else 0


cdef inline void put_place(Cursor* c, Measures m, int32_t block) noexcept:
    cdef const Amounts* before = &m.running[block]
    cdef const Amounts* headline = &m.running[max(m.headline, 0)]
    cdef int32_t box = m.outline.blocks[block].box
    cdef bint has_headline = m.headline != NONE
    put(c, share(block, m.outline.block_count))
    put(c, share(before.prose, m.total().prose))
    put(c, magnitude(m.total().prose - m.running[block + 1].prose))
    put(c, signed_magnitude(block - m.headline) if has_headline else 255)
    put(c, signed_magnitude(before.prose - headline.prose))
    put(c, signed_magnitude(before.linked - headline.linked))
    put(c, signed_magnitude(distance(m, block, &m.outline.parts[m.densest])))
    put(c, signed_magnitude(m.settings[box].depth - m.settings[m.densest].depth))
    put(c, share(m.wordings[block].size, m.total().size))
    put(c, signed_magnitude(before.linked_headings - headline.linked_headings))
    put(c, signed_magnitude(before.comments - headline.comments))
    put(c, share(before.prose - headline.prose, before.size - headline.size))
    put(c, signed_magnitude(distance(m, block, &m.outline.parts[m.story])))
    put(c, magnitude(m.settings[box].depth - m.settings[m.story_junctions[box]].depth))
    put(c, magnitude(m.settings[m.story].depth - m.settings[m.story_junctions[box]].depth))


cdef inline void put_family(Cursor* c, Measures m, const Family* family) noexcept:
    put(c, magnitude(family.count))
    put(c, magnitude(family.size / family.count))
    put(c, share(family.linked, family.size))
    put(c, share(family.prose, m.total().prose))


cdef inline void put_families(Cursor* c, Measures m, int32_t block) noexcept:
    cdef const Wording* wording = &m.wordings[block]
    cdef const Family* style = &m.styles[wording.style]
    put_family(c, m, style)
    put_family(c, m, &m.shapes[wording.shape])
    put(c, share(style.count, style.last - style.first + 1))
    put(c, share(block - style.first, style.last - style.first))
    put(c, magnitude(m.texts[wording.text].count))
    put(c, m.texts[wording.text].first != block)


cdef inline void put_objects(Cursor* c, const Objects* start, const Objects* end) noexcept:
    put(c, magnitude(end.images - start.images))
    put(c, magnitude(end.controls - start.controls))
    put(c, magnitude(end.embeds - start.embeds))


cdef inline void put_neighbour(Cursor* c, Measures m, int32_t block, int32_t other) noexcept:
    """At either end of the page, a block is its own neighbour."""
    cdef const Wording* wording = &m.wordings[other]
    put(c, magnitude(wording.size))
    put(c, share(wording.linked, wording.size))
    put(c, rank_of(m.outline.tag_of(other)))
    put(c, wording.last_kind)
    put(c, centred(wording.mean_weight))
    put(c, wording.style == m.wordings[block].style)
    put(c, signed_magnitude(
        m.settings[m.outline.blocks[other].box].depth
        - m.settings[m.outline.blocks[block].box].depth
    ))


cdef inline void put_stretch(Cursor* c, Amounts amounts) noexcept:
    put(c, magnitude(amounts.prose))
    put(c, share(amounts.linked, amounts.size))


cdef inline void put_neighbours(Cursor* c, Measures m, int32_t block) noexcept:
    cdef int32_t previous = max(block - 1, 0), following = min(block + 1, m.outline.block_count - 1)
    cdef const Block* blocks = m.outline.blocks
    put_neighbour(c, m, block, previous)
    put_neighbour(c, m, block, following)
    put_objects(c, &blocks[previous].after, &blocks[block].before)
    put_objects(c, &blocks[block].after, &blocks[following].before)
    put_stretch(c, m.between(block - 4, block))
    put_stretch(c, m.between(block + 1, block + 5))


cdef inline void put_ancestor(Cursor* c, Measures m, int32_t index, int32_t block) noexcept:
    cdef const Part* part = &m.outline.parts[index]
    cdef const Setting* setting = &m.settings[index]
    cdef const Objects* start = &m.outline.blocks[max(part.first_block - 1, 0)].after
    cdef const Objects* end = &m.outline.blocks[part.end_block - 1].after
    cdef Amounts amounts = m.within(index)
    cdef int32_t blocks = part.end_block - part.first_block
    put(c, rank_of(part.name))
    put(c, magnitude(amounts.size))
    put(c, magnitude(amounts.size / blocks))
    put(c, share(amounts.linked, amounts.size))
    put(c, share(amounts.prose, m.total().prose))
    put(c, share(setting.own_prose, m.settings[m.densest].own_prose))
    put(c, share(10 * amounts.stops, amounts.size))
    put(c, share(amounts.headings, blocks))
    put(c, share(amounts.linked_headings, amounts.paragraphs + 1))
    put(c, share(m.wordings[part.first_block].linked, m.wordings[part.first_block].size))
    put(c, centred(amounts.weight / amounts.size))
    put(c, share(end.images - start.images, blocks))
    put(c, magnitude(end.controls - start.controls))
    put(c, magnitude(m.style_counts[setting.style]))
    put(c, centred(setting.lowest))
    put(c, centred(setting.highest))
    put(c, 2 * (setting.hints & CLUTTER == 0) + (setting.hints & STORY_BODY != 0))
    put(c, part.first_block <= m.headline < part.end_block)
    put(c, magnitude(block - part.first_block))
    put(c, magnitude(part.end_block - 1 - block))


cdef inline void put_ancestors(Cursor* c, Measures m, int32_t block) noexcept:
    cdef int32_t part = m.group_of(block)
    for _ in range(<int>ANCESTORS):
        put_ancestor(c, m, part, block)
        part = m.settings[part].wider


cdef inline void put_page(Cursor* c, Measures m) noexcept:
    put(c, m.genre)
    put(c, magnitude(m.total().prose))
    put(c, share(m.total().prose, m.total().size))
    put(c, share(m.settings[m.densest].own_prose, m.total().prose))
    put(c, magnitude(m.settings[m.densest].own_prose))
