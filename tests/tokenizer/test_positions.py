import random
import re

from streamhtml.tokenizer.positions import LineIndex


def test_every_offset_has_the_line_and_column_that_an_editor_shows():
    rng = random.Random(1)
    units = rng.choices(
        ["a", "é", "😀", "\n", "\r\n", "\rb", "x" * 700], [9, 3, 3, 2, 9, 2, 0.02], k=4000
    )
    index = LineIndex("".join(units).encode("utf-8-sig"), 3)
    for count in rng.sample(range(len(units) + 1), 500):
        before = "".join(units[:count])
        lines = re.split("\r\n?|\n", before)
        offset = len(before.encode("utf-8-sig"))
        assert index.position(offset) == (offset, len(lines), len(lines[-1]) + 1)
