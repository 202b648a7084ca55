"""Finds the line of a project that ran a query, or made lxml parse a page and could avoid that."""

from collections.abc import Iterator
from inspect import currentframe
from itertools import dropwhile
from traceback import walk_stack
from typing import NamedTuple

_PLUGIN = "scrapy_streamhtml."
_SELECTOR = "scrapy.selector."
#: A call passes through these on its way from the project to lxml.
_LIBRARIES = (
    _PLUGIN,
    _SELECTOR,
    "form2request.",
    "itemloaders.",
    "parsel.",
    "scrapy.http.",
    "scrapy.linkextractors.",
    "scrapy.loader.",
    "streamhtml.",
    "web_poet.",
)

_PATCH = "Set STREAMHTML_PATCH = True, or import {0} from scrapy_streamhtml"
_FORMS = "Reading a form takes lxml's objects. Where it matters, build the FormRequest from css()."
#: By the package that the call went through. The first that applies is given.
_REMEDIES = {
    "scrapy.loader.": f"Scrapy's own ItemLoader. {_PATCH.format('ItemLoader')}.",
    "scrapy.linkextractors.": (
        f"Scrapy's own LinkExtractor. {_PATCH.format('LinkExtractor')} and give one to each Rule."
    ),
    _SELECTOR: f"Scrapy's own Selector. {_PATCH.format('Selector')}.",
    "scrapy.http.request.": _FORMS,
    "form2request.": _FORMS,
}
_ROOT = (
    "Code that needs lxml, such as .root or a custom XPath function. "
    "Use css(), xpath(), get() and attrib where they will do."
)
MAY_BE_XML = (
    "The page starts like XML or JSON and is no HtmlResponse, so parsel chose how to read it. "
    'To read it as HTML on the engine, use scrapy_streamhtml.Selector(response, type="html").'
)
_NOT_PATCHED = (
    "A subclass or a call that STREAMHTML_PATCH leaves on lxml, or code that reads .root. "
    "See the warnings in this log."
)


class CallSite(NamedTuple):
    place: str
    remedy: str

    def remedy_under_patch(self) -> str:
        """For a crawl that has STREAMHTML_PATCH already."""
        return _NOT_PATCHED if "Set STREAMHTML_PATCH" in self.remedy else self.remedy


class _Call(NamedTuple):
    #: With a dot at its end, so that a package's name is a prefix of it.
    module: str
    file: str
    line: int


def find_call_site(remedy: str | None = None) -> CallSite:
    """The innermost call that is in none of the libraries."""
    passed, place = [], "an unknown place"
    for call in _callers():
        if not call.module.startswith(_LIBRARIES):
            place = f"{call.file}:{call.line}"
            break
        passed.append(call.module)
    remedies = (text for name, text in _REMEDIES.items() if any(m.startswith(name) for m in passed))
    return CallSite(place, remedy or next(remedies, _ROOT))


def find_place() -> str:
    """Quick, since a line that builds its selectors may miss with a new one in every call."""
    frame = currentframe()
    while frame and (module := f"{frame.f_globals.get('__name__')}.").startswith(_LIBRARIES):
        frame = frame.f_back
    if frame is None or module.startswith(("scrapy.", "asyncio.", "twisted.")):
        return "a call by Scrapy, as for a Rule,"
    return f"{frame.f_code.co_filename}:{frame.f_lineno}"


def is_called_by_stock_selector() -> bool:
    """Whether Scrapy's own Selector is asking, for someone other than the plugin.

    Without STREAMHTML_PATCH, its reading of `response.text` is the only sign of that parse.
    """
    callers = _callers()
    if not next(callers, _Call("", "", 0)).module.startswith(_SELECTOR):
        return False
    return not next(callers, _Call("", "", 0)).module.startswith(_PLUGIN)


def _callers() -> Iterator[_Call]:
    """The stack from the innermost call outside the plugin outwards."""
    calls = (
        _Call(f"{frame.f_globals.get('__name__')}.", frame.f_code.co_filename, line)
        for frame, line in walk_stack(currentframe().f_back)  # type: ignore[union-attr]
    )
    return dropwhile(lambda call: call.module.startswith(_PLUGIN), calls)
