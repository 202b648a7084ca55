"""The STREAMHTML_* settings, read and checked once."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from scrapy import Request
from scrapy.crawler import Crawler
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_streamhtml._engine import check_html_tree
from streamhtml import Limits, Rewriter

_SIZE_LIMITS = ("max_input", "max_token", "max_depth", "max_nodes", "max_result")
#: How None is given on the command line.
_NONE = "None"


@dataclass(frozen=True, kw_only=True)
class Options:
    enabled: bool
    patch: bool
    streaming: bool
    tree: str
    scripting: bool
    limits: Limits
    drain_bytes: int
    verify: float
    rewriter: Rewriter | None

    @classmethod
    def from_settings(cls, settings: BaseSettings) -> "Options":
        """Raises a ValueError that names the setting, if one is wrong."""
        return cls(
            enabled=read_boolean(settings, "STREAMHTML_ENABLED", True),
            patch=read_boolean(settings, "STREAMHTML_PATCH", False),
            streaming=read_boolean(settings, "STREAMHTML_STREAMING", False),
            tree=read_tree(settings, "STREAMHTML_TREE", "lxml"),
            scripting=read_boolean(settings, "STREAMHTML_SCRIPTING", False),
            limits=_read_limits(settings),
            drain_bytes=int(_read_number(settings, "STREAMHTML_DRAIN_BYTES", 65_536, 2**62)),
            verify=_read_number(settings, "STREAMHTML_VERIFY", 0, 1),
            rewriter=read_rewriter(settings, "STREAMHTML_REWRITER"),
        )


@contextmanager
def _name_in_errors(settings: BaseSettings, name: str) -> Iterator[None]:
    try:
        yield
    except (ImportError, NameError, OverflowError, TypeError, ValueError) as error:
        raise ValueError(f"{name} cannot be {settings[name]!r}: {error}") from None


def read_boolean(settings: BaseSettings, name: str, default: bool) -> bool:
    with _name_in_errors(settings, name):
        return settings.getbool(name, default)


def read_tree(settings: BaseSettings, name: str, default: str) -> str:
    with _name_in_errors(settings, name):
        return check_html_tree(settings.get(name, default))


def read_rewriter(settings: BaseSettings, name: str) -> Rewriter | None:
    value = settings[name]
    if not value or value == _NONE:
        return None
    with _name_in_errors(settings, name):
        rewriter = load_object(value) if isinstance(value, str) else value
        if not isinstance(rewriter, Rewriter):
            raise TypeError("it must be a Rewriter, the import path of one, or None")
    return rewriter


def _read_number(settings: BaseSettings, name: str, default: float, highest: float) -> float:
    with _name_in_errors(settings, name):
        number = settings.getfloat(name, default)
        if not 0 <= number <= highest:
            raise ValueError(f"it must be from 0 to {highest:,}")
    return number


def _read_limits(settings: BaseSettings) -> Limits:
    """Limits checks each value."""
    budget = "STREAMHTML_BUDGET"
    with _name_in_errors(settings, budget):
        is_lifted = budget in settings and settings[budget] in (None, _NONE)
        limits = Limits(budget=None if is_lifted else settings.getfloat(budget, 10))
    for field in _SIZE_LIMITS:
        with _name_in_errors(settings, name := f"STREAMHTML_{field.upper()}"):
            change: Any = {field: int(settings.getfloat(name, getattr(limits, field)))}
            limits = replace(limits, **change)
    return limits


def max_size_of(request: Request, crawler: Crawler) -> float:
    """The DOWNLOAD_MAXSIZE that applies to a request, which is 0 for none."""
    setting = crawler.settings.getint("DOWNLOAD_MAXSIZE")
    default = getattr(crawler.spider, "download_maxsize", setting)
    return request.meta.get("download_maxsize", default) or 0
