"""Attribute selectors, classes and ids as XPath, in the forms that idioms.py recognizes."""

import re

from streamhtml._css.function_names import HAS_WORD
from streamhtml._css.syntax import Attribute
from streamhtml._css.writing import (
    FALSE,
    Target,
    all_of,
    any_of,
    ascii_lower,
    attribute,
    in_lower_case,
    is_html,
    literal,
    may_be_foreign,
    negation,
)

#: On HTML elements, the values of these attributes match in any ASCII case.
#: https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors
CASELESS = frozenset(
    """
    accept accept-charset align alink axis bgcolor charset checked clear codetype color compact
    declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link
    media method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling
    selected shape target text type valign valuetype vlink
    """.split()
)
#: The attributes that the HTML parser puts in a namespace on SVG and MathML, by their local names.
_PREFIXED = {
    name.partition(":")[2]: name
    for name in """
    xlink:actuate xlink:arcrole xlink:href xlink:role xlink:show xlink:title xlink:type
    xml:lang xml:space xmlns:xlink
    """.split()
}
_is_word = re.compile("[^ \t\n\r\f]+").fullmatch


def attribute_condition(test: Attribute, target: Target) -> str:
    if test.operator == "!=":
        # As in parsel, a missing attribute differs from every value but the empty one.
        differs = negation(attribute_condition(test._replace(operator="="), target))
        return differs if test.value else all_of([attribute(test.name, target), differs])
    condition = _condition(test, target)
    if test.in_any_namespace and test.name in _PREFIXED:
        prefixed = _condition(test._replace(name=_PREFIXED[test.name]), target)
        return any_of([condition, all_of([prefixed, may_be_foreign(target)])])
    return condition


def _condition(test: Attribute, target: Target) -> str:
    node = attribute(test.name, target)
    if not test.operator:
        return node
    exact = _comparison(node, test.operator, test.value)
    is_caseless = test.name in CASELESS and target is not Target.XML
    if not test.value or test.flag == "s" or not (test.flag or is_caseless):
        return exact
    # Most elements lack the attribute, which is much quicker to find out.
    caseless = [node, _comparison(in_lower_case(node), test.operator, ascii_lower(test.value))]
    return all_of(caseless if test.flag else [*caseless, any_of([exact, is_html(target)])])


def _comparison(subject: str, operator: str, value: str) -> str:
    wanted = literal(value)
    if operator == "=":
        return f"{subject} = {wanted}"
    if operator == "|=":
        return f"({subject} = {wanted} or starts-with({subject}, {literal(value + '-')}))"
    if not value or (operator == "~=" and not _is_word(value)):
        return FALSE
    if operator == "^=":
        return f"starts-with({subject}, {wanted})"
    if operator == "$=":
        return f"substring({subject}, string-length({subject}) - {len(value) - 1}) = {wanted}"
    contains = f"contains({subject}, {wanted})"
    if operator == "*=":
        return contains
    # After a handover, contains() spares most elements a call from lxml into Python.
    return f"{contains} and {HAS_WORD}(string({subject}), {wanted})"
