"""Tokens and errors are the same however the page is split, and for its bytes or its text."""

from random import Random

from w3lib.encoding import read_bom, to_unicode

from fuzz.inputs import pack, split, unpack
from streamhtml import Limits, TextMode, TokenTooLarge, tokenize
from streamhtml._stream.head import HeadFinder
from tests.support.soup import soup
from tests.support.tokens import ErrorCollector, read

DICTIONARY = "html.dict"
ENCODINGS = [*["utf-8"] * 9, None, None, "cp1252", "shift_jis", "gbk", "iso-2022-jp", "utf-16-le"]
MODES = {"title": "rcdata", "style": "rawtext", "script": "script", "plaintext": "plaintext"}


class Sink(ErrorCollector):
    def __init__(self, foreign: bool) -> None:
        super().__init__(MODES)
        self.cdata_allowed = lambda: foreign


def example(rng: Random) -> bytes:
    return pack(rng, soup(rng))


def check(data: bytes) -> None:
    rng, page = unpack(data)
    encoding = rng.choice(ENCODINGS)
    foreign = rng.random() < 0.5
    mode = rng.choice([TextMode.DATA] * 6 + list(TextMode))
    limits = Limits(max_token=rng.choice([100, 10_000, 10_000]))

    def tokens(chunks: list[bytes]) -> object:
        options = {"mode": mode, "last_start_tag": "script", "encoding": encoding, "limits": limits}
        try:
            sink = read(Sink(foreign), chunks, **options)
        except TokenTooLarge:
            return TokenTooLarge
        return sink.tokens, sink.errors

    assert tokens(split(rng, page)) == tokens([page])
    assert head_end(split(rng, page)) == head_end([page])
    whole = list(tokenize(page, encoding=encoding))
    marked, mark = read_bom(page)
    if known := marked or encoding:
        # One byte order mark is stripped from a str too. Add one, in case the page has a second.
        assert whole == list(tokenize("\ufeff" + to_unicode(page[len(mark or b"") :], known)))


def head_end(chunks: list[bytes]) -> int | None:
    finder = HeadFinder()
    return next((end for chunk in chunks if (end := finder.feed(chunk)) is not None), None)
