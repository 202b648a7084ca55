"""The two functions that ::inner-text and ::markdown are translated to.

Each takes nodes and gives a result for each, which has a place in document order. The evaluator can
only sort such results and give them out, so the functions may stand nowhere else.
"""

import re

from streamhtml._css.function_names import CONTENT_FUNCTIONS, INNER_TEXT, MARKDOWN
from streamhtml._xpath.syntax import Call, Constant, Expression, Filter, walk
from streamhtml.errors import XPathError

_CALLS = re.compile(rf"""("[^"]*"|'[^']*')|(?:{INNER_TEXT}|{MARKDOWN})\(""")


def may_read_content(xpath: str) -> bool:
    return INNER_TEXT in xpath or MARKDOWN in xpath


def without_content(xpath: str) -> str:
    """The query for the nodes whose content a translated selector reads."""
    return _CALLS.sub(lambda found: found[1] or "(", xpath)


def check_places(expression: Expression) -> None:
    """Allows them as the whole of a parsed query, in its unions, and under a position."""
    match expression:
        case Call("|", branches):
            for branch in branches:
                check_places(branch)
        case Filter(nodes, (Constant(),)):
            check_places(nodes)
        case Call(name, (nodes,)) if name in CONTENT_FUNCTIONS:
            _refuse_any(nodes)
        case _:
            _refuse_any(expression)


def _refuse_any(expression: Expression) -> None:
    for part in walk(expression):
        if isinstance(part, Call) and part.name in CONTENT_FUNCTIONS:
            raise XPathError(f"Unregistered function: {part.name}")


def split_content(expression: Expression) -> tuple[Expression, set[str | None]]:
    """The nodes that a query reads, and with which functions. None stands for no function."""
    match expression:
        case Call("|", branches):
            nodes, functions = zip(*map(split_content, branches), strict=True)
            return Call("|", nodes), set().union(*functions)
        case Call(name, (argument,)) if name in CONTENT_FUNCTIONS:
            return argument, {name}
    return expression, {None}
