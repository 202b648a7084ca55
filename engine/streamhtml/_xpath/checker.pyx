"""Resolves names and makes every conversion explicit, so that evaluation needs no types.

Afterwards each predicate is a boolean, and each mistake is a Failure in the place where lxml
would meet it.
"""

cimport cython

from streamhtml._xpath.syntax cimport (
    MAX_DEPTH,
    AttributeTest,
    Call,
    Constant,
    Failure,
    Filter,
    Path,
    Step,
    Variable,
    can_fail,
)

from urllib.parse import unquote

from streamhtml._css.function_names import UNQUOTE
from streamhtml._xpath import xml_names
from streamhtml._xpath.signatures import (
    BOOLEAN,
    COMPARISONS,
    EXTENSIONS,
    MIRRORED,
    NODES,
    NUMBER,
    OF_CONTEXT,
    SIGNATURES,
    STRING,
    Function,
)
from streamhtml._xpath.syntax import CONTEXT, POSITION, Test
from streamhtml.errors import XPathError

TOO_DEEP = "Recursion limit exceeded"

cdef Failure UNDEFINED_PREFIX = Failure("Undefined namespace prefix")
cdef object INSTRUCTION = Test.INSTRUCTION
cdef dict CONSTANT_TYPES = {bool: BOOLEAN, float: NUMBER, str: STRING}
cdef dict CONVERSIONS = {BOOLEAN: "boolean", NUMBER: "number", STRING: "string"}


cpdef type_of(expression):
    """The type of a checked expression. A failure has none, and fits wherever one is needed."""
    if isinstance(expression, Call):
        return SIGNATURES[(<Call>expression).name].result
    if isinstance(expression, Constant):
        return CONSTANT_TYPES[type((<Constant>expression).value)]
    if isinstance(expression, Variable):
        return (<Variable>expression).type
    if isinstance(expression, Failure):
        return None
    return BOOLEAN if isinstance(expression, AttributeTest) else NODES


cdef convert(expression, wanted):
    actual = type_of(expression)
    if wanted is None or actual is None or actual is wanted:
        return expression
    if wanted is NODES:
        return Failure("Invalid type")
    return Call(CONVERSIONS[wanted], (expression,))


@cython.final
cdef class Checker:
    cdef readonly set functions
    cdef dict namespaces
    cdef object variables
    cdef int depth
    cdef bint in_predicate, is_xml

    def __cinit__(self, namespaces, variables, bint is_xml):
        self.is_xml = is_xml
        self.namespaces = {**namespaces, "xml": "http://www.w3.org/XML/1998/namespace"}
        self.variables = variables
        self.functions = set()

    cpdef check(self, expression):
        self.depth += 1
        if self.depth > MAX_DEPTH:
            raise XPathError(TOO_DEEP)
        if isinstance(expression, Path):
            expression = self.path(expression)
        elif isinstance(expression, Call):
            expression = self.call(expression)
        elif isinstance(expression, Filter):
            nodes = convert(self.check(expression.nodes), NODES)
            expression = Filter(nodes, self.predicates(expression.predicates))
        elif isinstance(expression, Variable):
            expression = self.variable(expression.name)
        self.depth -= 1
        return expression

    cdef variable(self, str name):
        prefix = name.rpartition(":")[0]
        if prefix and prefix not in self.namespaces:
            return UNDEFINED_PREFIX
        if prefix or name not in self.variables:
            return Failure("Undefined variable")
        return Variable(name, self.variables[name])

    cdef path(self, Path path):
        cdef Step step
        start = path.start and convert(self.check(path.start), NODES)
        steps = []
        for step in path.steps:
            predicates = self.predicates(step.predicates)
            if step.name and step.test is INSTRUCTION:
                has_target = Call("=", (Call("name", (CONTEXT,)), Constant(step.name)))
                steps.append(Step(step.axis, step.test, "", (has_target, *predicates)))
            elif self.is_xml:
                steps.append(xml_names.step_of(step.where(predicates)))
            elif ":" not in step.name:
                steps.append(step.where(predicates))
            elif step.name.partition(":")[0] in self.namespaces:
                steps.append(Step(step.axis, Test.NOTHING))
            else:
                return UNDEFINED_PREFIX
        return Path(start, tuple(steps))

    cdef tuple predicates(self, tuple predicates):
        if not predicates:
            return predicates
        outside, self.in_predicate = self.in_predicate, True
        checked = [self.check(predicate) for predicate in predicates]
        self.in_predicate = outside
        return tuple([as_predicate(each) for each in checked])

    cdef call(self, Call call):
        arguments = [self.check(argument) for argument in call.arguments]
        prefix, _, name = call.name.rpartition(":")
        if prefix or name == "has-class" or name not in SIGNATURES:
            self.functions.add(Function(prefix, self.namespaces.get(prefix), name))
        if prefix:
            if prefix not in self.namespaces:
                return UNDEFINED_PREFIX
            name = f"{EXTENSIONS.get(self.namespaces[prefix])}:{name}"
        if name not in SIGNATURES:
            return Failure(f"Unregistered function: {call.name}")
        _, parameters, fewest, most = SIGNATURES[name]
        if not fewest <= len(arguments) <= most:
            if name.startswith("re:") and not any([can_fail(each) for each in arguments]):
                return Failure(f"{call.name}() cannot take {len(arguments)} arguments", TypeError)
            return Failure("Invalid number of arguments")
        if not arguments and name in OF_CONTEXT:
            arguments = [CONTEXT]
        return self.apply(
            name,
            [
                convert(argument, parameters[min(index, len(parameters) - 1)])
                for index, argument in enumerate(arguments)
            ],
        )

    cdef apply(self, str name, list arguments):
        if name not in ("and", "or"):
            for argument in arguments:
                if isinstance(argument, Failure):
                    return argument
        if self.is_xml and name in xml_names.FUNCTIONS:
            return xml_names.call_of(name, arguments[0])
        if name in COMPARISONS:
            return compare(name, arguments[0], arguments[1])
        if name in ("boolean", "number", "string"):
            return convert(arguments[0], SIGNATURES[name].result)
        if name in ("true", "false"):
            return Constant(name == "true")
        if name == UNQUOTE:
            if not isinstance(text := arguments[0], Constant):
                return Failure("Invalid type")
            return Constant(unquote(str(text.value)))
        if name in ("position", "last") and not self.in_predicate:
            return Failure(f"Invalid context {'size' if name == 'last' else 'position'}")
        if name == "id" and type_of(arguments[0]) is not NODES:
            arguments = [convert(arguments[0], STRING)]
        if name == "has-class" and not arguments:
            return Failure("has-class must have at least 1 argument")
        if name == "has-class" and {type_of(argument) for argument in arguments} != {STRING}:
            return Failure("has-class arguments must be strings")
        return Call(name, tuple(arguments))


cdef as_predicate(expression):
    if type_of(expression) is NUMBER:
        return Call("=", (POSITION, expression))
    return convert(expression, BOOLEAN)


cdef compare(str operator, left, right):
    """Converts the operands until both have one type, or the left one is a node set."""
    if type_of(left) is not NODES and (type_of(right) is NODES or isinstance(left, Constant)):
        operator, left, right = MIRRORED[operator], right, left
    types = {type_of(left), type_of(right)}
    is_equality = operator in ("=", "!=")
    if types == {NODES, BOOLEAN}:
        left = convert(left, BOOLEAN)
    elif NODES in types:
        if types == {NODES, STRING} and not is_equality:
            right = convert(right, NUMBER)
        return Call(operator, (left, right))
    common = NUMBER
    if is_equality:
        common = [kind for kind in (BOOLEAN, NUMBER, STRING) if kind in types][0]
    return Call(operator, (convert(left, common), convert(right, common)))
