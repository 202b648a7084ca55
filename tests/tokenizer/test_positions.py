import random
import re

from streamhtml import Tokenizer, parse
from streamhtml._tokenizer.positions import LineIndex
from tests.support.sanitizer import trials
from tests.support.soup import split
from tests.support.tokens import ErrorCollector


def columns(text):
    return len(text.encode("utf-16-le", "surrogatepass")) // 2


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
        assert index.position(offset) == (offset, len(lines), columns(lines[-1]) + 1)


def test_tokens_nodes_and_errors_count_utf16_units_of_the_decoded_page():
    rng = random.Random(2)
    units = [b"a", b"\xa9", b"\xf6", b"\xe2\x80", b"\xf0\x9f", "é".encode(), "日😀".encode()]
    for _ in trials(100):
        before = b"".join(rng.choices(units, k=rng.choice([3, 30, 600])))
        column = columns(before.decode("utf-8", "replace")) + 1
        document = parse(before + b"<p a a>", encoding="utf-8", profile="diagnostic")
        assert document.css("p")[0].position.column == column
        assert document.errors[-1].column == column + 6
        tokenizer = Tokenizer(sink := ErrorCollector(), encoding="utf-8")
        for chunk in split(rng, before + b"<p a a>"):
            tokenizer.feed(chunk)
        assert (sink.errors[-1].column, tokenizer.position.column) == (column + 6, column + 7)


def test_a_lone_surrogate_is_one_column():
    assert parse("\ud800😀<p>", profile="source_mapped").css("p")[0].position.column == 4
