"""Parses XPath 1.0. It accepts what libxml2 accepts, and gives libxml2's error messages.

https://www.w3.org/TR/1999/REC-xpath-19991116/
"""

cimport cython

from streamhtml._xpath.syntax cimport (
    MAX_DEPTH,
    Call,
    Constant,
    Filter,
    Path,
    Root,
    Step,
    Variable,
    is_call,
)

from streamhtml._base.characters import NOT_XML
from streamhtml._xpath.numbers import parse_number
from streamhtml._xpath.syntax import Axis, Test
from streamhtml.errors import XPathError

cdef dict KINDS = {
    "node": Test.NODE,
    "text": Test.TEXT,
    "comment": Test.COMMENT,
    "processing-instruction": Test.INSTRUCTION,
}
cdef dict AXES = {str(axis): axis for axis in Axis}
cdef dict PRECEDENCE = {
    "(": 0,
    "or": 1,
    "and": 2,
    **dict.fromkeys(["=", "!="], 3),
    **dict.fromkeys(["<", "<=", ">", ">="], 4),
    **dict.fromkeys(["+", "-"], 5),
    **dict.fromkeys(["*", "div", "mod"], 6),
    "unary -": 7,
    "|": 8,
}
# In the order in which they are tried. A name need not end at a word's end: "1 div2" is 0.5.
cdef tuple OPERATORS = tuple("= and or | != <= < >= > + - * div mod".split())
cdef Step ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)
cdef Step PARENT = Step(Axis.PARENT, Test.NODE)
cdef Step SELF = Step(Axis.SELF, Test.NODE)


def check_characters(text):
    if NOT_XML.search(text):
        raise ValueError(
            "All strings must be XML compatible: Unicode or ASCII, "
            f"no NULL bytes or control characters: {text[:100]!r}"
        )
    return text


def ascii_text(data):
    """lxml takes bytes for text only if they are ASCII. Any others fail as surrogates."""
    return check_characters(data.decode("ascii", "surrogateescape"))


def parse_xpath(query):
    return Parser(query).whole()


def name_tests(query):
    """Where each test for an element's or an attribute's name without a prefix starts and ends."""
    cdef Parser parser = Parser(query)
    parser.whole()
    return parser.name_tests


cdef inline bint is_digit(Py_UCS4 character) noexcept:
    return "0" <= character <= "9"


cdef bint starts_name(Py_UCS4 character) noexcept:
    if character < 0xC0:
        return "a" <= character <= "z" or "A" <= character <= "Z" or character == "_"
    return (
        (character <= 0x2FF and character not in "×÷")
        or 0x370 <= character <= 0x1FFF
        or 0x2C00 <= character <= 0x2FEF
        or 0x3001 <= character <= 0xD7FF
        or 0xF900 <= character <= 0xFFFD
    )


cdef inline bint continues_name(Py_UCS4 character) noexcept:
    if starts_name(character) or is_digit(character):
        return True
    return character in ".-·" or 0x300 <= character <= 0x36F


@cython.internal
cdef class Cursor:
    """Reads characters rather than tokens. The position is never at whitespace.

    Each after_ method returns where a token that starts at `index` ends, or `index` if none does.
    """

    cdef str text
    cdef Py_ssize_t position

    def __cinit__(self, text):
        self.text = str.__str__(check_characters(text))
        self.advance(0)

    @cython.final
    @cython.boundscheck(False)
    @cython.wraparound(False)
    cdef inline Py_UCS4 at(self, Py_ssize_t index) noexcept:
        """NUL past the end of the text, which has none of its own."""
        if index < len(self.text):
            return self.text[index]
        return 0

    @cython.final
    cdef inline Py_UCS4 peek(self) noexcept:
        return self.at(self.position)

    @cython.final
    cdef inline void advance(self, Py_ssize_t index) noexcept:
        self.position = self.after_spaces(index)

    @cython.final
    cdef bint is_at(self, Py_ssize_t index, str symbol) noexcept:
        for character in symbol:
            if self.at(index) != character:
                return False
            index += 1
        return True

    @cython.final
    cdef bint take(self, str symbol) noexcept:
        if not self.is_at(self.position, symbol):
            return False
        self.advance(self.position + len(symbol))
        return True

    @cython.final
    cdef str take_until(self, Py_ssize_t end):
        cdef str taken = self.text[self.position : end]
        self.advance(end)
        return taken

    @cython.final
    cdef Py_ssize_t after_spaces(self, Py_ssize_t index) noexcept:
        while self.at(index) in " \t\r\n":
            index += 1
        return index

    @cython.final
    cdef Py_ssize_t after_digits(self, Py_ssize_t index) noexcept:
        while is_digit(self.at(index)):
            index += 1
        return index

    @cython.final
    cdef Py_ssize_t after_number(self, Py_ssize_t index) noexcept:
        if not is_digit(self.at(index + (self.at(index) == "."))):
            return index
        index = self.after_digits(index)
        if self.at(index) == ".":
            index = self.after_digits(index + 1)
        if self.at(index) in "eE":
            index = self.after_digits(index + 1 + (self.at(index + 1) in "+-"))
        return index

    @cython.final
    cdef Py_ssize_t after_name(self, Py_ssize_t index) noexcept:
        if starts_name(self.at(index)):
            while continues_name(self.at(index)):
                index += 1
        return index

    @cython.final
    cdef Py_ssize_t after_qualified_name(self, Py_ssize_t index) noexcept:
        cdef Py_ssize_t end = self.after_name(index)
        if end > index and self.at(end) == ":" and starts_name(self.at(end + 1)):
            return self.after_name(end + 1)
        return end

    @cython.final
    cdef str literal(self):
        """Takes a finished literal, if there is one, and returns its text."""
        cdef Py_UCS4 quote = self.peek()
        cdef Py_ssize_t start = self.position + 1, end = start
        if quote not in "'\"":
            return None
        while self.at(end) != quote:
            if not self.at(end):
                return None
            end += 1
        self.advance(end + 1)
        return self.text[start:end]

    @cython.final
    cdef str name_before(self, str symbol, Py_ssize_t end):
        """The name that ends at `end`, if there is one and `symbol` follows it."""
        if end > self.position and self.is_at(self.after_spaces(end), symbol):
            return self.text[self.position : end]
        return None


@cython.final
@cython.internal
cdef class Parser(Cursor):
    cdef list name_tests
    cdef int depth

    cdef whole(self):
        self.name_tests = []
        expression = self.expression()
        if self.peek():
            raise XPathError("Invalid expression")
        return expression

    cdef int expect(self, str symbol, str problem="Invalid expression") except -1:
        if not self.take(symbol):
            raise XPathError(problem)
        return 0

    cdef expression(self):
        """Operators and parentheses are kept on a stack, so that they nest without recursion."""
        cdef list operators = [], values = []
        cdef Py_ssize_t parentheses = 0
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise RecursionError
        while True:
            if self.take("("):
                operators.append("(")
                parentheses += 1
            elif not (operators and operators[-1] == "|") and self.take("-"):
                operators.append("unary -")
            else:
                values.append(self.operand())
                while parentheses and self.take(")"):
                    reduce(operators, values, 1)
                    operators.pop()
                    parentheses -= 1
                    values.append(self.after_primary(grouped(values.pop())))
                operator = self.operator()
                if operator is None:
                    break
                reduce(operators, values, PRECEDENCE[operator])
                operators.append(operator)
        if parentheses:
            raise XPathError("Invalid expression")
        reduce(operators, values, 1)
        self.depth -= 1
        return values[0]

    cdef str operator(self):
        for operator in OPERATORS:
            if self.take(operator):
                return operator
        return None

    cdef operand(self):
        cdef Py_ssize_t end = self.after_number(self.position)
        if end > self.position:
            return self.after_primary(Constant(parse_number(self.take_until(end))))
        if self.peek() in "'\"":
            literal = self.literal()
            if literal is None:
                raise XPathError("Unfinished literal")
            return self.after_primary(Constant(literal))
        if self.peek() == "$" and starts_name(self.at(self.position + 1)):
            end = self.after_qualified_name(self.position + 1)
            return self.after_primary(Variable(self.take_until(end)[1:]))
        if self.peek() == "/":
            while self.is_at_bare_slash():
                self.take("/")
            return Path(Root(), self.steps_after_start())
        name = self.name_before("(", self.after_qualified_name(self.position))
        if name is None or name in KINDS:
            return Path(None, self.further_steps([self.step()]))
        self.take(name)
        self.take("(")
        # No function has an operator's name, and later passes must not take it for one.
        if name in PRECEDENCE:
            name += "()"
        return self.after_primary(Call(name, self.arguments()))

    cdef bint is_at_bare_slash(self) noexcept:
        if self.peek() != "/" or self.at(self.position + 1) == "/":
            return False
        cdef Py_UCS4 following = self.at(self.after_spaces(self.position + 1))
        return not (starts_name(following) or following in ".@*")

    cdef tuple arguments(self):
        """libxml2 lets the query end where an argument would start."""
        cdef list arguments = []
        if not self.take(")"):
            while self.peek():
                arguments.append(self.expression())
                if not self.take(","):
                    self.expect(")")
                    break
        return tuple(arguments)

    cdef after_primary(self, primary):
        predicates = self.predicates()
        if predicates:
            primary = Filter(primary, predicates)
        steps = self.steps_after_start()
        return Path(primary, steps) if steps else primary

    cdef tuple steps_after_start(self):
        """Here libxml2 lets one or two more slashes follow a "//"."""
        if self.is_at(self.position, "//") and self.at(self.after_spaces(self.position + 2)) == "/":
            self.take("//")
            return self.further_steps([ANY_DESCENDANT])
        return self.further_steps([])

    cdef tuple predicates(self):
        cdef list predicates = []
        while self.take("["):
            predicates.append(self.expression())
            self.expect("]", "Invalid predicate")
        return tuple(predicates)

    cdef tuple further_steps(self, list steps):
        while True:
            if self.take("//"):
                steps.append(ANY_DESCENDANT)
            elif not self.take("/"):
                return tuple(steps)
            steps.append(self.step())

    cdef Step step(self):
        if self.take(".."):
            return PARENT
        if self.take("."):
            return SELF
        axis = self.axis()
        test, name = self.node_test()
        return Step(axis, test, name, self.predicates())

    cdef axis(self):
        if self.take("@"):
            return AXES["attribute"]
        name = self.name_before("::", self.after_name(self.position))
        if name is None:
            return AXES["child"]
        if name not in AXES:
            raise XPathError("Invalid expression")
        self.take(name)
        self.take("::")
        return AXES[name]

    cdef tuple node_test(self):
        if self.take("*"):
            return Test.ANY_NAME, ""
        cdef Py_ssize_t start = self.position, end = self.after_name(start)
        if end == start:
            raise XPathError("Invalid expression")
        name = self.take_until(end)
        if name in KINDS and self.take("("):
            target = self.literal() if name == "processing-instruction" else None
            self.expect(")")
            return KINDS[name], target or ""
        if self.take(":*"):
            return Test.NAME, name + ":*"
        if self.peek() == ":" and starts_name(self.at(self.position + 1)):
            return Test.NAME, name + self.take_until(self.after_name(self.position + 1))
        self.name_tests.append((start, end))
        return Test.NAME, name


cdef int reduce(list operators, list values, int precedence) except -1:
    """Applies the pending operators that bind at least as tightly as `precedence`."""
    cdef str operator
    while operators and <int>PRECEDENCE[operators[-1]] >= precedence:
        operator = operators.pop()
        operands = (values.pop(),)
        if operator != "unary -":
            left = values.pop()
            if operator in ("or", "and", "|") and is_call(left, operator):
                operands = (<Call>left).arguments + operands
            else:
                operands = (left,) + operands
        values.append(Call(operator, operands))
    return 0


cdef grouped(expression):
    """libxml2 keeps id()'s nodes in the order asked for, until parentheses sort them."""
    return Call("|", (expression,)) if is_call(expression, "id") else expression
