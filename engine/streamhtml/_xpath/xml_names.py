"""What XPath means in the xml tree, where a prefix is just the first part of a name.

The checker calls these with steps and arguments that it has checked.
"""

from string import ascii_lowercase, ascii_uppercase

from streamhtml._css.function_names import CONTENT_FUNCTIONS
from streamhtml._xpath.syntax import (
    CONTEXT,
    IS_FIRST,
    Axis,
    Call,
    Constant,
    Expression,
    Path,
    Step,
    Test,
)
from streamhtml.errors import XPathError

#: The functions that differ from those of HTML's trees. Each takes one argument.
FUNCTIONS = frozenset(["lang", "local-name", "namespace-uri", *CONTENT_FUNCTIONS])

_XML_LANG = Step(Axis.ATTRIBUTE, Test.NAME, "xml:lang")
_HAS_LANGUAGE = Call("boolean", (Path(None, (_XML_LANG,)),))
_LANGUAGE = Path(
    None, (Step(Axis.ANCESTOR_OR_SELF, Test.ANY_NAME, "", (_HAS_LANGUAGE, IS_FIRST)), _XML_LANG)
)


def step_of(step: Step) -> Step:
    if step.axis is Axis.NAMESPACE:
        raise XPathError("The xml tree has no namespace nodes: select @xmlns or @xmlns:prefix")
    if not step.name.endswith(":*"):
        return step
    has_prefix = Call("starts-with", (Call("name", (CONTEXT,)), Constant(step.name[:-1])))
    return Step(step.axis, Test.ANY_NAME, "", (has_prefix, *step.predicates))


def call_of(name: str, argument: Expression) -> Expression:
    if name in CONTENT_FUNCTIONS:
        raise XPathError(f"{name}() reads only HTML, and the document is XML")
    if name == "lang":
        return Call("starts-with", (_subtags(Call("string", (_LANGUAGE,))), _subtags(argument)))
    return Call(f"xml {name}", (argument,))


def _subtags(language: Expression) -> Expression:
    """In lower case, with a dash after each."""
    lower_case = Call("translate", (language, Constant(ascii_uppercase), Constant(ascii_lowercase)))
    return Call("concat", (lower_case, Constant("-")))
