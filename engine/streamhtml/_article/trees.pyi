from collections.abc import Sequence
from struct import Struct
from typing import final

SPLIT: Struct
LEAF_SCALE: int

@final
class Trees:
    def __new__(cls, splits: bytes, values: Sequence[int], leaves: int) -> Trees: ...
