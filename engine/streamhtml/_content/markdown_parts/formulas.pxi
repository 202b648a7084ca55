# Gathers a formula, which a page may hold several times over: as TeX, as MathML and as a drawing.
#
# KaTeX and Wikipedia put the copies in one element. MathJax 2 puts them side by side, so a formula
# is held back until it is known that no other copy follows.

# The copies, in the order in which they can follow one another.
cdef enum Copy:
    NO_FORMULA
    PREVIEW
    DRAWING
    TEX_SOURCE
    ALL_COPIES

cdef const char* DRAWING_CLASSES = (
    b"mathjax mathjax_display mathjax_svg mathjax_svg_display mathjax_chtml mathjax_phtml"
    b" mathjax_phtml_display mathjax_mathml"
)
cdef const char* DISPLAY_CLASSES = b"katex-display mwe-math-fallback-image-display"
cdef const char* TEX_ENCODINGS = b"application/x-tex application/x-latex application/tex tex latex"
# Elements in whose text a script will look for TeX. With the second, it may have no delimiters.
cdef const char* TEX_CLASSES = (
    b"math arithmatex math-container math-tex mathjax-tex js-inline-math js-display-math"
)
cdef const char* BARE_TEX_CLASSES = b"inline display math-inline math-display"


@cython.final
@cython.no_gc
cdef class Formula:
    """Without TeX, it is written as the text of its MathML, or else as its other text."""

    cdef Buffer tex, mathml, text
    cdef Copy last_copy
    cdef bint is_display, in_tex, is_followed_by_space
    cdef int64_t open_maths
    cdef int64_t open_tex_texts  # how many open elements have one of TEX_CLASSES
    cdef bint may_be_bare, is_bare_display

    def __cinit__(self):
        self.tex = Buffer()
        self.mathml = Buffer()
        self.text = Buffer()

    cdef void clear(self) noexcept nogil:
        self.tex.size = self.mathml.size = self.text.size = self.open_maths = 0
        self.is_display = self.in_tex = self.is_followed_by_space = False

    cdef int add_text(self, Span text) except -1 nogil:
        if self.in_tex:
            return self.tex.append(text)
        return self.mathml.append(text) if self.open_maths else self.text.append(text)

    cdef inline Py_ssize_t size(self) noexcept nogil:
        return self.tex.size + self.mathml.size + self.text.size


cdef Copy copy_by_class(const Element* element, Span classes) noexcept nogil:
    if has_any(classes, "katex-display mwe-math-element") or (
        element.name == TAG_SPAN and has_any(classes, "katex")
    ):
        return ALL_COPIES
    if contains(classes, "mwe-math-mathml"):
        return DRAWING
    if find_text(classes, word("MathJax")) == NULL:
        return NO_FORMULA
    if has_any(classes, "mathjax_preview"):
        return PREVIEW
    return DRAWING if has_any(classes, DRAWING_CLASSES) else NO_FORMULA


cdef int is_tex_script(Markdown m, const Element* element) except -1 nogil:
    cdef Span kind
    if element.name != TAG_SCRIPT or not has_letters(element.attributes, "h/t"):
        return False
    return m.attribute(element, "type", &kind) and contains(kind, "math/tex")


cdef int is_hidden_formula(Markdown m, const Element* element) except -1 nogil:
    """MathJax's TeX and Wikipedia's MathML are not rendered, but stand for what is."""
    cdef Span classes
    if element.name not in (TAG_SPAN, TAG_DIV):
        return is_tex_script(m, element)
    return m.attribute(element, "class", &classes) and contains(classes, "mwe-math-mathml")


cdef int start_formula(Markdown m, Copy copy, Box box, const Element* element) except -1 nogil:
    if m.held != FORMULA or not m.formula.last_copy < copy < ALL_COPIES:
        release(m)
    if copy == DRAWING:
        m.formula.text.size = 0
    m.held, m.gutter = OPEN_FORMULA, NO_GUTTER
    m.formula.last_copy = copy
    m.formula.is_display |= box == BLOCK
    m.formula.is_followed_by_space = False
    m.skip_layout()
    enter_in_formula(m, element)
    return WHOLE_FORMULA


cdef int end_formula(Markdown m) noexcept nogil:
    m.held, m.skips_layout = FORMULA, False
    m.formula.in_tex = m.formula.open_maths = 0
    return 0


cdef int open_in_formula(Markdown m, const Element* element) except -1 nogil:
    """Whatever is hidden is read here too, but for what is no part of the formula."""
    cdef Span encoding
    if is_named(m, element, "annotation"):
        m.attribute(element, "encoding", &encoding)
        if not is_among(trimmed(encoding), TEX_ENCODINGS):
            return False
    elif element.name in (TAG_SCRIPT, TAG_STYLE, TAG_TEMPLATE, TAG_TITLE, TAG_ANNOTATION_XML):
        if not is_tex_script(m, element):
            return False
    elif is_named(m, element, "mphantom"):
        return False
    return m.open_inline(element)


cdef inline bint interrupts_formula(Markdown m, const Element* element) noexcept nogil:
    """Whether it shows that the formula was left open, or was none."""
    if element.name == TAG_DIV:
        return m.formula.open_maths > 0
    return element.name == TAG_P or HEADING <= role_of(element) <= TABLE


cdef int enter_in_formula(Markdown m, const Element* element) except -1 nogil:
    cdef Span value
    append_repeated(m.formula.mathml, c' ', m.formula.open_maths > 0)
    if element.name == TAG_SCRIPT or is_named(m, element, "annotation"):
        m.attribute(element, "type", &value)
        m.formula.is_display |= contains(value, "display")
        m.formula.in_tex, m.formula.tex.size = True, 0
        return TEX_IN_FORMULA
    if m.attribute(element, "display", &value):
        m.formula.is_display |= is_among(value, "block true")
    if has_letters(element.attributes, "x-d") or element.name == TAG_IMG:
        m.attribute(element, "class", &value)
        m.formula.is_display |= has_any(value, DISPLAY_CLASSES)
    if not m.formula.tex.size and find_tex_attribute(m, element, &value):
        m.formula.tex.append(value)
    m.formula.open_maths += element.name == TAG_MATH
    return MATH_IN_FORMULA if element.name == TAG_MATH else PLAIN


cdef int leave_in_formula(Markdown m, int role) except -1 nogil:
    if role == WHOLE_FORMULA:
        return end_formula(m)
    m.formula.in_tex &= role != TEX_IN_FORMULA
    m.formula.open_maths -= role == MATH_IN_FORMULA
    return append_repeated(m.formula.mathml, c' ', m.formula.open_maths > 0)


cdef int find_tex_attribute(Markdown m, const Element* element, Span* tex) except -1 nogil:
    if element.name == TAG_IMG:
        return m.attribute(element, "alt", tex)
    if element.name == TAG_MATH and m.attribute(element, "alttext", tex):
        return not is_prose(tex[0])
    # In MathJax 4 every part has this, and the first that has it is the whole.
    return m.attribute(element, "data-latex", tex)


cdef bint is_prose(Span text) noexcept nogil:
    """Some publishers spell a formula out, as in "x squared"."""
    cdef Bytes p = text.start
    while p < text.end and (is_alphanumeric(p[0]) or p[0] in b" ,.-"):
        p += 1
    return p == text.end and find_byte(text.start, text.end, c' ') < text.end


cdef int start_tex_text(Markdown m, Span classes) noexcept nogil:
    m.formula.open_tex_texts += 1
    m.formula.may_be_bare = has_any(classes, BARE_TEX_CLASSES)
    m.formula.is_bare_display = has_any(classes, "display math-display")
    return TEX_TEXT


cdef int write_tex_text(Markdown m) except -1 nogil:
    """A whole text node of an element with one of TEX_CLASSES, which may be a formula."""
    cdef Span text = m.formula.text.since(0)
    cdef Span whole = trimmed(text)
    cdef Span tex = whole
    if unwrap(&tex, "\\[", "\\]") or unwrap(&tex, "$$", "$$") or starts_with(tex, word("\\begin{")):
        m.formula.is_display = True
    elif not (unwrap(&tex, "\\(", "\\)") or unwrap(&tex, "$", "$")):
        if not m.formula.may_be_bare or find_any(tex.start, tex.end, c'\\', c'^', c'_') == tex.end:
            return m.line.add_text(text)
        m.formula.is_display = m.formula.is_bare_display
    m.line.add_text(span(text.start, whole.start))
    m.formula.tex.append(tex)
    m.formula.is_followed_by_space = whole.end < text.end
    return write_formula(m)


cdef bint unwrap(Span* text, const char* opening, const char* closing) noexcept nogil:
    """Takes the delimiters off, if the text is one formula between them."""
    if not starts_with(text[0], word(opening)):
        return False
    cdef Bytes start = text.start + length_of(word(opening))
    cdef Bytes end = text.end - length_of(word(closing))
    if find_text(span(start, text.end), word(closing)) != end:
        return False
    text[0] = span(start, end)
    return True


cdef int write_formula(Markdown m) except -1 nogil:
    cdef bint stands_alone = m.formula.is_display and not (m.heading_level or m.open_cells)
    if m.formula.is_display:
        separate(m, BLOCK)
    cdef Py_ssize_t start = m.formula.text.size
    append_tex(m.formula.text, m.formula.tex)
    if m.formula.text.size > start:
        m.line.add_formula(m.formula.text.since(start), stands_alone)
    elif m.formula.mathml.size:
        m.line.add_text(m.formula.mathml.since(0))
    else:
        m.line.add_text(m.formula.text.since(0))
    if m.formula.is_display:
        return separate(m, BLOCK)
    return m.line.add_text(word(" ")) if m.formula.is_followed_by_space else 0


cdef int append_tex(Buffer out, Buffer tex) except -1 nogil:
    """Puts it on one line. Its comments must go, since each would then last to the end."""
    cdef Py_ssize_t index, start = out.size
    cdef bint is_escaped = False, in_comment = False
    for index in range(tex.size):
        in_comment = tex.data[index] != c'\n' and (
            in_comment or (tex.data[index] == c'%' and not is_escaped)
        )
        if in_comment:
            tex.data[index] = c' '
        is_escaped = tex.data[index] == c'\\' and not is_escaped
    collapse(tex.since(0), out)
    # What is left of a final "\ " would escape the closing dollar.
    index = out.size
    while index > start and out.data[index - 1] == c'\\':
        index -= 1
    out.size -= (out.size - index) % 2
    while out.size > start and out.data[out.size - 1] == c' ' and not (
        out.size > start + 1 and out.data[out.size - 2] == c'\\'
    ):
        out.size -= 1
    return 0
