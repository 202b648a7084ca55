"""XPath expressions as immutable trees: what the parser makes and the later passes rewrite.

The nodes are compiled because every pass creates and compares many of them. syntax.pyi has the
types of their fields.
"""

cimport cython

from enum import IntEnum, auto

from streamhtml.errors import XPathError


def in_query(error, query):
    """The error with the query added to its message, in parsel's wording."""
    return ValueError(f"XPath error: {error} in {query}")


class Type(IntEnum):
    NODES = auto()
    BOOLEAN = auto()
    NUMBER = auto()
    STRING = auto()


class Axis(IntEnum):
    CHILD = auto()
    DESCENDANT = auto()
    DESCENDANT_OR_SELF = auto()
    FOLLOWING_SIBLING = auto()
    FOLLOWING = auto()
    ATTRIBUTE = auto()
    NAMESPACE = auto()
    SELF = auto()
    PARENT = auto()
    ANCESTOR = auto()
    ANCESTOR_OR_SELF = auto()
    PRECEDING_SIBLING = auto()
    PRECEDING = auto()

    def __str__(self):
        return self.name.lower().replace("_", "-")

    @property
    def is_reverse(self):
        """Whether the axis leads to earlier nodes, and so numbers them against document order."""
        return self in _REVERSE_AXES


_REVERSE_AXES = frozenset(
    [Axis.PARENT, Axis.ANCESTOR, Axis.ANCESTOR_OR_SELF, Axis.PRECEDING_SIBLING, Axis.PRECEDING]
)


class Test(IntEnum):
    NAME = auto()
    ANY_NAME = auto()
    NODE = auto()
    TEXT = auto()
    COMMENT = auto()
    INSTRUCTION = auto()
    #: A name in a namespace, which nothing in an HTML tree has.
    NOTHING = auto()


class Match(IntEnum):
    """How an attribute's value is compared. A missing attribute never matches."""

    EXISTS = auto()
    EQUALS = auto()
    DIFFERS = auto()
    CONTAINS = auto()
    STARTS_WITH = auto()
    ENDS_WITH = auto()
    #: One of the words that XPath's whitespace separates: CSS's ``.name`` and ``[a~=name]``.
    WORD = auto()
    #: The same with a form feed as whitespace too: parsel's ``has-class()``.
    HTML_WORD = auto()


cdef class Node:
    """Like a frozen dataclass. Each subclass names its fields in `__match_args__`."""

    cdef tuple fields(self):
        return ()

    def __eq__(self, other):
        if type(self) is not type(other):
            return False
        return self is other or self.fields() == (<Node>other).fields()

    def __hash__(self):
        return hash(self.fields())

    def __repr__(self):
        return f"{type(self).__name__}({', '.join(map(repr, self.fields()))})"


@cython.final
cdef class Constant(Node):
    __match_args__ = ("value",)

    def __cinit__(self, value):
        self.value = value

    cdef tuple fields(self):
        return (self.value,)


@cython.final
cdef class Variable(Node):
    __match_args__ = ("name", "type")

    def __cinit__(self, str name not None, type=None):
        self.name, self.type = name, type

    cdef tuple fields(self):
        return self.name, self.type


@cython.final
cdef class Call(Node):
    """A function, or an operator: "or", "and" and "|" take any number of operands."""

    __match_args__ = ("name", "arguments")

    def __cinit__(self, str name not None, tuple arguments not None=()):
        self.name, self.arguments = name, arguments

    cdef tuple fields(self):
        return self.name, self.arguments


@cython.final
cdef class Step(Node):
    """`name` is the name in a name test, or the target that a processing instruction must have."""

    __match_args__ = ("axis", "test", "name", "predicates")

    def __cinit__(self, axis, test, str name not None="", tuple predicates not None=()):
        self.axis, self.test, self.name, self.predicates = axis, test, name, predicates

    cdef tuple fields(self):
        return self.axis, self.test, self.name, self.predicates

    @property
    def is_positional(self):
        for predicate in self.predicates:
            if is_positional(predicate):
                return True
        return False

    cpdef Step where(self, tuple predicates):
        return Step(self.axis, self.test, self.name, predicates)

    cpdef Step along(self, axis):
        return Step(axis, self.test, self.name, self.predicates)


@cython.final
cdef class Root(Node):
    """The document node, where an absolute path starts."""

    __match_args__ = ()


# Parentheses can nest paths and filters without bound, so freeing them must not recurse.
@cython.final
@cython.trashcan(True)
cdef class Path(Node):
    """A `start` of None stands for the context node."""

    __match_args__ = ("start", "steps")

    def __cinit__(self, start, tuple steps not None=()):
        self.start, self.steps = start, steps

    cdef tuple fields(self):
        return self.start, self.steps


@cython.final
@cython.trashcan(True)
cdef class Filter(Node):
    __match_args__ = ("nodes", "predicates")

    def __cinit__(self, nodes, tuple predicates not None):
        self.nodes, self.predicates = nodes, predicates

    cdef tuple fields(self):
        return self.nodes, self.predicates


@cython.final
cdef class Failure(Node):
    """A mistake that, as in lxml, is an error only if evaluation reaches it."""

    __match_args__ = ("message", "error")

    def __cinit__(self, str message not None, error=XPathError):
        self.message, self.error = message, error

    cdef tuple fields(self):
        return self.message, self.error


@cython.final
cdef class AttributeTest(Node):
    """A test on one attribute of the context node, which the optimizer has recognized."""

    __match_args__ = ("name", "match", "value")

    def __cinit__(self, str name not None, match, str value not None=""):
        self.name, self.match, self.value = name, match, value

    cdef tuple fields(self):
        return self.name, self.match, self.value


Expression = Constant | Variable | Call | Root | Path | Filter | Failure | AttributeTest

CONTEXT = Path(None)
OWN_TEXT = Call("string", (CONTEXT,))
POSITION = Call("position")
IS_FIRST = Call("=", (POSITION, Constant(1.0)))


cdef tuple operands(expression):
    """The direct parts that share the expression's context node. Predicates have their own."""
    if isinstance(expression, Call):
        return (<Call>expression).arguments
    if isinstance(expression, Filter):
        return ((<Filter>expression).nodes,)
    if isinstance(expression, Path) and (<Path>expression).start is not None:
        return ((<Path>expression).start,)
    return ()


cpdef list walk(expression):
    """The expression and everything in it."""
    cdef list parts = [], pending = [expression]
    cdef Step step
    while pending:
        expression = pending.pop()
        parts.append(expression)
        pending.extend(operands(expression))
        if isinstance(expression, Filter):
            pending.extend((<Filter>expression).predicates)
        elif isinstance(expression, Path):
            for step in (<Path>expression).steps:
                pending.extend(step.predicates)
    return parts


cpdef list in_context(expression):
    """The expression, and all its parts that have the same context node."""
    cdef list parts = [expression]
    for part in parts:
        parts.extend(operands(part))
    return parts


cpdef bint is_positional(predicate) except -1:
    """Whether a predicate looks at where a node is in its list, and not just at the node."""
    for part in in_context(predicate):
        if isinstance(part, Call) and (<Call>part).name in ("position", "last"):
            return True
    return False


cpdef bint can_fail(expression) except -1:
    """Whether it can raise an error. If so, it must be run for exactly the nodes written."""
    for part in walk(expression):
        if isinstance(part, Failure):
            return True
        if isinstance(part, Call) and (<Call>part).name.startswith("re:"):
            return True
    return False
