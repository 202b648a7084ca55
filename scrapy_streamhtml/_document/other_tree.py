"""Whether a selector that missed was written for the other tree, as a pasted `tbody` is."""

from functools import cached_property

from scrapy_streamhtml._document.source import Source
from scrapy_streamhtml._engine import Arena, build_tree, compile_css, compile_xpath
from streamhtml import LimitExceeded

#: It is only a hint.
_SECONDS = 0.05
_LONGEST_PAGE = 4 * 2**20


class OtherTree:
    def __init__(self, source: Source) -> None:
        self._source = source
        self._name = "html5" if source.options.tree == "lxml" else "lxml"

    def __call__(self, selector: str, is_css: bool) -> str | None:
        if len(self._source.utf8) > _LONGEST_PAGE:
            return None
        try:
            is_found = _is_anywhere(self._arena, selector, is_css)
            is_only_there = is_found and not _is_anywhere(self._source.arena, selector, is_css)
        except (LimitExceeded, ValueError):
            return None
        return self._name if is_only_there else None

    @cached_property
    def _arena(self) -> Arena:
        source, options = self._source, self._source.options
        return build_tree(
            source.utf8, self._name, options.limits, start=source.start, scripting=options.scripting
        )


def _is_anywhere(arena: Arena, selector: str, is_css: bool) -> bool:
    """An XPath may have been relative to any element."""
    plan = compile_css(selector, arena) if is_css else compile_xpath(f"(//*[{selector}])[1]")
    return bool(plan.evaluate(arena, arena.root_element, _SECONDS, None))
