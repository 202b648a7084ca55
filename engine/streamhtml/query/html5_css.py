"""parsel's translation of CSS, adapted to the html5 tree."""

from copy import copy
from string import ascii_lowercase, ascii_uppercase
from typing import Any

from cssselect.parser import Attrib, Class, Element, FunctionalPseudoElement, Hash, ascii_lower
from cssselect.xpath import XPathExpr
from parsel.csstranslator import HTMLTranslator

from streamhtml.dom.foreign_names import MATHML_ATTRIBUTES, SVG_ATTRIBUTES, SVG_ELEMENTS

_ELEMENTS = {name.lower(): name for name in SVG_ELEMENTS}
_ATTRIBUTES = {name.lower(): name for name in SVG_ATTRIBUTES + MATHML_ATTRIBUTES}


def _spelt(name: str, adjusted: dict[str, str]) -> str:
    name = ascii_lower(name)
    return adjusted.get(name, name)


def _in_lower_case(attribute: str) -> str:
    return f"translate({attribute}, '{ascii_uppercase}', '{ascii_lowercase}')"


class _Translator(HTMLTranslator):
    """Spells names as the tree does, so that the XPath also works on a tree handed to lxml."""

    def __init__(self) -> None:
        super().__init__()
        self.lower_case_attribute_names = False

    def xpath_element(self, selector: Element) -> Any:
        xpath = super().xpath_element(selector)
        xpath.element = _ELEMENTS.get(xpath.element, xpath.element)
        return xpath

    def xpath_attrib(self, selector: Attrib) -> XPathExpr:
        selector = copy(selector)
        selector.attrib = _spelt(selector.attrib, _ATTRIBUTES)
        return super().xpath_attrib(selector)

    def xpath_attr_functional_pseudo_element(
        self, xpath: XPathExpr, function: FunctionalPseudoElement
    ) -> Any:
        result = super().xpath_attr_functional_pseudo_element(xpath, function)
        result.attribute = _spelt(result.attribute or "", _ATTRIBUTES)
        return result


class _QuirksTranslator(_Translator):
    """https://html.spec.whatwg.org/multipage/semantics-other.html#case-sensitivity-of-selectors"""

    def xpath_class(self, class_selector: Class) -> XPathExpr:
        return self.xpath_attrib_includes(
            self.xpath(class_selector.selector),
            _in_lower_case("@class"),
            ascii_lower(class_selector.class_name),
        )

    def xpath_hash(self, id_selector: Hash) -> XPathExpr:
        return self.xpath_attrib_equals(
            self.xpath(id_selector.selector), _in_lower_case("@id"), ascii_lower(id_selector.id)
        )


_STANDARD = _Translator()
_QUIRKS = _QuirksTranslator()


def html5_css_to_xpath(query: str, *, quirks: bool) -> str:
    return (_QUIRKS if quirks else _STANDARD).css_to_xpath(query)
