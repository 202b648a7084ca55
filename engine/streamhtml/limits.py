"""Limits on the time and memory that a page may use, however it is read."""

from dataclasses import dataclass
from typing import Any

from streamhtml.errors import InputTooLarge

#: Documents index their bytes and nodes with 32-bit integers.
LARGEST_LIMIT = 2**31 - 1
#: Results have no such index, so only the memory bounds them.
LARGEST_RESULT = 10**18


@dataclass(frozen=True, kw_only=True)
class Limits:
    """Limits on the time and memory that a page may use. Exceeding one raises `LimitExceeded`.

    `max_input` (bytes of UTF-8) and `max_nodes` apply to a document that is kept in memory, so a
    stream may be endless. `max_token` is the most bytes in a tag, a comment or a value that must be
    held whole. `max_depth` is the most elements that may be open at once. `max_result` is the most
    bytes in what one call returns. `budget` is the seconds of CPU time that one parse or one query
    may spend inside the engine, or `None` for no limit. A reader that works in one pass gets it
    anew for each 16 MiB.
    """

    max_input: int = 512 * 2**20
    max_nodes: int = 20_000_000
    max_token: int = 64 * 2**20
    max_depth: int = 4_000_000
    # A Limits that was pickled without this field reads the default from the class.
    max_result: int = 2**30
    budget: float | None = 10

    def __post_init__(self) -> None:
        for name in ("max_input", "max_nodes", "max_token", "max_depth", "max_result"):
            value = getattr(self, name)
            if isinstance(value, bool) or not isinstance(value, int):
                raise TypeError(f"{name} must be a whole number, not {value!r}")
            largest = LARGEST_RESULT if name == "max_result" else LARGEST_LIMIT
            if not 1 <= value <= largest:
                raise ValueError(f"{name} must be from 1 to {largest:,}, not {value!r}")
        if self.budget is None:
            return
        if isinstance(self.budget, bool) or not isinstance(self.budget, int | float):
            raise TypeError(f"budget must be a number of seconds or None, not {self.budget!r}")
        if not self.budget > 0:
            raise ValueError(f"budget must be more than 0 seconds, not {self.budget!r}")


DEFAULT_LIMITS = Limits()


def check_limits(limits: object) -> Limits | None:
    if limits is not None and not isinstance(limits, Limits):
        raise TypeError(f"limits must be a Limits object or None, not {limits!r}")
    return limits


def check_input(chunk: Any, limits: Limits | None, held: int = 0) -> int:
    """Returns `held` plus the chunk's length, or raises InputTooLarge if that exceeds max_input.

    Call it before copying the chunk.
    """
    size = held + (len(chunk) if hasattr(chunk, "__len__") else 0)
    limit = (limits or DEFAULT_LIMITS).max_input
    if size > limit:
        raise InputTooLarge(size, limit)
    return size
