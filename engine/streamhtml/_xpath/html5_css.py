"""parsel's translation of CSS, with a browser's meaning where the two differ.

https://html.spec.whatwg.org/multipage/semantics-other.html#selectors
"""

from copy import copy
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from cssselect.parser import Attrib, Class, FunctionalPseudoElement, Hash, ascii_lower
from cssselect.xpath import XPathExpr
from parsel.csstranslator import HTMLTranslator

#: The attributes whose values match in any ASCII case.
_CASELESS = frozenset(
    """
    accept accept-charset align alink axis bgcolor charset checked clear codetype color compact
    declare defer dir direction disabled enctype face frame hreflang http-equiv lang language link
    media method multiple nohref noresize noshade nowrap readonly rel rev rules scope scrolling
    selected shape target text type valign valuetype vlink
    """.split()
)


def in_lower_case(expression: str) -> str:
    return f"translate({expression}, '{ascii_uppercase}', '{ascii_lowercase}')"


_CONTROL = "self::input or self::button or self::select or self::textarea or self::fieldset"
_CAN_BE_DISABLED = f"({_CONTROL} or self::optgroup or self::option)"
# A disabled fieldset disables all that it holds, except for its first legend.
_IS_DISABLED = f"""(
    @disabled or (self::option and ancestor::optgroup[@disabled]) or (
        ({_CONTROL}) and ancestor-or-self::*[parent::fieldset[@disabled]]
            [not(self::legend) or preceding-sibling::legend]
    )
)"""
_IS_CHECKED = f"""(self::option and @selected) or (
    self::input and @checked
    and ({in_lower_case("@type")} = 'checkbox' or {in_lower_case("@type")} = 'radio')
)"""


class _Translator(HTMLTranslator):
    def xpath_attrib(self, selector: Attrib) -> XPathExpr:
        selector = copy(selector)
        if selector.namespace == "*":
            selector.namespace = None
        name = ascii_lower(selector.attrib)
        has_flag = getattr(selector, "flag", None)  # cssselect has them from 1.6 on
        if not selector.value or selector.namespace or has_flag or name not in _CASELESS:
            return super().xpath_attrib(selector)
        xpath = self.xpath(selector.selector)
        if selector.operator != "!=":
            # Most elements lack the attribute, which is much quicker to find out.
            xpath.add_condition(f"@{name}")
        compare = getattr(
            self, f"xpath_attrib_{self.attribute_operator_mapping[selector.operator]}"
        )
        compare(xpath, in_lower_case(f"@{name}"), ascii_lower(selector.value.value or ""))
        return xpath

    def xpath_attr_functional_pseudo_element(
        self, xpath: XPathExpr, function: FunctionalPseudoElement
    ) -> Any:
        result = super().xpath_attr_functional_pseudo_element(xpath, function)
        result.attribute = ascii_lower(result.attribute or "")
        return result

    def xpath_checked_pseudo(self, xpath: Any) -> Any:
        return xpath.add_condition(_IS_CHECKED)

    def xpath_disabled_pseudo(self, xpath: Any) -> Any:
        return xpath.add_condition(f"{_CAN_BE_DISABLED} and {_IS_DISABLED}")

    def xpath_enabled_pseudo(self, xpath: Any) -> Any:
        return xpath.add_condition(f"{_CAN_BE_DISABLED} and not{_IS_DISABLED}")

    def xpath_link_pseudo(self, xpath: Any) -> Any:
        return xpath.add_condition("@href and (self::a or self::area)")


class _QuirksTranslator(_Translator):
    def xpath_class(self, class_selector: Class) -> XPathExpr:
        return self.xpath_attrib_includes(
            self.xpath(class_selector.selector).add_condition("@class"),
            in_lower_case("@class"),
            ascii_lower(class_selector.class_name),
        )

    def xpath_hash(self, id_selector: Hash) -> XPathExpr:
        xpath = self.xpath(id_selector.selector).add_condition("@id")
        return self.xpath_attrib_equals(xpath, in_lower_case("@id"), ascii_lower(id_selector.id))


_STANDARD = _Translator()
_QUIRKS = _QuirksTranslator()


def html5_css_to_xpath(query: str, *, quirks: bool) -> str:
    return (_QUIRKS if quirks else _STANDARD).css_to_xpath(query)
