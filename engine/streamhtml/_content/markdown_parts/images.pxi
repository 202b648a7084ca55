# Finds an image's address, which a page that loads its images lazily does not keep in `src`.

# Where an address can be, from the worst place to the best.
cdef enum Place:
    NOWHERE
    IN_VARIANT  # such as data-src-small
    IN_OTHER_SRC  # such as data-zoom-src
    IN_SRCSET
    IN_LAZY_SRCSET
    IN_LAZY_SRC

cdef const char* LAZY_SOURCES = (
    b"data-src data-original data-lazy data-lazyload data-echo data-actualsrc"
)
cdef const char* VARIANTS = (
    b"data-img data-img-url data-image data-image-url data-url data-delayed-url"
    b" data-full data-source data-thumb"
)
cdef const char* PLACEHOLDER_WORDS = (
    b"blank blur clear default defaultimage dummy empty fallback gray grey loader loading lqip"
    b" missing noimage ph pix pixel preload preloader px shim spacer spinner trans transparent"
    b" 1px 1x1"
)

cdef enum:
    LONGEST_PLACEHOLDER_NAME = 32  # that is known by one of those words

# The values are not decoded.
cdef struct ImageTag:
    Span src, alt, classes
    bint may_have_others, has_lazy_name  # of the attributes that may hold other addresses

cdef struct Image:
    Py_ssize_t address_length  # in `text`, where the description follows the address
    bint is_lazy
    bint is_fallback  # it is in a <noscript>


@cython.final
@cython.no_gc
cdef class Images:
    cdef Image current, last
    cdef Buffer text, last_text
    cdef Buffer source  # the attributes of the open <picture>'s first <source>
    cdef bint in_picture  # and before its image
    cdef int64_t open_noscripts

    def __cinit__(self):
        self.text = Buffer()
        self.last_text = Buffer()
        self.source = Buffer()

    cdef inline Span address(self) noexcept nogil:
        return span_at(self.text.data, self.current.address_length)

    cdef inline Span description(self) noexcept nogil:
        return self.text.since(self.current.address_length)

    cdef int start_next(self) except -1 nogil:
        self.last = self.current
        self.last_text.size = 0
        self.last_text.append(self.text.since(0))
        self.current = Image(0, False, self.open_noscripts > 0)
        self.text.size = 0
        return 0

    cdef bint repeats_last(self) noexcept nogil:
        """Whether the two are a lazy image and its copy for browsers that run no scripts."""
        cdef Py_ssize_t length = self.last.address_length
        if self.current.is_fallback == self.last.is_fallback:
            return False
        return equal(self.address(), span_at(self.last_text.data, length)) or (
            (self.current.is_lazy or self.last.is_lazy)
            and equal(self.description(), self.last_text.since(length))
        )


cdef int add_image(Markdown m, const Element* element) except -1 nogil:
    """Returns its role, as start_role() does.

    One without an address is held back, since its fallback may follow and take its place.
    """
    cdef ImageTag tag = read_image_tag(element.attributes)
    if length_of(tag.classes) and contains(tag.classes, "mwe-math-fallback-image"):
        return start_formula(m, TEX_SOURCE, INLINE, element)
    if m.held == FORMULA:
        release(m)
    if not m.options.images:
        return PLAIN
    m.images.start_next()
    find_image_address(m, element, &tag)
    m.images.source.size = m.images.in_picture = 0
    m.images.current.address_length = m.images.text.size
    m.decode(&tag.alt)
    collapse(tag.alt, m.images.text)
    if m.held == DESCRIPTION and not m.images.repeats_last():
        write_description(m, m.images.last_text.since(m.images.last.address_length))
    m.held = NOTHING_HELD
    if m.line.ends_with_image and m.images.repeats_last():
        return PLAIN
    if m.images.current.address_length:
        m.line.add_image(m.images.address(), m.images.description())
    elif m.images.text.size:
        m.held = DESCRIPTION
    return PLAIN


cdef int write_description(Markdown m, Span description) except -1 nogil:
    m.line.add_text(word(" "))
    m.line.add_text(description)
    return m.line.add_space()


cdef int note_source(Markdown m, const Element* element) except -1 nogil:
    """Few pictures need it, so it is only copied."""
    if m.images.in_picture and not m.images.source.size:
        if contains(element.attributes, "src"):
            m.images.source.append(element.attributes)
    return 0


cdef ImageTag read_image_tag(Span rest) noexcept nogil:
    cdef ImageTag tag = ImageTag(span(NULL, NULL), span(NULL, NULL), word(""), False, False)
    cdef Attribute attribute
    while next_attribute(&rest, &attribute):
        if tag.src.start == NULL and equal_ignoring_case(attribute.name, word("src")):
            tag.src = attribute.value
        elif tag.alt.start == NULL and equal_ignoring_case(attribute.name, word("alt")):
            tag.alt = attribute.value
        elif equal_ignoring_case(attribute.name, word("class")):
            tag.classes = attribute.value
        elif may_name_address(attribute.name):
            tag.may_have_others = True
            tag.has_lazy_name |= has_letters(attribute.name, "laz")
    tag.src = word("") if tag.src.start == NULL else tag.src
    tag.alt = word("") if tag.alt.start == NULL else tag.alt
    return tag


cdef inline bint may_name_address(Span name) noexcept nogil:
    return length_of(name) > length_of(word("data-")) and (
        equal_ignoring_case(span_at(name.start, 5), word("data-"))
        or ends_in(name, "srcset")
        or ends_in(name, "-src")
    )


cdef int find_image_address(Markdown m, const Element* element, ImageTag* tag) except -1 nogil:
    """Appends it to the text of the images, if there is one."""
    m.decode(&tag.src)
    cdef Span other, src = trimmed(tag.src)
    if length_of(src) and src.start[0] != c'#':
        m.addresses.resolve(src, element.offset, m.images.text)
    src = m.images.text.since(0)
    m.images.current.is_lazy = not length_of(src)
    if not (tag.may_have_others or m.images.source.size):
        return 0
    cdef bint will_be_replaced = length_of(src) and (
        tag.has_lazy_name or has_lazy_class(tag.classes)
    )
    if length_of(src) and not will_be_replaced and not is_placeholder(src, word("")):
        return 0
    cdef Place place = find_other_address(m, element.attributes, &other)
    if place == NOWHERE and find_other_address(m, m.images.source.since(0), &other):
        place = IN_SRCSET
    if place == NOWHERE:
        return 0
    if (
        not length_of(src)
        or (will_be_replaced and place >= IN_LAZY_SRCSET)
        or is_placeholder(src, other)
    ):
        m.images.current.is_lazy, m.images.text.size = True, 0
        m.addresses.resolve(other, element.offset, m.images.text)
    return 0


cdef inline bint has_lazy_class(Span classes) noexcept nogil:
    return contains(classes, "lazy") or contains(classes, "lozad") or contains(classes, "placehold")


cdef Place find_other_address(Markdown m, Span rest, Span* best) except? NOWHERE nogil:
    """The best in the attributes other than `src`. It is valid until `scratch` is used again."""
    cdef Span values[<int>IN_LAZY_SRC + 1]  # the first at each place
    cdef Attribute attribute
    cdef int place
    memset(values, 0, sizeof(values))
    while next_attribute(&rest, &attribute):
        place = place_of(attribute.name) if may_name_address(attribute.name) else NOWHERE
        if place != NOWHERE and not length_of(values[place]) and has_path(attribute.value):
            values[place] = attribute.value
    for place in range(<int>IN_LAZY_SRC, <int>NOWHERE, -1):
        if length_of(values[place]):
            m.decode(&values[place])
            best[0] = trimmed(values[place])
            if place in (IN_SRCSET, IN_LAZY_SRCSET):
                best[0] = largest_in(best[0])
            if is_image_address(best[0]):
                return <Place>place
    return NOWHERE


cdef Place place_of(Span name) noexcept nogil:
    if ends_in(name, "srcset"):
        return IN_SRCSET if length_of(name) == length_of(word("srcset")) else IN_LAZY_SRCSET
    if is_among(name, LAZY_SOURCES):
        return IN_LAZY_SRC
    if ends_in(name, "src"):
        return IN_LAZY_SRC if has_letters(name, "laz") else IN_OTHER_SRC
    if has_letters(name, "src") or has_letters(name, "laz") or contains(name, "data-origin"):
        return IN_VARIANT
    return IN_VARIANT if is_among(name, VARIANTS) else NOWHERE


cdef inline bint has_path(Span value) noexcept nogil:
    """A flag such as "true" has none."""
    return find_any(value.start, value.end, c'/', c'.', c'&') < value.end


cdef bint is_image_address(Span value) noexcept nogil:
    """Not a template such as "{width}.jpg", markup, JSON or an inline placeholder."""
    return (
        length_of(value) > 0
        and find_any(value.start, value.end, c'{', c'<', c'"') == value.end
        and not has_refused_scheme(value)
    )


cdef Span largest_in(Span srcset) noexcept nogil:
    """https://html.spec.whatwg.org/multipage/images.html#parse-a-srcset-attribute"""
    cdef Span address, descriptor, largest = word("")
    cdef double size, largest_size = -1
    while next_word(&srcset, &address):
        while address.start < address.end and address.start[0] == c',':
            address.start += 1
        descriptor = span(srcset.start, srcset.start)
        if address.end[-1] != c',':
            srcset.start = descriptor.end = find_byte(srcset.start, srcset.end, c',')
        while address.start < address.end and address.end[-1] == c',':
            address.end -= 1
        size = size_in(trimmed(descriptor))
        if size > largest_size and length_of(address) and not has_refused_scheme(address):
            largest, largest_size = address, size
    return largest


cdef double size_in(Span descriptor) noexcept nogil:
    """The number in "640w" or "1.5x"."""
    cdef double size = 0, unit = 1
    cdef bint in_fraction = False
    while descriptor.start < descriptor.end:
        if is_digit(descriptor.start[0]):
            size = 10 * size + (descriptor.start[0] - c'0')
            unit *= 10 if in_fraction else 1
        in_fraction |= descriptor.start[0] == c'.'
        descriptor.start += 1
    return size / unit if size else 1


cdef bint is_placeholder(Span src, Span other) noexcept nogil:
    """By the name of its file, or by being a GIF or an SVG where the other address is not."""
    cdef Span part, name = file_name(src)
    if contains(src, "placehold") and not contains(other, "placehold") or contains(name, "lazy"):
        return True
    other = file_name(other)
    if (ends_in(name, ".gif") and not ends_in(other, ".gif")) or (
        ends_in(name, ".svg") and not ends_in(other, ".svg")
    ):
        return True
    if is_only_a_size(name) or starts_with(name, word("no-im")):
        return True
    part.end = name.start
    while part.end < name.end and length_of(name) <= LONGEST_PLACEHOLDER_NAME:
        part.start = part.end
        while part.end < name.end and is_alphanumeric(part.end[0]):
            part.end += 1
        if is_among(part, PLACEHOLDER_WORDS) and find_text(other, part) == NULL:
            return True
        part.end += part.end < name.end
    return False


cdef bint is_only_a_size(Span name) noexcept nogil:
    """As "400x300.png" is."""
    cdef Bytes p = name.start
    while p < name.end and (is_digit(p[0]) or p[0] == c'x'):
        p += 1
    return starts_with(span(p, name.end), word(".png")) and find_byte(name.start, p, c'x') < p


cdef Span file_name(Span address) noexcept nogil:
    cdef Bytes p = find_any(address.start, address.end, c'?', c'#', c'#')
    address.end = p
    while p > address.start and p[-1] != c'/':
        p -= 1
    return span(p, address.end)
