"""Finds what a script assigns to a name, by splitting it into tokens. It parses no JavaScript.

Tokens are needed because the same letters may stand in a string, a comment or a regular expression.
The work is linear in the script.
"""

cimport cython

from streamhtml._structured.markup cimport Markup

cdef enum Kind:
    END, WORD, STRING, PUNCTUATOR
    OTHER_VALUE  # a regular expression
    TEMPLATE_OPENING  # up to a "${"

cdef enum:
    NO_MATCH = -1
    NO_EXPRESSION = -1

cdef frozenset GLOBAL_OBJECTS = frozenset(["window", "self", "globalThis"])
cdef frozenset BEFORE_VALUES = frozenset(
    "await case delete do else in instanceof new of return throw typeof void yield".split()
)


@cython.final
@cython.internal
cdef class Tokens:
    """Has one token at a time. A punctuator is one character, unless it is like == or =>."""

    cdef str text
    cdef Py_ssize_t start, end, previous_end
    cdef Kind kind
    cdef Py_UCS4 mark  # the punctuator, or 0
    cdef bint follows_newline
    cdef list templates  # for each open "${", the number of braces that are open inside it
    cdef Py_ssize_t no_pattern_before  # since a regular expression did not end on this line

    def __cinit__(self, str text not None):
        self.text = text
        self.templates = []

    cdef inline Py_UCS4 at(self, Py_ssize_t index) noexcept:
        with cython.boundscheck(False), cython.wraparound(False):
            return self.text[index] if index < len(self.text) else 0

    cdef inline str source(self):
        return self.text[self.start:self.end]

    cdef int advance(self) except -1:
        cdef Py_ssize_t start = self.skip_gap(self.end)
        cdef Py_UCS4 first = self.at(start)
        cdef bint may_be_pattern = first == "/" and not self.ends_value()
        self.previous_end, self.start, self.end, self.mark = self.end, start, start + 1, 0
        if start >= len(self.text):
            self.kind, self.end = END, start
        elif is_word_character(first):
            self.kind = WORD
            while is_word_character(self.at(self.end)):
                self.end += 1
        elif first in "'\"":
            self.read_string(first)
        elif first == "`" or (first == "}" and self.ends_substitution()):
            self.read_template()
        elif may_be_pattern and self.read_pattern():
            self.kind = OTHER_VALUE
        else:
            self.kind, self.mark = PUNCTUATOR, first
            if first == "{" and self.templates:
                self.templates[-1] += 1
            while first == "=" and self.at(self.end) in "=>":
                self.end, self.mark = self.end + 1, ">"
        return 0

    cdef bint ends_value(self) except -1:
        """Whether a slash after this token divides."""
        if self.kind == WORD:
            return self.source() not in BEFORE_VALUES
        if self.mark in "+-":  # as in a++ / 2
            return self.start > 0 and self.at(self.start - 1) == self.mark
        return self.kind in (STRING, OTHER_VALUE) or self.mark in ")]"

    cdef bint ends_substitution(self) except -1:
        if not self.templates:
            return False
        self.templates[-1] -= 1
        return self.templates[-1] < 0 and self.templates.pop() < 0

    cdef Py_ssize_t skip_gap(self, Py_ssize_t index) except -1:
        cdef Py_ssize_t comment_end
        cdef Py_UCS4 first
        self.follows_newline = False
        while index < len(self.text):
            first = self.at(index)
            if first.isspace() or first == 0xFEFF:
                self.follows_newline |= first == "\n"
                index += 1
            elif first == "/" and self.at(index + 1) == "*":
                comment_end = self.find("*/", index + 2)
                self.follows_newline |= self.text.find("\n", index, comment_end) >= 0
                index = comment_end + 2
            elif (
                (first == "/" and self.at(index + 1) == "/")
                or (first == "<" and self.text.startswith("<!--", index))
                or (first == "-" and self.follows_newline and self.text.startswith("-->", index))
            ):
                index = self.find("\n", index)
            else:
                return index
        return len(self.text)

    cdef Py_ssize_t find(self, str wanted, Py_ssize_t start) except -1:
        start = self.text.find(wanted, start)
        return start if start >= 0 else len(self.text)

    cdef void read_string(self, Py_UCS4 quote) noexcept:
        """One that is left open ends with its line."""
        while self.end < len(self.text) and self.at(self.end) not in (quote, "\n"):
            self.end += 2 if self.at(self.end) == "\\" else 1
        self.kind = STRING if self.at(self.end) == quote else OTHER_VALUE
        self.end = min(self.end + (self.kind == STRING), len(self.text))

    cdef int read_template(self) except -1:
        self.kind = OTHER_VALUE
        while self.end < len(self.text) and self.at(self.end) != "`":
            if self.at(self.end) == "$" and self.at(self.end + 1) == "{":
                self.templates.append(0)
                self.kind, self.end = TEMPLATE_OPENING, self.end + 2
                return 0
            self.end += 2 if self.at(self.end) == "\\" else 1
        if self.at(self.start) == self.at(self.end) == "`":
            self.kind = STRING
        self.end = min(self.end + 1, len(self.text))
        return 0

    cdef bint read_pattern(self) noexcept:
        cdef Py_ssize_t end = self.end
        cdef bint in_class = False
        if end < self.no_pattern_before:
            return False
        while end < len(self.text) and self.at(end) != "\n":
            if self.at(end) == "/" and not in_class:
                self.end = end + 1
                return True
            in_class = self.at(end) == "[" or (in_class and self.at(end) != "]")
            end += 2 if self.at(end) == "\\" else 1
        self.no_pattern_before = end
        return False


cdef inline bint is_word_character(Py_UCS4 character) noexcept:
    return character.isalnum() or character in "_$"


@cython.final
@cython.internal
cdef class Target:
    """Follows chains such as `window.a["b"]`, to tell whether the last one spells the name."""

    cdef str name  # with a dot after each part
    cdef Py_ssize_t matched  # characters of it, or NO_MATCH
    cdef Py_UCS4 awaited  # "." or "[" before a part, "]" after one, and otherwise 0

    def __cinit__(self, str name not None):
        first, _, rest = name.partition(".")
        self.name = (rest if rest and first in GLOBAL_OBJECTS else name) + "."
        self.matched = NO_MATCH

    cdef inline bint is_met(self) noexcept:
        return self.matched == len(self.name) and not self.awaited

    cdef int follow(self, Tokens tokens) except -1:
        cdef Py_UCS4 awaited = self.awaited
        self.awaited = 0
        if tokens.kind == WORD and awaited != ".":
            word = tokens.source()
            self.matched = 0
            return 0 if word in GLOBAL_OBJECTS else self.add_part(word)
        if tokens.mark in ".[":
            self.awaited = tokens.mark
            if awaited:
                self.matched = NO_MATCH
        elif self.matched == NO_MATCH:
            return 0
        elif tokens.kind == WORD:
            self.add_part(tokens.source())
        elif tokens.kind == STRING and awaited == "[":
            self.add_part(tokens.source()[1:-1])
            self.awaited = "]"
        elif not tokens.mark == awaited == "]":
            self.matched = NO_MATCH
        return 0

    cdef int add_part(self, str part) except -1:
        cdef Py_ssize_t end = self.matched + len(part)
        is_next = self.name.startswith(part, self.matched) and self.name.startswith(".", end)
        self.matched = end + 1 if is_next else NO_MATCH
        return 0


@cython.final
@cython.internal
cdef class Parameters:
    """Holds back what is assigned straight inside parentheses, until they have closed.

    Only what follows them shows whether it was a parameter's default, as in `(name = {}) => {`.
    """

    cdef bytearray brackets  # the open ones, as whether each is a parenthesis
    cdef list held  # (the number of open brackets, or 0 if the innermost is no parenthesis; value)
    cdef bint follows_parenthesis

    def __cinit__(self):
        self.brackets = bytearray()
        self.held = []

    cdef int follow(self, Tokens tokens) except -1:
        if self.follows_parenthesis and (tokens.mark == "{" or tokens.source() == "=>"):
            while self.held and self.held[-1][0] > len(self.brackets):
                self.held.pop()
        self.follows_parenthesis = tokens.mark == ")" and len(self.held) > 0
        if tokens.mark in "([{":
            self.brackets.append(tokens.mark == "(")
        elif tokens.mark in ")]}" and self.brackets:
            self.brackets.pop()
        return 0

    cdef inline Py_ssize_t level(self) except -1:
        return len(self.brackets) if self.brackets and self.brackets[-1] else 0

    cdef inline bint may_release(self) except -1:
        cdef Py_ssize_t level = self.held[0][0]
        return not level or (level > len(self.brackets) and not self.follows_parenthesis)


def assigned_to(Markup markup not None, str script not None, str name not None):
    """Yields (source, depth, values) for each expression that is assigned to the name.

    The source is "" where the tokens already show that it is no literal.
    """
    cdef Tokens tokens = Tokens(script)
    cdef Target target = Target(name)
    cdef Parameters parameters = Parameters()
    cdef Py_ssize_t start = NO_EXPRESSION, level = 0, depth = 0, deepest = 0, values = 0
    cdef bint is_after_value = False, is_chain = False, is_assigned
    while True:
        tokens.advance()
        markup.meter.spend(1)
        is_assigned = tokens.mark == "=" and target.is_met()
        if start != NO_EXPRESSION:
            if not depth and ends_expression(tokens, is_after_value):
                source = script[start:tokens.previous_end]
                parameters.held.append((level, (source, deepest, values)))
                start = NO_EXPRESSION
            elif tokens.mark == "=" and is_chain:  # as in a = b = 1
                is_assigned = True
            elif tokens.kind not in (WORD, STRING, PUNCTUATOR) or tokens.mark in "=;":
                parameters.held.append((level, ("", 0, 0)))
                start = NO_EXPRESSION
            else:
                depth += (tokens.mark in "([{") - (tokens.mark in ")]}")
                deepest = max(deepest, depth)
                values += tokens.mark in ",[{"
                is_chain &= tokens.kind != PUNCTUATOR or tokens.mark in ".[]"
                is_after_value = tokens.kind != PUNCTUATOR or tokens.mark in ")]}"
        parameters.follow(tokens)
        if parameters.held and (tokens.kind == END or parameters.may_release()):
            yield from [value for _, value in parameters.held]
            parameters.held.clear()
        if tokens.kind == END:
            return
        if is_assigned:
            start, level, depth, deepest, values = tokens.end, parameters.level(), 0, 0, 0
            is_after_value, is_chain = False, True
        target.follow(tokens)


cdef bint ends_expression(Tokens tokens, bint is_after_value) noexcept:
    """For a token outside its brackets. An object is true, so `|| b` after one adds nothing."""
    if tokens.kind == END or tokens.mark in ";,:)]}":
        return True
    if tokens.mark == "|" == tokens.at(tokens.end) and tokens.at(tokens.previous_end - 1) in "]}":
        return True
    return tokens.follows_newline and is_after_value and tokens.mark not in ".?+-*/%&|^<>="
