"""Pieces of XPath text, from which the translation of a selector is put together."""

import re
from collections.abc import Iterable
from enum import Enum, auto
from string import ascii_lowercase, ascii_uppercase
from urllib.parse import quote

from streamhtml._base.characters import NOT_XML
from streamhtml._css.function_names import NAMESPACE, STATE, TAG_STATE, UNQUOTE

TRUE, FALSE = "true()", "false()"

_LOWER_CASE = str.maketrans(ascii_uppercase, ascii_lowercase)
_PLAIN_NAME = re.compile(r"[a-z_][a-z0-9_.-]*")
_PLAIN_XML_NAME = re.compile(r"[a-z_][\w.-]*(?::[a-z_][\w.-]*)?", re.ASCII | re.IGNORECASE)


class Target(Enum):
    """What a translation will run on."""

    #: lxml's tree, as a DOM or a stream. All of its elements count as HTML elements.
    LXML = auto()
    HTML5 = auto()
    HTML5_QUIRKS = auto()
    #: A Scanner or a Rewriter, which knows no namespaces and cannot wait for later markup.
    START_TAGS = auto()
    XML = auto()

    @property
    def has_namespaces(self) -> bool:
        return self is Target.HTML5 or self is Target.HTML5_QUIRKS

    def is_plain_name(self, name: str) -> bool:
        """Whether XPath can take it as a name test. In HTML, a colon would end a prefix."""
        return bool((_PLAIN_XML_NAME if self is Target.XML else _PLAIN_NAME).fullmatch(name))


def ascii_lower(text: str) -> str:
    return text.lower() if text.isascii() else text.translate(_LOWER_CASE)


def in_lower_case(expression: str) -> str:
    return f"translate({expression}, '{ascii_uppercase}', '{ascii_lowercase}')"


def literal(text: str) -> str:
    """XPath has no escapes, so a string that it cannot quote is percent-encoded."""
    if NOT_XML.search(text) or ("'" in text and '"' in text):
        return f"{UNQUOTE}('{quote(text)}')"
    return f'"{text}"' if "'" in text else f"'{text}'"


def has_name(name: str, target: Target) -> str:
    """A name in XML may have "*" for its prefix, or for what follows that."""
    if target is Target.XML and name.startswith("*|"):
        return f"local-name() = {literal(name[2:])}"
    if target is Target.XML and name.endswith("|*"):
        return f"starts-with(name(), {literal(name[:-2] + ':')})"
    return f"name() = {literal(name)}"


def attribute(name: str, target: Target = Target.LXML) -> str:
    return f"@{name}" if target.is_plain_name(name) else f"@*[{has_name(name, target)}]"


def all_of(conditions: Iterable[str]) -> str:
    parts = [condition for condition in conditions if condition != TRUE]
    return FALSE if FALSE in parts else " and ".join(parts) or TRUE


def any_of(conditions: Iterable[str]) -> str:
    """The result is in parentheses if it has an `or`, so that any condition can go in all_of()."""
    parts = [condition for condition in conditions if condition != FALSE]
    if TRUE in parts:
        return TRUE
    return f"({' or '.join(parts)})" if len(parts) > 1 else "".join(parts) or FALSE


def negation(condition: str) -> str:
    return {TRUE: FALSE, FALSE: TRUE}.get(condition) or f"not({condition})"


def where(step: str, condition: str) -> str:
    return step if condition == TRUE else f"{step}[{condition}]"


def state(name: str, argument: str = "") -> str:
    """Asks states/page.py about the element."""
    return f"{STATE}('{name}', {literal(argument)})"


def tag_state(name: str, argument: str = "") -> str:
    """As state(), for one that the element's start tag decides. A stream can ask these."""
    return f"{TAG_STATE}('{name}', {literal(argument)})"


def is_html(target: Target) -> str:
    return f"{NAMESPACE}() = 'html'" if target.has_namespaces else TRUE


def may_be_foreign(target: Target) -> str:
    """True of SVG and MathML elements, and of any element where the target cannot tell."""
    return f"{NAMESPACE}() != 'html'" if target.has_namespaces else TRUE
