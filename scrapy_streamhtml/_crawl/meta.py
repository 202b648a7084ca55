"""What a request asks of the plugin in its meta."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import repeat
from typing import Any, TypeGuard

from scrapy import Request
from scrapy.settings import BaseSettings

from scrapy_streamhtml._crawl.conditions import STOP_AFTER, Condition, condition_for
from scrapy_streamhtml._crawl.settings import Options, read_boolean, read_rewriter, read_tree
from streamhtml import Rewriter

_KEYS = ("streamhtml", "streamhtml_tree", "streamhtml_rewriter", "streamhtml_stream", STOP_AFTER)
_ABSENT = object()


@dataclass(frozen=True, kw_only=True)
class Meta:
    """The `streamhtml_*` keys of a request, with the crawl's settings for those that it lacks."""

    tree: str
    is_left_alone: bool = False
    rewriter: Rewriter | None = None
    has_own_rewriter: bool = False
    wants_stream: bool = False
    condition: Condition | None = None
    #: scrapy-splash's middlewares need the whole of Splash's answer, in which the page is wrapped.
    is_for_splash: bool = False


def meta_of(request: Request, options: Options) -> Meta:
    """Raises a ValueError that names the key, if one is wrong.

    The result is cached by the keys' values, since a middleware may change those at any time.
    """
    meta = request.meta
    values = ["splash" in meta, *map(meta.get, _KEYS, repeat(_ABSENT))]
    try:
        return _parse(options, *values)
    except TypeError:  # A value has no hash, and so is invalid.
        return _parse.__wrapped__(options, *values)


def has_meta(request: object) -> TypeGuard[Request]:
    """Outside a crawl, a response may have no request, or a test's mock of one."""
    return isinstance(getattr(request, "meta", None), dict)


def is_left_alone(request: object) -> bool:
    """For code that may run outside a crawl."""
    value = request.meta.get("streamhtml") if has_meta(request) else None
    return value is not None and _is_off(BaseSettings({"streamhtml": value}))


def _is_off(meta: BaseSettings) -> bool:
    return not read_boolean(meta, "streamhtml", True)


@lru_cache(maxsize=256, typed=True)
def _parse(options: Options, is_for_splash: bool, *values: Any) -> Meta:
    given = {key: value for key, value in zip(_KEYS, values, strict=True) if value is not _ABSENT}
    meta = BaseSettings(given)
    if _is_off(meta):
        return Meta(tree=options.tree, is_left_alone=True)
    tree = read_tree(meta, "streamhtml_tree", options.tree)
    is_own = "streamhtml_rewriter" in meta
    condition = condition_for(meta[STOP_AFTER], tree)
    if condition and is_for_splash:
        condition = replace(condition, wants_only_html=False)
    return Meta(
        tree=tree,
        rewriter=read_rewriter(meta, "streamhtml_rewriter") if is_own else options.rewriter,
        has_own_rewriter=is_own,
        wants_stream=read_boolean(meta, "streamhtml_stream", False),
        condition=condition,
        is_for_splash=is_for_splash,
    )
