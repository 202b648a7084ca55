"""A property that is computed once for each instance."""

from collections.abc import Callable
from typing import Any, Generic, TypeVar

T = TypeVar("T")


class computed_once(Generic[T]):
    """Like cached_property, without the lock that all its instances share on Python 3.11.

    With that lock, threads would read their pages one at a time, and a fork beside one would hang.
    """

    def __init__(self, compute: Callable[[Any], T]) -> None:
        self._compute = compute

    def __get__(self, instance: Any, cls: type | None = None) -> T:
        value = vars(instance)[self._compute.__name__] = self._compute(instance)
        return value
