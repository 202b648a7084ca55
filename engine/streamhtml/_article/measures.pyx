"""Measures an outline's blocks and parts, so that any feature of a block takes constant time."""

import os

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcpy, memset

from streamhtml._article.numbering cimport Numbering, Slot, bits_for, number_of
from streamhtml._article.outline cimport NONE, Block, Part
from streamhtml._article.scales cimport share
from streamhtml._article.words cimport (
    COMMA,
    FULL_STOP,
    IDEOGRAPH,
    SPACE,
    UPPER_CASE,
    Lexicon,
    Scan,
    Word,
    WordSet,
    add_key,
    has_key,
    kind_of,
    mix,
    next_word,
    start_scan,
)
from streamhtml._base.spans cimport Span, length_of, span_of
from streamhtml._content.characters cimport character_at, previous_character
from streamhtml._content.reader cimport steps_for
from streamhtml._tokenizer.tags cimport TAG_H1, TAG_H2, TAG_H6, TAG_TBODY

from streamhtml._article import vocabulary

cdef enum:
    LETTERS_PER_IDEOGRAPH = 3  # so that a text has about the same size in any language
    SHORTEST_PARAGRAPH = 70
    LONGEST_HEADLINE = 250
    SHORTEST_STORY = 400

cdef Hints HEADING = vocabulary.hints("heading")
cdef Hints COMMENT = vocabulary.hints("comment")
cdef Hints TITLE = vocabulary.hints("title")
cdef Hints ASIDE = vocabulary.hints("nav footer aside")

cdef uint64_t MULTIPLIER = int.from_bytes(os.urandom(8), "little") | 1

# The words that the page's <head> uses for it.
cdef struct Subject:
    WordSet title, description  # the description's are pairs of words
    int32_t title_words


@cython.final
cdef class Measures:
    """`title` and `description` are what the page declares. The outline must have a block."""

    def __cinit__(
        self, Outline outline not None, Lexicon lexicon not None, title, description, uint8_t genre
    ):
        if not outline.block_count:
            raise ValueError("the outline has no blocks")
        cdef Subject subject
        self.outline = outline
        self.genre = genre
        self.buffers = []
        read_subject(&subject, title, description)
        measure_blocks(self, lexicon, &subject)
        place_parts(self)
        find_densest(self)
        gather_families(self)
        find_headline(self)
        find_story(self)

    cdef void* allocate(self, Py_ssize_t count, Py_ssize_t size) except NULL:
        """An array of zeros, which lives as long as these measures."""
        self.buffers.append(Buffer())
        return self.outline.allocate(self.buffers[-1], count, size)

    cdef int32_t* junctions_with(self, int32_t target) except NULL:
        """For each part, the innermost one that has both it and `target`."""
        cdef const Part* parts = self.outline.parts
        cdef int32_t* junctions = <int32_t*>self.allocate(self.outline.part_count, sizeof(int32_t))
        cdef int32_t index
        for index in range(1, self.outline.part_count):
            if index <= target and parts[index].text_end >= parts[target].text_end:
                junctions[index] = index
            else:
                junctions[index] = junctions[parts[index].parent]
        return junctions


cdef int read_subject(Subject* subject, str title, str description) except -1:
    cdef Scan scan
    cdef Word word
    cdef uint32_t previous = 0
    memset(subject, 0, sizeof(Subject))
    cdef bytes data = title.encode("utf-8", "replace")
    start_scan(&scan, span_of(data))
    while next_word(&scan, &word):
        subject.title_words += not has_key(&subject.title, word.exact_key)
        add_key(&subject.title, word.exact_key)
    data = description.encode("utf-8", "replace")
    start_scan(&scan, span_of(data))
    while next_word(&scan, &word):
        add_key(&subject.description, mix(3 * previous, word.key))
        previous = word.key
    return 0


cdef uint32_t read_wording(
    Wording* wording, Span text, Lexicon lexicon, const Subject* subject
) noexcept:
    """Returns a hash of the words."""
    cdef Scan scan
    cdef Word word
    cdef uint32_t previous = 0, digest = 0
    cdef int32_t kind, characters = 0, capitalized = 0, in_title = 0, in_description = 0
    cdef int weight = 0
    cdef double weights = 0
    start_scan(&scan, text)
    while next_word(&scan, &word):
        weight = lexicon.weight_of(word.key)
        if not wording.words:
            wording.first_weight = weight
        wording.lowest_weight = min(wording.lowest_weight, weight)
        wording.words += 1
        weights += weight
        capitalized += word.kind == UPPER_CASE
        in_title += has_key(&subject.title, word.exact_key)
        in_description += has_key(&subject.description, mix(3 * previous, word.key))
        previous = word.key
        digest = 33 * digest + word.exact_key
    scan.counts[<int>SPACE] = 0
    for kind in range(<int>KINDS):
        characters += scan.counts[kind]
    wording.size = characters + (LETTERS_PER_IDEOGRAPH - 1) * scan.counts[<int>IDEOGRAPH]
    for kind in range(<int>KINDS):
        # Marks are counted, and the characters of words are measured as shares.
        if kind < SPACE:
            wording.shares[kind] = share(scan.counts[kind], characters)
        else:
            wording.shares[kind] = min(scan.counts[kind], 255)
    wording.first_kind = kind_of(character_at(text.start))
    wording.last_kind = kind_of(character_at(previous_character(text.end)))
    wording.last_weight = weight
    wording.mean_weight = <int8_t>(weights / max(wording.words, 1))
    wording.capitalized = share(capitalized, wording.words)
    wording.in_title = share(in_title, wording.words)
    wording.of_title = share(in_title, subject.title_words)
    wording.in_description = share(in_description, min(wording.words - 1, 20))
    return digest


cdef Numbering numbering_for(Measures m, int32_t pairs) except *:
    cdef int bits = bits_for(pairs)
    return Numbering(<Slot*>m.allocate(<Py_ssize_t>1 << bits, sizeof(Slot)), bits, MULTIPLIER, 0)


cdef int measure_blocks(Measures m, Lexicon lexicon, const Subject* subject) except -1:
    cdef Outline outline = m.outline
    cdef Numbering texts = numbering_for(m, outline.block_count)
    cdef int32_t index
    cdef uint32_t digest
    cdef Wording* wording
    cdef Amounts* sums
    cdef Span text
    m.wordings = <Wording*>m.allocate(outline.block_count, sizeof(Wording))
    m.running = <Amounts*>m.allocate(outline.block_count + 1, sizeof(Amounts))
    for index in range(outline.block_count):
        wording, text = &m.wordings[index], outline.text_of(index)
        outline.meter.spend(4 * steps_for(text))
        digest = read_wording(wording, text, lexicon, subject)
        wording.text = number_of(&texts, digest, wording.size)
        wording.linked = <int32_t>(
            <double>wording.size * outline.blocks[index].linked_bytes / length_of(text)
        )
        if wording.size - wording.linked >= SHORTEST_PARAGRAPH:
            wording.prose = wording.size - wording.linked
        sums = &m.running[index + 1]
        sums[0] = m.running[index]
        sums.size += wording.size
        sums.linked += wording.linked
        sums.prose += wording.prose
        sums.weight += <double>wording.size * wording.mean_weight
        sums.paragraphs += wording.prose > 0
        if outline.hints_of(index) & HEADING:
            sums.headings += 1
            sums.linked_headings += 2 * wording.linked > wording.size
        sums.stops += wording.shares[<int>FULL_STOP] + wording.shares[<int>COMMA]
        sums.comments += outline.hints_of(index) & COMMENT != 0
    m.texts = <Family*>m.allocate(texts.count, sizeof(Family))
    return 0


cdef inline bint has_same_blocks(const Part* part, const Part* other) noexcept:
    return part.first_block == other.first_block and part.end_block == other.end_block


cdef int place_parts(Measures m) except -1:
    cdef Outline outline = m.outline
    cdef Numbering styles = numbering_for(m, outline.part_count)
    cdef Numbering shapes = numbering_for(m, outline.part_count)
    cdef int32_t index
    cdef const Part* part
    cdef const Setting* outer
    cdef Setting* setting
    m.settings = <Setting*>m.allocate(outline.part_count, sizeof(Setting))
    m.style_counts = <int32_t*>m.allocate(outline.part_count, sizeof(int32_t))
    m.enclosures = <uint8_t*>m.allocate(outline.part_count, MOST_HINTS)
    number_of(&styles, NONE, 0)
    number_of(&shapes, NONE, 0)
    for index in range(1, outline.part_count):
        outline.meter.spend(4)
        part, setting = &outline.parts[index], &m.settings[index]
        outer = &m.settings[part.parent]
        setting[0] = outer[0]
        if not has_same_blocks(part, &outline.parts[part.parent]):
            setting.hints = setting.lowest = setting.highest = 0
            setting.wider = part.parent
            setting.depth += 1
        if part.name != TAG_TBODY:  # which only one of the two HTML trees may have
            setting.style = number_of(&styles, outer.style, part.purpose.style)
            setting.shape = number_of(&shapes, outer.shape, part.name)
            m.style_counts[setting.style] += 1
        inherit_purpose(m, index)
    m.path_count = max(styles.count, shapes.count)
    return 0


cdef inline void inherit_purpose(Measures m, int32_t index) noexcept:
    cdef const Part* part = &m.outline.parts[index]
    cdef Setting* setting = &m.settings[index]
    cdef uint8_t* enclosures = m.enclosures_of(index)
    cdef Amounts amounts = m.within(index)
    # A little of the short text counts too, since some pages have no paragraphs.
    cdef uint8_t held = share(
        amounts.prose + amounts.size / 16, m.total().prose + m.total().size / 16
    )
    cdef Hints hints = part.purpose.hints
    setting.hints |= hints
    setting.lowest = min(setting.lowest, part.purpose.lowest)
    setting.highest = max(setting.highest, part.purpose.highest)
    if held < 128:
        setting.lowest_around = min(setting.lowest_around, part.purpose.lowest)
    setting.highest_around = max(setting.highest_around, part.purpose.highest)
    memcpy(enclosures, m.enclosures_of(part.parent), MOST_HINTS)
    while hints:
        if hints & 0xFF == 0:
            hints, enclosures = hints >> 8, enclosures + 8
            continue
        if hints & 1:
            enclosures[0] = max(held, 1)
        hints, enclosures = hints >> 1, enclosures + 1


cdef void find_densest(Measures m) noexcept:
    """The part with the most prose directly in it, counting less of what lies deeper."""
    cdef int32_t index, part
    cdef float prose
    for index in range(m.outline.block_count):
        part, prose = m.group_of(index), m.wordings[index].prose
        for _ in range(3):
            m.settings[part].own_prose += prose
            if m.settings[part].own_prose > m.settings[m.densest].own_prose:
                m.densest = part
            if not m.settings[part].depth:
                break
            part, prose = m.settings[part].wider, prose / 2


cdef inline void join(Family* family, const Wording* wording, int32_t block) noexcept:
    if not family.count:
        family.first = block
    family.last = block
    family.count += 1
    family.size += wording.size
    family.linked += wording.linked
    family.prose += wording.prose


cdef int gather_families(Measures m) except -1:
    cdef int32_t index
    cdef Wording* wording
    cdef const Setting* setting
    m.styles = <Family*>m.allocate(m.path_count, sizeof(Family))
    m.shapes = <Family*>m.allocate(m.path_count, sizeof(Family))
    for index in range(m.outline.block_count):
        wording, setting = &m.wordings[index], &m.settings[m.outline.blocks[index].box]
        wording.style, wording.shape = setting.style, setting.shape
        join(&m.styles[wording.style], wording, index)
        join(&m.shapes[wording.shape], wording, index)
        join(&m.texts[wording.text], wording, index)
    return 0


cdef double likeness_to_headline(Measures m, int32_t index) noexcept:
    cdef const Block* block = &m.outline.blocks[index]
    cdef const Wording* wording = &m.wordings[index]
    cdef Hints hints = m.outline.hints_of(index)
    cdef int32_t part = block.box
    cdef double overlap = wording.in_title / 255.0 * (0.3 + 0.7 * wording.of_title / 255.0)
    cdef double likeness = overlap
    if wording.size > LONGEST_HEADLINE or not wording.words:
        return 0
    if hints & HEADING and not TAG_H1 <= m.outline.parts[part].name <= TAG_H6:
        part = m.outline.parts[part].parent if part else part
    if m.outline.parts[part].name == TAG_H1:
        likeness += 0.6
    elif hints & HEADING:
        likeness += 0.25 if m.outline.parts[part].name == TAG_H2 else 0.15
    if m.settings[block.owner].hints & TITLE:
        likeness += 0.1
    if 2 * wording.linked > wording.size:
        likeness -= 0.2
    if hints & ASIDE:
        likeness -= 0.2
    if wording.words < 3:
        likeness -= 0.08
    return likeness - 0.3 * m.running[index].prose / (m.total().prose + 1)


cdef void find_headline(Measures m) noexcept:
    cdef int32_t index
    cdef double likeness, best = 0.5
    m.headline = NONE
    for index in range(m.outline.block_count):
        likeness = likeness_to_headline(m, index)
        if likeness > best:
            m.headline, best = index, likeness


cdef int find_story(Measures m) except -1:
    m.story = m.densest if m.headline == NONE else m.group_of(m.headline)
    while m.story and (
        m.between(m.headline + 1, m.outline.parts[m.story].end_block).prose < SHORTEST_STORY
    ):
        m.story = m.settings[m.story].wider
    m.story_junctions = m.junctions_with(m.story)
    return 0
