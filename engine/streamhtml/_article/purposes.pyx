"""Reads what an element is for from its tag, and from the words in its class and id."""

from libc.stdint cimport uint8_t
from libc.string cimport memcpy

from streamhtml._article.words cimport mix
from streamhtml._base.spans cimport (
    Bytes,
    equal_ignoring_case,
    find_trigram,
    is_alpha,
    is_space,
    length_of,
    span,
    span_at,
    starts_with,
    word,
)
from streamhtml._tokenizer.attributes cimport Attribute, next_attribute
from streamhtml._tokenizer.names cimport known_id
from streamhtml._tokenizer.tags cimport KNOWN_NAMES, TAG_BODY, TAG_HTML

from streamhtml._article import vocabulary

cdef enum:
    STEM_LETTERS = 5  # a stem is looked up by this many of its letters, of five bits each
    STEM_MASK = (1 << 5 * STEM_LETTERS) - 1
    STEM_SLOT_BITS = 12
    LONGEST_STEM = 16
    LONGEST_VALUE = 256  # more of a class than this is not read
    NAME_SEED = 2

cdef struct Stem:
    Hints hints
    uint32_t start  # its first letters
    uint8_t length
    uint8_t letters[<int>LONGEST_STEM]

# An open-addressing table. The slots past the last hash value save wrapping around.
cdef uint32_t stem_starts[(1 << STEM_SLOT_BITS) + 64]
cdef Stem stems[(1 << STEM_SLOT_BITS) + 64]
cdef Hints tag_hints[<int>KNOWN_NAMES]

cdef Hints AUTHOR = vocabulary.hints("author")
cdef Hints HIDDEN = vocabulary.hints("hidden")
cdef Hints STORY_AND_BODY = vocabulary.hints("story body")
cdef Hints STORY_BODY = vocabulary.hints(vocabulary.STORY_BODY)


cdef inline uint32_t slot_of(uint32_t start) noexcept nogil:
    return start * 0x9E3779B1U >> (32 - STEM_SLOT_BITS)


cdef int add_stem(bytes letters, Hints hints) except -1:
    cdef uint32_t start = 0
    for letter in letters[:STEM_LETTERS]:
        start = start << 5 | letter & 31
    cdef uint32_t slot = slot_of(start)
    while stem_starts[slot]:
        slot += 1
    stem_starts[slot] = start
    stems[slot].hints = hints
    stems[slot].length = min(len(letters), LONGEST_STEM)
    memcpy(stems[slot].letters, <const char*>letters, stems[slot].length)
    return 0


for hint, tags in vocabulary.TAGS.items():
    for tag in tags.split():
        tag_hints[known_id(tag)] = vocabulary.hints(hint)
for hint, words in vocabulary.WORDS.items():
    for stem in words.encode().split():
        add_stem(stem, vocabulary.hints(hint))


cdef inline Hints hints_at(uint32_t start, Bytes p, Bytes end) noexcept nogil:
    """The hints of the stems that the text at `p` begins with. `start` is its first letters."""
    cdef Hints hints = 0
    cdef uint32_t slot = slot_of(start)
    cdef Stem* stem
    while stem_starts[slot]:
        stem = &stems[slot]
        if stem_starts[slot] == start and stem.length <= end - p:
            if equal_ignoring_case(span_at(p, stem.length), span_at(stem.letters, stem.length)):
                hints |= stem.hints
        slot += 1
    return hints


cdef int read_words(Purpose* purpose, Span value, Lexicon lexicon, list keys) except -1:
    """A word is a run of letters, and a capital after a small letter starts another."""
    cdef Bytes first, p = value.start
    cdef Bytes end = p + min(length_of(value), <Py_ssize_t>LONGEST_VALUE)
    cdef uint32_t key, last_letters
    cdef int weight
    while p < end:
        if not is_alpha(p[0]):
            p += 1
            continue
        first, key, last_letters = p, NAME_SEED, 0
        while True:
            key = 33 * key + (p[0] | 0x20)
            last_letters = (last_letters << 5 | p[0] & 31) & STEM_MASK
            p += 1
            if p - first >= STEM_LETTERS:
                purpose.hints |= hints_at(last_letters, p - STEM_LETTERS, end)
            if p == end or not is_alpha(p[0]) or p[-1] & ~p[0] & 0x20:
                break
        if p - first < STEM_LETTERS:
            purpose.hints |= hints_at(last_letters, first, end)
        if p - first > 2:
            key = mix(key, 0)
            weight = lexicon.weight_of(key)
            purpose.lowest = min(purpose.lowest, weight)
            purpose.highest = max(purpose.highest, weight)
            if keys is not None:
                keys.append(key)
    return 0


cdef inline uint32_t add_first_class(uint32_t style, Span classes) noexcept nogil:
    """Leaves out digits, which differ between the posts of a list."""
    cdef Bytes p = classes.start
    while p < classes.end and is_space(p[0]):
        p += 1
    while p < classes.end and not is_space(p[0]):
        if is_alpha(p[0]):
            style = 33 * style + p[0]
        p += 1
    return style


cdef inline bint leads_to_author(Span href) noexcept nogil:
    cdef Bytes found = find_trigram(href.start, href.end, word("/au").start, False)
    cdef Span rest = span(found, href.end)
    return (
        starts_with(rest, word("/author"))
        or starts_with(rest, word("/autor"))
        or starts_with(rest, word("/auteur"))
    )


cdef inline bint is_named(const Attribute* attribute, const char* name) noexcept nogil:
    return equal_ignoring_case(attribute.name, word(name))


cdef Purpose purpose_of(NameId name, Span attributes, Lexicon lexicon, list keys) except *:
    """Unless `keys` is None, the keys of the words are added to it."""
    cdef Purpose purpose = Purpose(0, 0, 0, 0)
    cdef Attribute attribute
    if name < KNOWN_NAMES:
        purpose.hints, purpose.style = tag_hints[name], name
    # The classes of <body> describe the page's layout, as in "has-sidebar".
    if name in (TAG_HTML, TAG_BODY):
        return purpose
    while next_attribute(&attributes, &attribute):
        if is_named(&attribute, "class"):
            purpose.style = add_first_class(purpose.style, attribute.value)
            read_words(&purpose, attribute.value, lexicon, keys)
        elif (
            is_named(&attribute, "id")
            or is_named(&attribute, "role")
            or is_named(&attribute, "itemprop")
            or is_named(&attribute, "rel")
            or is_named(&attribute, "data-testid")
            or is_named(&attribute, "data-component")
        ):
            read_words(&purpose, attribute.value, lexicon, keys)
        elif is_named(&attribute, "href"):
            purpose.hints |= AUTHOR if leads_to_author(attribute.value) else 0
        elif is_named(&attribute, "aria-hidden"):
            if equal_ignoring_case(attribute.value, word("true")):
                purpose.hints |= HIDDEN
    if purpose.hints & STORY_AND_BODY == STORY_AND_BODY:
        purpose.hints |= STORY_BODY
    return purpose
