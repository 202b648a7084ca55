"""Hands the tokenizer's tokens to Python code."""

cimport cython

from streamhtml.tokenizer.attributes cimport AttributeList
from streamhtml.tokenizer.buffer cimport Buffer
from streamhtml.tokenizer.machine cimport DATA, Machine, Sink, TextMode, Token, decoding_of
from streamhtml.tokenizer.meter cimport Meter
from streamhtml.tokenizer.spans cimport Span, span_of
from streamhtml.tokenizer.text cimport ATTRIBUTE_VALUE, FROM_STR, append_name, decode, to_str

from streamhtml.tokenizer.doctype import read_doctype
from streamhtml.tokenizer.tokens import Comment, EndTag, ProcessingInstruction, StartTag, Text


@cython.final
cdef class TokenList(Sink):
    cdef list tokens
    cdef int decoding
    cdef Buffer scratch
    cdef AttributeList attributes

    def __cinit__(self, int decoding):
        self.wants_instructions = True
        self.tokens = []
        self.decoding = decoding
        self.scratch = Buffer()
        self.attributes = AttributeList()

    cdef str string(self, Span raw, int decoding):
        return decode(raw, decoding | self.decoding, self.scratch)

    cdef str name(self, const Token* token):
        self.scratch.size = 0
        append_name(self.scratch, token.name, self.decoding)
        return to_str(self.scratch.since(0))

    cdef dict attrs(self, const Token* token):
        cdef Py_ssize_t index
        cdef dict attrs = {}
        self.attributes.read(token.data, self.decoding)
        for index in range(self.attributes.count):
            value = self.string(self.attributes.at(index).value, ATTRIBUTE_VALUE)
            attrs[to_str(self.attributes.name(index))] = value
        return attrs

    cdef int start_tag(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(StartTag(self.name(token), self.attrs(token), token.self_closing))
        return DATA

    cdef int end_tag(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(EndTag(self.name(token), token.self_closing))
        return 0

    cdef int text(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(Text(self.string(token.source, decoding_of(token.mode))))
        return 0

    cdef int comment(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(Comment(self.string(token.data, 0)))
        return 0

    cdef int instruction(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(
                ProcessingInstruction(self.string(token.name, 0), self.string(token.data, 0))
            )
        return 0

    cdef int doctype(self, const Token* token) except -1 nogil:
        with gil:
            self.tokens.append(read_doctype(self.string(token.data, 0), cut_short=token.cut_short))
        return 0


def read_tokens(
    chunks, *, TextMode mode=DATA, bytes last_start_tag=b"", from_str=False, limits=None
):
    """The tokens of chunks of UTF-8. The text mode never changes by itself."""
    cdef TokenList sink = TokenList(FROM_STR if from_str else 0)
    cdef Machine machine = Machine(sink, Meter(limits))
    machine.begin_in(mode, span_of(last_start_tag))
    for chunk in chunks:
        machine.feed(span_of(chunk))
    machine.finish(span_of(b""))
    return sink.tokens
