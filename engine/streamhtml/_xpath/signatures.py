"""The types of XPath's operators and functions, and of the extensions that parsel enables."""

import sys
from typing import NamedTuple

from streamhtml._css.function_names import (
    CONTENT_FUNCTIONS,
    EARLIER_OF_TYPE,
    HAS_WORD,
    LATER_OF_TYPE,
    NAMESPACE,
    STATE,
    TAG_STATE,
    UNQUOTE,
)
from streamhtml._xpath.syntax import Type

NODES, BOOLEAN, NUMBER, STRING = Type.NODES, Type.BOOLEAN, Type.NUMBER, Type.STRING

#: The prefix under which each namespace's functions are listed, whatever a query calls it.
EXTENSIONS = {"http://exslt.org/regular-expressions": "re", "http://exslt.org/sets": "set"}
COMPARISONS = ("=", "!=", "<", "<=", ">", ">=")
#: The comparison that means the same with its operands exchanged.
MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}


class Function(NamedTuple):
    """A function outside XPath's core, which a user may have registered with lxml."""

    prefix: str
    namespace: str | None
    name: str


class Signature(NamedTuple):
    result: Type
    #: The last type also serves any further arguments. None accepts any type, unconverted.
    parameters: tuple[Type | None, ...]
    fewest: int
    most: int


def _takes(result: Type, *parameters: Type | None, optional: int = 0) -> Signature:
    return Signature(result, parameters, len(parameters) - optional, len(parameters))


#: Without an argument, these take the context node.
OF_CONTEXT = {
    "local-name": _takes(STRING, NODES, optional=1),
    "name": _takes(STRING, NODES, optional=1),
    "namespace-uri": _takes(STRING, NODES, optional=1),
    "normalize-space": _takes(STRING, STRING, optional=1),
    "number": _takes(NUMBER, None, optional=1),
    "string": _takes(STRING, None, optional=1),
    "string-length": _takes(NUMBER, STRING, optional=1),
}

SIGNATURES = {
    **OF_CONTEXT,
    **dict.fromkeys(["or", "and"], Signature(BOOLEAN, (BOOLEAN,), 1, sys.maxsize)),
    **dict.fromkeys(COMPARISONS, _takes(BOOLEAN, None, None)),
    **dict.fromkeys(["+", "-", "*", "div", "mod"], _takes(NUMBER, NUMBER, NUMBER)),
    **dict.fromkeys(["unary -", "floor", "ceiling", "round"], _takes(NUMBER, NUMBER)),
    **dict.fromkeys(["position", "last"], _takes(NUMBER)),
    **dict.fromkeys(["count", "sum"], _takes(NUMBER, NODES)),
    **dict.fromkeys(["true", "false"], _takes(BOOLEAN)),
    **dict.fromkeys(["starts-with", "contains"], _takes(BOOLEAN, STRING, STRING)),
    **dict.fromkeys(["substring-before", "substring-after"], _takes(STRING, STRING, STRING)),
    "|": Signature(NODES, (NODES,), 1, sys.maxsize),
    "boolean": _takes(BOOLEAN, None),
    "concat": Signature(STRING, (STRING,), 2, sys.maxsize),
    "id": _takes(NODES, None),
    "lang": _takes(BOOLEAN, STRING),
    "not": _takes(BOOLEAN, BOOLEAN),
    "substring": _takes(STRING, STRING, NUMBER, NUMBER, optional=1),
    "translate": _takes(STRING, STRING, STRING, STRING),
    "has-class": Signature(BOOLEAN, (None,), 0, sys.maxsize),
    "re:match": _takes(NODES, None, None, None, optional=1),
    "re:replace": _takes(STRING, None, None, None, None),
    "re:test": _takes(BOOLEAN, None, None, None, optional=1),
    **dict.fromkeys(
        ["set:difference", "set:intersection", "set:leading", "set:trailing"],
        _takes(NODES, NODES, NODES),
    ),
    **dict.fromkeys([HAS_WORD, STATE, TAG_STATE], _takes(BOOLEAN, STRING, STRING)),
    **dict.fromkeys([EARLIER_OF_TYPE, LATER_OF_TYPE], _takes(NUMBER)),
    **dict.fromkeys(CONTENT_FUNCTIONS, _takes(NODES, NODES)),
    NAMESPACE: _takes(STRING),
    UNQUOTE: _takes(STRING, STRING),
    **dict.fromkeys(["xml local-name", "xml namespace-uri"], _takes(STRING, NODES)),
    "set:distinct": _takes(NODES, NODES),
    "set:has-same-node": _takes(BOOLEAN, NODES, NODES),
}
