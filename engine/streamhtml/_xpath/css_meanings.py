"""Chooses who translates a selector: the installed parsel, or _css as a browser would."""

import re
from contextlib import suppress
from functools import lru_cache, partial

from cssselect import SelectorError
from parsel.csstranslator import css2xpath

from streamhtml._base.characters import NOT_XML
from streamhtml._css.translator import translate
from streamhtml._css.writing import Target
from streamhtml._xpath.parser import parse_xpath
from streamhtml._xpath.shapes.css import by_shape

#: Besides its own errors, cssselect fails an assertion on `:lang("")`. Before 1.5, it also raises
#: RuntimeError for `:is(a` and UnicodeEncodeError for a surrogate.
_REFUSALS = (SelectorError, AssertionError, RuntimeError, UnicodeEncodeError)
#: The selectors for which parsel may write XPath that lxml refuses: those with a control character
#: or an escape for one and, before cssselect 1.5, some with :has().
_MAY_BE_MISTRANSLATED = re.compile(rf"{NOT_XML.pattern}|\\|:has\(", re.IGNORECASE)

_for_html5 = by_shape(partial(translate, target=Target.HTML5))
_for_quirks_mode = by_shape(partial(translate, target=Target.HTML5_QUIRKS))


def html5_css_to_xpath(query: str, *, quirks: bool) -> str:
    try:
        return _for_quirks_mode(query) if quirks else _for_html5(query)
    except SelectorError as error:
        _quote(query, error)
        raise


def lxml_css_to_xpath(query: str) -> str:
    try:
        return _for_lxml(query)
    except SelectorError as error:
        _quote(query, error)
        raise


def start_tag_css_to_xpath(query: str) -> str:
    return _translate(query, Target.START_TAGS, "")


def xml_css_to_xpath(query: str, *, from_document: bool = False) -> str:
    return _translate(query, Target.XML, "/" if from_document else "")


def _translate(query: str, target: Target, start: str) -> str:
    try:
        return translate(query, target, start)
    except SelectorError as error:
        _quote(query, error)
        raise


def _quote(query: str, error: SelectorError) -> None:
    """Adds the selector to the message, which otherwise names only the part at fault."""
    error.args = (f"{error} in {query!r:.300}",)
    if isinstance(error, SyntaxError):
        error.msg = error.args[0]


def _translate_for_lxml(query: str) -> str:
    """parsel's translation if stock Scrapy can run the selector, and otherwise ours."""
    try:
        xpath = css2xpath(query)
    except _REFUSALS as refusal:
        try:
            return translate(query, Target.LXML)
        except SelectorError as reason:
            if not isinstance(refusal, SelectorError):
                raise reason from None
            # Spiders expect parsel's error, though it may blame a part that we understand.
            raise refusal from reason
    if _MAY_BE_MISTRANSLATED.search(query) and not _is_xpath(xpath):
        with suppress(SelectorError):
            return translate(query, Target.LXML)
    return xpath


_for_lxml = by_shape(_translate_for_lxml)


@lru_cache(maxsize=256)
def _is_xpath(text: str) -> bool:
    try:
        parse_xpath(text)
    except (ValueError, RecursionError):
        return False
    return True
