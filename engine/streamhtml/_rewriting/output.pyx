"""A Rewriter's output: the unchanged input, with the edits spliced in."""

cimport cython
from libc.stdint cimport uint8_t

from streamhtml._tokenizer.machine cimport (
    CDATA_SECTION,
    DATA,
    PLAINTEXT,
    RAWTEXT,
    RCDATA,
    SCRIPT_DATA,
)
from streamhtml._base.spans cimport (
    Bytes,
    is_alpha,
    is_alphanumeric,
    is_hex_digit,
    is_space,
    span_of,
    to_bytes,
    word,
)
from streamhtml._tokenizer.tags cimport TAG_HEAD, TAG_HTML, TAG_NOSCRIPT, TAG_SCRIPT
from streamhtml._tree.nesting cimport NOT_OPEN

from streamhtml._rewriting import escaping

cdef Py_ssize_t TAIL = escaping.TAIL


@cython.final
cdef class Output:
    """An end tag that the source leaves out is written only when an edit needs it.

    Without one, what is inserted after `<li>a` would be inside that element.
    """

    def __cinit__(self, OpenElements stack not None, encoding_at, bint as_lxml):
        self.stack = stack
        self.encoding_at = encoding_at
        self.as_lxml = as_lxml
        self.written = OutputBuffer()
        self.owed = Buffer()
        self.drained_tail = b""
        self.newline_skipped_at = self.seam = self.end_of_html = -1
        self.chunk = self.run = word("")

    cdef int begin(self, Span chunk) except -1:
        """`chunk` stays valid until drain()."""
        self.chunk = chunk
        return self.written.reserve(length_of(chunk) + length_of(chunk) // 8 + TAIL)

    cdef int forward_apart(self, Span source) except -1 nogil:
        self.write(word(""))
        if length_of(source) and source.start[0] != c'<' and self.seam == self.size():
            with gil:
                source = separate_text(self, source)
        if not self.chunk.start <= source.start < self.chunk.end:
            return self.write(source)
        self.run = source
        return 0

    cdef int write(self, Span markup) except -1 nogil:
        self.written.append(self.run)
        self.run.start = self.run.end
        if self.must_pay:
            self.written.append(self.owed.since(0))
        self.owed.size = self.must_pay = False
        return self.written.append(markup)

    cdef int owe_end_tag(self) except -1 nogil:
        """Notes the current element's end tag, in case an edit makes it necessary to write it."""
        if self.script_is_cut_short and self.stack.top == TAG_SCRIPT:
            self.owed.append(word("-->"))
        self.owed.append(word("</"))
        self.owed.append(self.stack.names.spelling(self.stack.top))
        return self.owed.append_byte(c'>')

    cdef int write_page_text(self, bytes text, TextMode mode) except -1:
        self.offset += len(text)
        if mode == SCRIPT_DATA and not self.in_script_comment:
            self.in_script_comment = b"<!--" in tail_of(self)[-3:] + text
        self.write(word(""))
        return self.write(separate(self, text, mode) if self.seam == self.size() else span_of(text))

    cdef int write_exposed_text(self, bytes text, TextMode mode) except -1:
        """For page text that was read in `mode`, but which an edit has made ordinary text."""
        cdef bytes escaped = text if mode == RCDATA else text.replace(b"&", b"&amp;")
        escaped = escaped.replace(b"<", b"&lt;")
        self.offset -= len(escaped) - len(text)
        return self.write_page_text(escaped, DATA)

    cdef int insert(self, list contents, TextMode mode) except -1:
        """Writes pairs of a str and whether it is HTML, at a place where text is read in `mode`."""
        cdef bint raw = is_raw(self, mode)
        for content, is_html in contents or ():
            if not content:
                continue
            if self.ends_in_end_tag_open:
                escape_end_tag_open(self)
            self.must_pay = True
            self.write(word(""))
            if not is_html:
                content = escape(self, content, mode)
            encoded = self.encode(content, raw)
            self.stack.meter.check_unfinished(self.written.size + len(encoded))
            if mode == CDATA_SECTION or (is_html and self.end_of_html == self.size()):
                self.write(span_of(encoded))
            else:
                self.write(separate(self, encoded, mode))
            self.seam = self.size()
            self.end_of_html = self.seam if is_html else -1
        return 0

    cdef bytes encode(self, str text, bint raw):
        """`raw` says that character references are not read here."""
        if is_ascii(text):
            return text.encode()
        encoding = self.encoding_at(self.offset)
        if encoding is None:
            # In the head, the page may still declare its encoding. Character references are right
            # whatever it declares.
            in_head = self.stack.top == TAG_HTML or self.stack.find(TAG_HEAD) != NOT_OPEN
            encoding = "ascii" if in_head and not raw else "utf-8"
        return escaping.encode(text, encoding, raw=raw)

    cdef bytes drain(self):
        """The output since begin()."""
        self.drained_tail = tail_of(self)
        self.stack.meter.check_unfinished(self.written.size)
        self.drained += self.written.size
        self.chunk = self.run = word("")
        return self.written.detach()


cdef bytes tail_of(Output output):
    output.written.append(output.run)
    output.run.start = output.run.end
    cdef Py_ssize_t count = min(output.written.size, TAIL)
    cdef bytes newest = to_bytes(span_at(output.written.data + output.written.size - count, count))
    return newest if count == TAIL else (output.drained_tail + newest)[-TAIL:]


cdef int escape_end_tag_open(Output output) except -1:
    """Escapes a "</" at the end of the page, so that inserted content cannot continue it.

    "</" is text only at the end of input, so it cannot have been drained yet.
    """
    if tail_of(output).endswith(b"</") and output.written.size >= 2:
        output.written.size -= 2
        output.append(word("&lt;/"))
        output.ends_in_end_tag_open = False
    return 0


cdef inline bint is_raw(Output output, TextMode mode) noexcept:
    """Whether text here is raw text, in which character references are not decoded.

    <noscript> does not count, because browsers that display it parse its content as markup.
    """
    return mode == SCRIPT_DATA or (mode == RAWTEXT and output.stack.top != TAG_NOSCRIPT)


cdef object markup_here(Output output):
    element = output.stack.names.string(output.stack.top)
    return escaping.raw_text_markup(element, output.in_script_comment, output.in_doubt)


cdef str escape(Output output, str text, TextMode mode):
    if is_raw(output, mode):
        text = text.replace("\0", "") if output.as_lxml else text
        return escaping.escape_raw_text(text, markup_here(output))
    if mode == PLAINTEXT and not output.in_doubt:
        return text
    if mode == CDATA_SECTION:
        return f"]]>{escaping.escape_text(text)}<![CDATA["
    if text.startswith("\n") and output.size() == output.newline_skipped_at:
        text = "\n" + text
    return escaping.escape_text(text)


cdef Span separate(Output output, bytes piece, TextMode mode) except *:
    """Keeps `piece` from forming markup with the output before it. Returns its unwritten rest."""
    if is_raw(output, mode):
        if escaping.joins_into_markup(tail_of(output), piece, markup_here(output)):
            output.write(word("\\"))
    elif mode == CDATA_SECTION:
        if piece.startswith((b"]", b">")) and tail_of(output).endswith(b"]"):
            output.write(word("]]><![CDATA["))
    elif piece and (mode != PLAINTEXT or output.in_doubt):
        return separate_text(output, span_of(piece))
    return span_of(piece)


cdef Span separate_text(Output output, Span piece) except *:
    """If its first character would continue markup, that is written as a character reference."""
    cdef bytes tail = tail_of(output)
    if continues_markup(span_of(tail), piece.start[0]):
        reference = b"&#%d;" % piece.start[0]
        output.write(span_of(reference))
        piece.start += 1
    return piece


cdef bint continues_markup(Span tail, uint8_t following) noexcept:
    """Whether a byte would go on with a tag, a character reference or a CRLF that `tail` begins."""
    cdef Bytes name = tail.end
    while name > tail.start and (is_alphanumeric(name[-1]) or name[-1] == c'#'):
        name -= 1
    cdef bint is_in_name = is_alphanumeric(following) or following in b"#;"
    if name == tail.start:  # A number may have any length.
        return is_in_name and length_of(tail) == TAIL and is_hex_digit(tail.end[-1])
    if name[-1] == c'&':
        return is_in_name
    if name[-1] == c'/' and name - tail.start > 1 and name[-2] == c'<':
        return is_alpha(following) or is_space(following) or following in b"/>"
    if tail.end[-1] == c'<':
        return is_alpha(following) or following in b"/!?"
    return tail.end[-1] == c'\r' and following == c'\n'
