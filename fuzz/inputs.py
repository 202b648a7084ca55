"""How the fuzzer's bytes become a page, a query and the choices that a check makes."""

from itertools import pairwise
from random import Random

CHOICE_BYTES = 2


def pack(rng: Random, page: str, query: str | None = None) -> bytes:
    line = "" if query is None else query.replace("\n", " ") + "\n"
    return rng.randbytes(CHOICE_BYTES) + (line + page).encode()


def unpack(data: bytes) -> tuple[Random, bytes]:
    """The first bytes seed the choices, such as where the page is split."""
    return Random(int.from_bytes(data[:CHOICE_BYTES], "big")), data[CHOICE_BYTES:]


def unpack_query(data: bytes) -> tuple[Random, str, bytes]:
    """The query is the first line."""
    rng, rest = unpack(data)
    query, _, page = rest.partition(b"\n")
    return rng, query.decode("utf-8", "replace"), page


def split(rng: Random, page: bytes) -> list[bytes]:
    """A few chunks of any size, with one stretch of single bytes."""
    start = rng.randint(0, len(page))
    cuts = [*rng.choices(range(len(page) + 1), k=4), *range(start, min(start + 12, len(page)))]
    return [page[start:end] for start, end in pairwise([0, *sorted(cuts), len(page)])]
