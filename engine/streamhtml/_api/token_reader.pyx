"""Hands the tokenizer's tokens to Python code. tokenizer.py guards it against misuse."""

cimport cython

from streamhtml._tokenizer.attributes cimport AttributeList
from streamhtml._tokenizer.error_recorder cimport ErrorRecorder
from streamhtml._tokenizer.machine cimport DATA, Machine, Skipped, TextMode, Token, decoding_of
from streamhtml._base.meter cimport Meter, one_pass_meter
from streamhtml._tokenizer.names cimport Names
from streamhtml._base.spans cimport Span, span_of, to_bytes
from streamhtml._tokenizer.text cimport ATTRIBUTE_VALUE, FROM_STR, append_name, decode, to_str
from streamhtml._tree.nesting cimport FORGET_NAMES, OpenElements
from streamhtml._tree.source_nesting cimport SourceNesting

from streamhtml._tokenizer import tokens
from streamhtml._tokenizer.doctype import read_doctype
from streamhtml._tokenizer.positions import START, advance

cdef tuple MODES = tuple(tokens.TextMode)


@cython.final
cdef class Decoder(SourceNesting):
    """Decodes each token for a method of the user's sink, if it has one."""

    cdef object sink
    # True for tokenize(), which picks text modes as a browser does. False for Tokenizer, whose sink
    # picks them.
    cdef bint follows_page
    cdef object position
    cdef list errors
    cdef AttributeList attributes

    def __cinit__(self, *args):
        self.position = START
        self.errors = []
        self.attributes = AttributeList()

    cdef str string(self, Span raw, int decoding):
        return decode(raw, decoding | self.stack.names.decoding, self.scratch)

    cdef str name(self, const Token* token):
        self.scratch.size = 0
        append_name(self.scratch, token.name, self.stack.names.decoding)
        return to_str(self.scratch.since(0))

    cdef dict attrs(self, const Token* token):
        cdef Py_ssize_t index
        cdef dict attrs = {}
        self.attributes.read(token.data, self.stack.names.decoding)
        for index in range(self.attributes.count):
            value = self.string(self.attributes.at(index).value, ATTRIBUTE_VALUE)
            attrs[to_str(self.attributes.name(index))] = value
        return attrs

    cdef object call(self, str name, tuple arguments):
        """Calls a method of the sink, if it has it.

        The sink's time is not charged to the budget.
        """
        method = getattr(self.sink, name, None)
        if method is None:
            return None
        self.stack.meter.leave()
        result = method(*arguments)
        self.stack.meter.enter()
        return result

    cdef int report_errors(self) except -1:
        for error in self.errors:
            self.call("parse_error", (error,))
        self.errors.clear()
        return 0

    cdef int move_past(self, const Token* token) except -1:
        if not self.follows_page:
            self.position = advance(self.position, to_bytes(token.source))
        return 0

    cdef object emit(self, const Token* token, str name, decoded):
        self.report_errors()
        result = self.call(name, (decoded,))
        self.move_past(token)
        return result

    cdef int start_tag(self, const Token* token) except -1 nogil:
        with gil:
            tag = tokens.StartTag(self.name(token), self.attrs(token), token.self_closing)
            mode = self.emit(token, "start_tag", tag)
            if self.follows_page:
                return SourceNesting.start_tag(self, token)
            return DATA if mode is None else MODES.index(tokens.TextMode(mode))

    cdef int end_tag(self, const Token* token) except -1 nogil:
        with gil:
            self.emit(token, "end_tag", tokens.EndTag(self.name(token), token.self_closing))
        return SourceNesting.end_tag(self, token)

    cdef int content(self, const Token* token) except -1 nogil:
        with gil:
            data = self.string(token.source, decoding_of(token.mode))
            self.emit(token, "text", tokens.Text(data))
        return 0

    cdef int comment(self, const Token* token) except -1 nogil:
        with gil:
            self.emit(token, "comment", tokens.Comment(self.string(token.data, 0)))
        return 0

    cdef int instruction(self, const Token* token) except -1 nogil:
        with gil:
            target, data = self.string(token.name, 0), self.string(token.data, 0)
            self.emit(token, "processing_instruction", tokens.ProcessingInstruction(target, data))
        return 0

    cdef int doctype(self, const Token* token) except -1 nogil:
        with gil:
            doctype = read_doctype(self.string(token.data, 0), cut_short=token.cut_short)
            self.emit(token, "doctype", doctype)
        return 0

    cdef int skipped(self, const Token* token, Skipped what) except -1 nogil:
        with gil:
            self.report_errors()
            return self.move_past(token)

    cdef int cdata_allowed(self) except -1 nogil:
        if self.follows_page:
            return SourceNesting.cdata_allowed(self)
        with gil:
            return bool(self.call("cdata_allowed", ()))

    cdef int end_of_input(self) except -1 nogil:
        with gil:
            self.report_errors()
            self.call("eof", ())
        return 0


@cython.final
cdef class TokenReader:
    cdef Decoder decoder
    cdef Machine machine

    def __cinit__(self, sink, limits, *, bint follows_page=False, bint scripting=False):
        cdef Meter meter = one_pass_meter(limits)
        self.decoder = Decoder(OpenElements(Names(), meter, FORGET_NAMES), scripting)
        self.decoder.sink = sink
        self.decoder.follows_page = follows_page
        if hasattr(sink, "parse_error"):
            self.machine = Machine(ErrorRecorder(self.decoder, self.decoder.errors), meter)
        else:
            self.machine = Machine(self.decoder, meter)

    @property
    def position(self):
        return self.decoder.position

    def begin_in(self, mode, bytes last_start_tag not None):
        self.machine.begin_in(<TextMode><int>MODES.index(mode), span_of(last_start_tag))

    def read(self, bytes data not None, *, bint from_str, bint final):
        self.decoder.stack.names.decoding = FROM_STR if from_str else 0
        self.machine.meter.enter()
        if final:
            self.machine.finish(span_of(data))
        else:
            self.machine.feed(span_of(data))
        self.machine.meter.leave()
