"""The trained model, and the format of its file."""

import struct
from functools import cache
from importlib.resources import files
from typing import NamedTuple

from streamhtml._article.trees import SPLIT, Trees
from streamhtml._article.words import Lexicon

FILE_NAME = "model.bin"
LEAVES = 32
#: How many first trees, second trees and entries of the lexicon follow.
_HEADER = struct.Struct("<3I")

#: The splits of some trees, and the values of their leaves.
Fitted = tuple[bytes, list[int]]


class Model(NamedTuple):
    lexicon: Lexicon
    #: They score each block by itself.
    first: Trees
    #: They score it again, and also see how the first scored the blocks around it.
    second: Trees


def pack(first: Fitted, second: Fitted, entries: list[int]) -> bytes:
    data = _HEADER.pack(len(first[1]) // LEAVES, len(second[1]) // LEAVES, len(entries))
    for splits, values in first, second:
        data += splits + struct.pack(f"<{len(values)}h", *values)
    return data + struct.pack(f"<{len(entries)}I", *entries)


def unpack(data: bytes) -> Model:
    *counts, words = _HEADER.unpack_from(data)
    position, stages = _HEADER.size, []
    for count in counts:
        layout = struct.Struct(f"<{count * (LEAVES - 1) * SPLIT.size}s{count * LEAVES}h")
        splits, *values = layout.unpack_from(data, position)
        stages.append(Trees(splits, values, LEAVES))
        position += layout.size
    return Model(Lexicon(struct.unpack(f"<{words}I", data[position:])), *stages)


@cache
def shipped_model() -> Model:
    return unpack(files("streamhtml._article").joinpath(FILE_NAME).read_bytes())
