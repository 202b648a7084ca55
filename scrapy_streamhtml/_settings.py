"""The STREAMHTML_* settings, read and checked once, and the meta keys that override them."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, TypeVar

from scrapy import Request
from scrapy.settings import BaseSettings
from scrapy.utils.misc import load_object

from scrapy_streamhtml._engine import LARGEST_LIMIT, LARGEST_RESULT, TREES
from streamhtml import Limits, Rewriter

T = TypeVar("T")

_SIZE_LIMITS = ("max_input", "max_token", "max_depth", "max_nodes")
_DEFAULT_BUDGET: float | None = 10.0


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

        def read(name: str, convert: Callable[[Any], T], default: T) -> T:
            setting = f"STREAMHTML_{name.upper()}"
            return _checked(setting, settings[setting], convert) if setting in settings else default

        sizes = {name: read(name, _size_limit, getattr(Limits, name)) for name in _SIZE_LIMITS}
        sizes["max_result"] = read("max_result", _result_limit, Limits.max_result)
        budget = read("budget", _budget, _DEFAULT_BUDGET)
        return cls(
            enabled=read("enabled", _boolean, True),
            patch=read("patch", _boolean, False),
            streaming=read("streaming", _boolean, False),
            tree=read("tree", _tree, "lxml"),
            scripting=read("scripting", _boolean, False),
            limits=Limits(**sizes, budget=budget),
            drain_bytes=read("drain_bytes", _byte_count, 65_536),
            verify=read("verify", _share, 0.0),
            rewriter=read("rewriter", _rewriter, None),
        )

    def tree_for(self, request: Request) -> str:
        tree = request.meta.get("streamhtml_tree")
        return self.tree if tree is None else _checked("streamhtml_tree", tree, _tree)

    def rewriter_for(self, request: Request) -> Rewriter | None:
        rewriter = request.meta.get("streamhtml_rewriter", self.rewriter)
        return None if rewriter is None else _checked("streamhtml_rewriter", rewriter, _rewriter)


def is_left_alone(request: Request) -> bool:
    is_wanted = request.meta.get("streamhtml")
    return is_wanted is not None and not _checked("streamhtml", is_wanted, _boolean)


def asks_for_stream(request: Request) -> bool:
    is_wanted = request.meta.get("streamhtml_stream")
    if is_wanted is None or is_left_alone(request):
        return False
    return _checked("streamhtml_stream", is_wanted, _boolean)


def _checked(name: str, value: object, convert: Callable[[Any], T]) -> T:
    try:
        return convert(value)
    except ValueError as error:
        raise ValueError(f"{name} must be {error}, not {value!r}") from None


def _number(value: object) -> float:
    """The command line gives numbers as text. What is no number is NaN, which is in no range."""
    try:
        return float(str(value))
    except ValueError:
        return float("nan")


def _boolean(value: object) -> bool:
    spelling = str(value).strip().lower()
    if spelling not in ("true", "1", "false", "0"):
        raise ValueError("True or False")
    return spelling in ("true", "1")


def _tree(value: object) -> str:
    if value not in TREES:
        raise ValueError(" or ".join(map(repr, TREES)))
    return str(value)


def _rewriter(value: object) -> Rewriter | None:
    if value in (None, False, "", "None"):
        return None
    try:
        rewriter = load_object(value) if isinstance(value, str) else value
    except (ImportError, NameError, ValueError) as error:
        raise ValueError(f"a path that can be imported ({error})") from None
    if not isinstance(rewriter, Rewriter):
        raise ValueError("a Rewriter, the import path of one, or None")
    return rewriter


def _budget(value: object) -> float | None:
    if value in (None, "None"):
        return None
    if not _number(value) > 0:
        raise ValueError("a number of seconds above 0, or None for no budget")
    return _number(value)


def _share(value: object) -> float:
    share = {"true": 1.0, "false": 0.0}.get(str(value).strip().lower(), _number(value))
    if not 0 <= share <= 1:
        raise ValueError("a share of the responses from 0 to 1, such as 0.05")
    return share


def _byte_count(value: object) -> int:
    number = _number(value)
    if not (number >= 0 and number.is_integer()):
        raise ValueError("a whole number, 0 or more")
    return int(number)


def _result_limit(value: object) -> int:
    return _size_limit(value, LARGEST_RESULT)


def _size_limit(value: object, largest: int = LARGEST_LIMIT) -> int:
    number = _number(value)
    if not (1 <= number <= largest and number.is_integer()):
        raise ValueError(f"a whole number from 1 to {largest:,}")
    return int(number)
