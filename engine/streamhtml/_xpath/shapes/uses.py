"""Tells when a shape has been used often enough to deserve a template."""

from functools import lru_cache
from itertools import count

#: Making a template costs about as much as compiling this many queries. Most shapes never get
#: that far, because a query whose text is seen again is cached by its text.
USES_WITHOUT_A_TEMPLATE = 3


class Uses:
    """Counts the uses of the `most_shapes` latest shapes."""

    def __init__(self, most_shapes: int) -> None:
        self._counter_of = lru_cache(maxsize=most_shapes)(lambda shape: count())

    def add(self, shape: str) -> bool:
        """Counts one more use, and returns whether the shape deserves a template."""
        return next(self._counter_of(shape)) >= USES_WITHOUT_A_TEMPLATE
