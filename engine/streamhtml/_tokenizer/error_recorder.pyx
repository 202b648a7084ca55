"""Records the tokenizer's parse errors, at no cost to a parse that does not want them."""

cimport cython

from streamhtml._tokenizer.machine cimport (
    CDATA_SECTION,
    DATA,
    EMPTY_END_TAG,
    RCDATA,
    UNFINISHED_END_TAG,
    UNFINISHED_INSTRUCTION,
    UNFINISHED_SECTION,
    UNFINISHED_START_TAG,
    Skipped,
    Token,
)
from streamhtml._base.spans cimport to_bytes

from streamhtml._tokenizer import parse_errors
from streamhtml._tokenizer.positions import START, advance

# A page can have an error in every byte, and each takes some 200 bytes to keep.
MAX_ERRORS = 100_000


@cython.final
cdef class ErrorRecorder(Sink):
    """Passes every token on to `sink`, after appending its ParseErrors to `errors`.

    Offsets count from `position`. Nothing is appended while the list has MAX_ERRORS entries.
    """

    def __cinit__(self, Sink sink not None, list errors not None, position=START):
        self.wants_instructions = sink.wants_instructions
        self.sink = sink
        self.errors = errors
        self.position = position
        self.last_data = self.open_name = b""

    cdef int start_tag(self, const Token* token) except -1 nogil:
        with gil:
            examine_tag(self, to_bytes(token.source))
        return self.sink.start_tag(token)

    cdef int end_tag(self, const Token* token) except -1 nogil:
        with gil:
            examine_tag(self, to_bytes(token.source))
        return self.sink.end_tag(token)

    cdef int text(self, const Token* token) except -1 nogil:
        with gil:
            examine_text(self, token)
        return self.sink.text(token)

    cdef int comment(self, const Token* token) except -1 nogil:
        with gil:
            source = to_bytes(token.source)
            examine(self, source, parse_errors.in_comment(source, cut_short=token.cut_short))
        return self.sink.comment(token)

    cdef int instruction(self, const Token* token) except -1 nogil:
        with gil:
            examine(self, to_bytes(token.source), ())
        return self.sink.instruction(token)

    cdef int doctype(self, const Token* token) except -1 nogil:
        with gil:
            source = to_bytes(token.source)
            examine(self, source, parse_errors.in_doctype(source))
        return self.sink.doctype(token)

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        with gil:
            examine_skipped(self, token, what)
        return self.sink.skipped(token, what)

    cdef int cdata_allowed(self) except -1 nogil:
        return self.sink.cdata_allowed()

    cdef int end_of_input(self) except -1 nogil:
        with gil:
            if self.last_data.endswith((b"<", b"</")):
                record(self, "eof-before-tag-name", self.position)
            self.last_data = b""
        return self.sink.end_of_input()


cdef int record(ErrorRecorder recorder, str name, position) except -1:
    if len(recorder.errors) < MAX_ERRORS:
        recorder.errors.append(parse_errors.ParseError(name, *position))
    return 0


cdef int examine(ErrorRecorder recorder, bytes source, particular, allows_nuls=False) except -1:
    cdef Py_ssize_t index, done = 0
    if recorder.last_data.endswith(b"<"):
        record(recorder, "invalid-first-character-of-tag-name", recorder.position)
    recorder.last_data = recorder.open_name = b""
    for index, name in parse_errors.in_token(source, particular, allows_nuls=allows_nuls):
        if len(recorder.errors) >= MAX_ERRORS:
            break
        recorder.position = advance(recorder.position, source[done:index])
        done = index
        record(recorder, name, recorder.position)
    recorder.position = advance(recorder.position, source[done:])
    return 0


cdef int examine_tag(ErrorRecorder recorder, bytes source) except -1:
    return examine(recorder, source, parse_errors.in_tag(source))


cdef int examine_text(ErrorRecorder recorder, const Token* token) except -1:
    cdef bytes source = to_bytes(token.source)
    cdef bytes before = recorder.open_name
    if token.mode != DATA and token.mode != RCDATA:
        return examine(recorder, source, (), token.mode == CDATA_SECTION)
    examine(recorder, source, parse_errors.in_text(source, before, is_data=token.mode == DATA))
    recorder.open_name = parse_errors.open_name(before + source)
    if token.mode == DATA:
        recorder.last_data = source[-2:]
    return 0


cdef int examine_skipped(ErrorRecorder recorder, const Token* token, Skipped what) except -1:
    cdef bytes source = to_bytes(token.source)
    if what == UNFINISHED_START_TAG or what == UNFINISHED_END_TAG:
        return examine_tag(recorder, source)
    if what == EMPTY_END_TAG:
        return examine(recorder, source, [(2, "missing-end-tag-name")])
    if what == UNFINISHED_INSTRUCTION:
        return examine(recorder, source, [(len(source), "eof-in-processing-instruction")])
    if what == UNFINISHED_SECTION and token.mode == CDATA_SECTION:
        return examine(recorder, source, [(0, "eof-in-cdata")])
    if what == UNFINISHED_SECTION:
        return examine(recorder, source, [(0, "eof-in-script-html-comment-like-text")])
    return examine(recorder, source, ())
