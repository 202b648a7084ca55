"""The pseudo-classes that HTML defines, as XPath conditions on a page that nobody has touched.

https://html.spec.whatwg.org/multipage/semantics-other.html#pseudo-classes

What XPath can say in linear time is written in it, and so can stream. The rest is in states/.
"""

from collections.abc import Callable

from streamhtml._css.function_names import NAMESPACE
from streamhtml._css.syntax import PseudoClass
from streamhtml._css.writing import (
    FALSE,
    Target,
    all_of,
    any_of,
    attribute,
    in_lower_case,
    is_html,
    literal,
    may_be_foreign,
    negation,
    state,
    tag_state,
)

#: These need a user, a script, a shadow tree or a URL's fragment.
NEVER_MATCH = frozenset(
    """
    active active-view-transition autofill current focus focus-visible focus-within fullscreen
    future host hover interest-source interest-target modal past picture-in-picture popover-open
    target target-after target-before target-current user-invalid user-valid visited xr-overlay
    -webkit-autofill -webkit-drag -webkit-full-screen
    """.split()
)
#: A browser would find matches for these, by checking values against JavaScript's patterns.
UNSUPPORTED = frozenset(["valid", "invalid"])

#: The condition for each element name. The name "*" stands for all the others.
ByName = dict[str, str]

_TYPE = in_lower_case("@type")
_IS_CHECKABLE = f"({_TYPE} = 'checkbox' or {_TYPE} = 'radio')"
# A disabled fieldset disables all that it holds, except for its first legend.
_CONTROL_IS_DISABLED = (
    "(@disabled or ancestor-or-self::*[parent::fieldset[@disabled]]"
    "[not(self::legend) or preceding-sibling::legend])"
)
# An option belongs to no <select> or <optgroup> beyond the nearest of these.
_ENDS_LIST = "self::select or self::datalist or self::option"
_IN_DISABLED_SELECT = f"ancestor::*[{_ENDS_LIST}][1][self::select and {_CONTROL_IS_DISABLED}]"
_IN_DISABLED_GROUP = f"ancestor::*[self::optgroup or {_ENDS_LIST}][1][self::optgroup and @disabled]"
_DISABLED = {
    **dict.fromkeys(["input", "button", "select", "textarea", "fieldset"], _CONTROL_IS_DISABLED),
    "optgroup": f"(@disabled or {_IN_DISABLED_SELECT})",
    "option": f"(@disabled or {_IN_DISABLED_GROUP} or {_IN_DISABLED_SELECT})",
}
_IS_MUTABLE = f"not(@readonly) and not{_CONTROL_IS_DISABLED}"
_EDITING = in_lower_case("@contenteditable")
_EDITING_IS_SET = any_of(
    f"{_EDITING} = '{each}'" for each in ("", "true", "plaintext-only", "false")
)
# What is inside SVG or MathML does not inherit it.
_IS_EDITABLE = (
    f"ancestor-or-self::*[@contenteditable and {_EDITING_IS_SET} or self::svg or self::math][1]"
    f"[{_EDITING} != 'false' and not(self::svg or self::math)]"
)
_READ_WRITE = {
    "input": f"{tag_state('takes readonly')} and {_IS_MUTABLE}",
    "textarea": _IS_MUTABLE,
    "*": _IS_EDITABLE,
}
_REQUIRED = {
    "input": f"@required and {tag_state('takes required')}",
    "select": "@required",
    "textarea": "@required",
    "button": FALSE,
}
_IS_VALIDATED = f"{_IS_MUTABLE} and not(ancestor::datalist)"
_IS_EMPTY = "not(*) and not(string-length())"


def _opposite(conditions: ByName) -> ByName:
    return {name: negation(condition) for name, condition in conditions.items()}


_OF_HTML_ELEMENTS: dict[str, ByName] = {
    "checked": {"input": f"@checked and {state('checked')}", "option": state("selected")},
    "default": {
        "input": f"(@checked and {_IS_CHECKABLE} or {state('default button')})",
        "button": state("default button"),
        "option": "@selected",
    },
    "disabled": _DISABLED,
    "enabled": _opposite(_DISABLED),
    "in-range": {"input": f"{tag_state('range', 'in')} and {_IS_VALIDATED}"},
    "indeterminate": {"input": state("radio of unchecked group"), "progress": "not(@value)"},
    "open": {"details": "@open", "dialog": "@open"},
    "optional": _opposite(_REQUIRED),
    "out-of-range": {"input": f"{tag_state('range', 'out')} and {_IS_VALIDATED}"},
    "placeholder-shown": {
        "input": f"@placeholder and {tag_state('shows placeholder')}",
        "textarea": f"@placeholder and {_IS_EMPTY}",
    },
    "read-only": _opposite(_READ_WRITE),
    "read-write": _READ_WRITE,
    "required": _REQUIRED,
}
#: Later radio buttons and options can change what is checked, and a start tag cannot wait for them.
_CHECKED_AS_WRITTEN = {"input": f"@checked and {_IS_CHECKABLE}", "option": "@selected"}

#: The elements for which a pseudo-class is translated differently if the selector names them.
NAMED_ELEMENTS = frozenset().union(*_OF_HTML_ELEMENTS.values(), _CHECKED_AS_WRITTEN)

_RESERVED_NAMES = """
    annotation-xml color-profile font-face font-face-format font-face-name font-face-src
    font-face-uri missing-glyph
""".split()


def _defined(target: Target) -> str:
    """No script has run, so no custom element is defined."""
    is_reserved = any_of(f"self::{name}" for name in _RESERVED_NAMES)
    is_custom = f"(@is or contains(name(), '-') and not{is_reserved})"
    return negation(all_of([is_custom, is_html(target)]))


def _link(target: Target) -> str:
    has_xlink = all_of([attribute("xlink:href"), may_be_foreign(target)])
    is_area = all_of(["self::area and @href", is_html(target)])
    in_mathml = f"{NAMESPACE}() = 'math'" if target.has_namespaces else FALSE
    return any_of([all_of(["self::a", any_of(["@href", has_xlink]), negation(in_mathml)]), is_area])


_OF_ANY_ELEMENT: dict[str, Callable[[Target], str]] = {
    **dict.fromkeys(["any-link", "link", "-webkit-any-link"], _link),
    "defined": _defined,
    "empty": lambda _: _IS_EMPTY,
    "root": lambda _: "not(parent::*)",
    "scope": lambda _: state("scope"),
}

#: The pseudo-classes without parentheses that pseudo_class_condition() takes.
NAMES = frozenset(_OF_HTML_ELEMENTS) | frozenset(_OF_ANY_ELEMENT)
#: Those of them that mean something in XML.
IN_XML = frozenset(["empty", "root", "scope"])


def pseudo_class_condition(test: PseudoClass, element_name: str, target: Target) -> str:
    """`element_name` is the one that the same compound selector asks for, if any."""
    match test:
        case ("contains", (text,)):
            return f"contains(., {literal(text)})"
        case ("dir", (direction,)):
            return state("direction", direction) if direction in ("ltr", "rtl") else FALSE
        case ("lang", ranges) if target is Target.START_TAGS:
            has_language = any_of(tag_state("own language", each) for each in ranges)
            return f"ancestor-or-self::*[@lang][1][{has_language}]"
        case ("lang", ranges) if target is Target.XML:
            return any_of(f"lang({literal(each)})" for each in ranges)
        case ("lang", ranges):
            return any_of(state("language", each) for each in ranges)
        case ("checked", _) if target is Target.START_TAGS:
            return _by_name(_CHECKED_AS_WRITTEN, element_name)
        case (name, _) if name in _OF_HTML_ELEMENTS:
            return all_of([_by_name(_OF_HTML_ELEMENTS[name], element_name), is_html(target)])
    return _OF_ANY_ELEMENT[test.name](target)


def _by_name(conditions: ByName, element_name: str) -> str:
    """Leaves out the other elements' conditions if it can, since one of them may not stream."""
    otherwise = conditions.get("*", FALSE)
    if element_name:
        return conditions.get(element_name, otherwise)
    names_by_condition: dict[str, list[str]] = {}
    for name, condition in conditions.items():
        if name != "*":
            names_by_condition.setdefault(condition, []).append(f"self::{name}")
    branches = [all_of([any_of(names), each]) for each, names in names_by_condition.items()]
    is_other = negation(any_of(name for names in names_by_condition.values() for name in names))
    return any_of([*branches, all_of([is_other, otherwise])])
