"""Parses XPath 1.0. It accepts what libxml2 accepts, and gives libxml2's error messages.

https://www.w3.org/TR/1999/REC-xpath-19991116/
"""

import re

from streamhtml._xpath.numbers import parse_number
from streamhtml._xpath.syntax import (
    Axis,
    Call,
    Constant,
    Expression,
    Filter,
    Path,
    Root,
    Step,
    Test,
    Variable,
    XPathError,
)

_NAME_START = (
    "A-Za-z_\xc0-\xd6\xd8-\xf6\xf8-\u02ff\u0370-\u1fff\u2c00-\u2fef\u3001-\ud7ff\uf900-\ufffd"
)
_NAME = f"[{_NAME_START}][{_NAME_START}0-9.\\-\xb7\u0300-\u036f]*"
_SPACE = "[ \t\r\n]*"
_KINDS = {
    "node": Test.NODE,
    "text": Test.TEXT,
    "comment": Test.COMMENT,
    "processing-instruction": Test.INSTRUCTION,
}
_AXES = {str(axis): axis for axis in Axis}
_PRECEDENCE = {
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
_ANY_DESCENDANT = Step(Axis.DESCENDANT_OR_SELF, Test.NODE)

_SPACES = frozenset(" \t\r\n")
# An operator's name need not end at a word's end: "1 div2" is 0.5.
_OPERATOR = re.compile(r"or|and|div|mod|!=|[<>]=?|[=+\-*|]")
_NUMBER = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]*)?")
_LITERAL = re.compile("\"[^\"]*\"|'[^']*'")
_VARIABLE = re.compile(f"\\$({_NAME}(?::{_NAME})?)")
_CALL = re.compile(f"(?!(?:{'|'.join(_KINDS)}){_SPACE}\\()({_NAME}(?::{_NAME})?){_SPACE}\\(")
_AXIS = re.compile(f"({_NAME}){_SPACE}::")
_KIND_TEST = re.compile(f"({'|'.join(_KINDS)}){_SPACE}\\(")
_NAME_TEST = re.compile(f"\\*|({_NAME})(?:{_SPACE}(:(?:\\*|{_NAME})))?")
_BARE_SLASH = re.compile(f"/(?!/|{_SPACE}[{_NAME_START}.@*])")
_SPARE_SLASHES = re.compile(f"//(?={_SPACE}/)")
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def check_characters(text: str) -> str:
    if NOT_XML.search(text):
        raise ValueError(
            "All strings must be XML compatible: Unicode or ASCII, "
            f"no NULL bytes or control characters: {text[:100]!r}"
        )
    return text


def ascii_text(data: bytes) -> str:
    """lxml takes bytes for text only if they are ASCII. Any others fail as surrogates."""
    return check_characters(data.decode("ascii", "surrogateescape"))


def parse_xpath(query: str) -> Expression:
    return _Parser(check_characters(query)).whole()


def name_tests(query: str) -> list[tuple[int, int]]:
    """Where each test for an element's or an attribute's name without a prefix starts and ends."""
    parser = _Parser(check_characters(query))
    parser.whole()
    return parser.name_tests


class _Parser:
    """Reads characters rather than tokens. The position is never at whitespace."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.position = 0
        self.name_tests: list[tuple[int, int]] = []
        self.advance(0)

    def advance(self, position: int) -> None:
        while self.text[position : position + 1] in _SPACES:
            position += 1
        self.position = position

    def take(self, symbol: str) -> bool:
        found = self.text.startswith(symbol, self.position)
        if found:
            self.advance(self.position + len(symbol))
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.match(self.text, self.position)
        if found:
            self.advance(found.end())
        return found

    def expect(self, symbol: str, problem: str = "Invalid expression") -> None:
        if not self.take(symbol):
            raise XPathError(problem)

    def whole(self) -> Expression:
        expression = self.expression()
        if self.position < len(self.text):
            raise XPathError("Invalid expression")
        return expression

    def expression(self) -> Expression:
        """Operators and parentheses are kept on a stack, so that they nest without recursion."""
        operators: list[str] = []
        values: list[Expression] = []
        depth = 0
        while True:
            if self.take("("):
                operators.append("(")
                depth += 1
            elif operators[-1:] != ["|"] and self.take("-"):
                operators.append("unary -")
            else:
                values.append(self.operand())
                while depth and self.take(")"):
                    _reduce(operators, values, 1)
                    operators.pop()
                    depth -= 1
                    values.append(self.after_primary(_grouped(values.pop())))
                operator = self.match(_OPERATOR)
                if operator is None:
                    break
                _reduce(operators, values, _PRECEDENCE[operator[0]])
                operators.append(operator[0])
        if depth:
            raise XPathError("Invalid expression")
        _reduce(operators, values, 1)
        return values[0]

    def operand(self) -> Expression:
        if found := self.match(_LITERAL):
            return self.after_primary(Constant(found[0][1:-1]))
        if found := self.match(_NUMBER):
            return self.after_primary(Constant(parse_number(found[0])))
        if found := self.match(_VARIABLE):
            return self.after_primary(Variable(found[1]))
        if found := self.match(_CALL):
            # No function has an operator's name, and later passes must not take it for one.
            name = f"{found[1]}()" if found[1] in _PRECEDENCE else found[1]
            return self.after_primary(Call(name, self.arguments()))
        if self.text.startswith(("'", '"'), self.position):
            raise XPathError("Unfinished literal")
        if not self.text.startswith("/", self.position):
            return Path(None, (self.step(), *self.further_steps()))
        while self.match(_BARE_SLASH):
            pass
        return Path(Root(), self.steps_after_start())

    def arguments(self) -> tuple[Expression, ...]:
        """libxml2 lets the query end where an argument would start."""
        arguments: list[Expression] = []
        if not self.take(")"):
            while self.position < len(self.text):
                arguments.append(self.expression())
                if not self.take(","):
                    self.expect(")")
                    break
        return tuple(arguments)

    def after_primary(self, primary: Expression) -> Expression:
        if predicates := self.predicates():
            primary = Filter(primary, predicates)
        steps = self.steps_after_start()
        return Path(primary, steps) if steps else primary

    def steps_after_start(self) -> tuple[Step, ...]:
        """Here libxml2 lets one or two more slashes follow a "//"."""
        if self.match(_SPARE_SLASHES):
            return (_ANY_DESCENDANT, *self.further_steps())
        return tuple(self.further_steps())

    def predicates(self) -> tuple[Expression, ...]:
        predicates = []
        while self.take("["):
            predicates.append(self.expression())
            self.expect("]", "Invalid predicate")
        return tuple(predicates)

    def further_steps(self) -> list[Step]:
        steps = []
        while True:
            if self.take("//"):
                steps.append(_ANY_DESCENDANT)
            elif not self.take("/"):
                return steps
            steps.append(self.step())

    def step(self) -> Step:
        if self.take(".."):
            return Step(Axis.PARENT, Test.NODE)
        if self.take("."):
            return Step(Axis.SELF, Test.NODE)
        axis = Axis.CHILD
        if self.take("@"):
            axis = Axis.ATTRIBUTE
        elif found := self.match(_AXIS):
            if found[1] not in _AXES:
                raise XPathError("Invalid expression")
            axis = _AXES[found[1]]
        return Step(axis, *self.node_test(), self.predicates())

    def node_test(self) -> tuple[Test, str]:
        if found := self.match(_KIND_TEST):
            test = _KINDS[found[1]]
            target = self.match(_LITERAL) if test is Test.INSTRUCTION else None
            self.expect(")")
            return test, target[0][1:-1] if target else ""
        found = self.match(_NAME_TEST)
        if found is None:
            raise XPathError("Invalid expression")
        if found[1] and not found[2]:
            self.name_tests.append(found.span())
        return (Test.NAME, found[1] + (found[2] or "")) if found[1] else (Test.ANY_NAME, "")


def _reduce(operators: list[str], values: list[Expression], precedence: int) -> None:
    """Applies the pending operators that bind at least as tightly as `precedence`."""
    while operators and _PRECEDENCE[operators[-1]] >= precedence:
        operator = operators.pop()
        operands: tuple[Expression, ...] = (values.pop(),)
        if operator != "unary -":
            left = values.pop()
            if isinstance(left, Call) and left.name == operator and operator in ("or", "and", "|"):
                operands = left.arguments + operands
            else:
                operands = (left, *operands)
        values.append(Call(operator, operands))


def _grouped(expression: Expression) -> Expression:
    """libxml2 keeps id()'s nodes in the order asked for, until parentheses sort them."""
    if isinstance(expression, Call) and expression.name == "id":
        return Call("|", (expression,))
    return expression
