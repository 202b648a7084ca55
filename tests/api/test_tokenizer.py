import random
import re
import threading
import time
from types import SimpleNamespace

import pytest

from streamhtml import (
    Comment,
    Doctype,
    EndTag,
    Limits,
    Position,
    ProcessingInstruction,
    StartTag,
    Text,
    TextMode,
    Tokenizer,
    TokenTooLarge,
    tokenize,
)
from tests.support import shared
from tests.support.sanitizer import trials
from tests.support.soup import soup, split
from tests.support.tokens import Collector, ErrorCollector, read

MODES = {"script": "script", "title": "rcdata", "div": "rawtext", "h1": TextMode.RCDATA}


def test_tokens_are_decoded():
    assert list(
        tokenize('<!DOCTYPE html SYSTEM "a"><A Href="?a&amp;b" href=c/>&lt;</A><!--x-->')
    ) == [
        Doctype("html", None, "a", force_quirks=False),
        StartTag("a", {"href": "?a&b"}, self_closing=False),
        Text("<"),
        EndTag("a", self_closing=False),
        Comment("x"),
    ]


@pytest.mark.parametrize(
    ("before", "is_markup"),
    [
        *((f"<{name}>", False) for name in "script style title textarea xmp plaintext".split()),
        ("<script/>", False),
        ("<noscript>", True),
        ("<svg><title>", True),
        ("<svg><style>", True),
        ("<svg/><style>", False),
        ("<svg></svg><style>", False),
        ("<div><svg><g></div><style>", False),
        ("<svg></div><style>", True),
        ("<svg></p><style>", False),
        ("<body><svg></body><style>", True),
        ("<svg><p><style>", False),
        ("<svg><font><style>", True),
        ("<svg><font size=1><style>", False),
        ("<svg><foreignObject><style>", False),
        ("<svg><foreignObject><p></p></foreignObject><style>", True),
        ("<math><mi><style>", False),
        ("<math><mi><mglyph><style>", True),
        ("<math><annotation-xml><style>", True),
        ("<math><annotation-xml encoding='TEXT&#47;html'><style>", False),
        ("<math><annotation-xml><svg><desc><style>", False),
        ("<math><svg><desc><style>", True),
    ],
)
def test_tokenize_chooses_text_modes_as_a_browser_does(before, is_markup):
    *_, last = tokenize(f"{before}<x>")
    assert last == (StartTag("x", {}, False) if is_markup else Text("<x>"))


def test_noscript_is_text_with_scripting():
    assert list(tokenize("<noscript><x>", scripting=True))[1] == Text("<x>")


def test_cdata_is_text_only_in_foreign_content():
    tokens = list(tokenize("<svg>a<![CDATA[<&amp;]]>b</svg><![CDATA[c]]>"))
    assert tokens[1::2] == [Text("a<&amp;b"), Comment("[CDATA[c]]")]


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tree-construction/*.dat"))
def test_tokenize_finds_the_comments_of_the_browsers_tree(path):
    for case in shared.tree_cases(path):
        if "document-fragment" not in case and "<?" not in case["data"]:
            tokens = tokenize(case["data"], scripting="script-on" in case)
            found = [token.data for token in tokens if isinstance(token, Comment)]
            expected = re.findall(r"^\| +<!-- (.*?) -->$", case["document"], re.M | re.S)
            assert sorted(found) == sorted(expected), case["data"]


@pytest.mark.parametrize("size", [16 * 1024, 100_000])
def test_a_long_text_is_one_token(size):
    assert list(tokenize("x" * size)) == [Text("x" * size)]


def test_bytes_are_read_in_their_encoding():
    page = "<meta charset=koi8-r>я".encode("koi8-r")
    assert list(tokenize(page))[-1] == read(Collector(), [page]).tokens[-1] == Text("я")
    assert list(tokenize(b"\xe9", encoding="latin1")) == [Text("é")]
    assert list(tokenize("é".encode("utf-8-sig"))) == [Text("é")]


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("<?target data>", [ProcessingInstruction("target", "data")]),
        ("<?_A-1 \n a b ??>", [ProcessingInstruction("_A-1", "a b ?")]),
        ("<?a?b>", [ProcessingInstruction("a", "?b")]),
        ("<?a?>", [ProcessingInstruction("a", "")]),
        ("<?a \0\r\n>", [ProcessingInstruction("a", "\ufffd\n")]),
        ("<?xmlx>", [ProcessingInstruction("xmlx", "")]),
        ("<?XML a?>", [Comment("?XML a?")]),
        ("<?xml-stylesheet?>", [Comment("?xml-stylesheet?")]),
        ("<?a:b>", [Comment("?a:b")]),
        ("<?1>", [Comment("?1")]),
        ("<?>", [Comment("?")]),
        ("<?a:", [Comment("?a:")]),
        ("x<?a b", [Text("x")]),
    ],
)
def test_processing_instructions(page, expected):
    assert list(tokenize(page)) == read(Collector(), page).tokens == expected


def test_chunks_change_neither_tokens_nor_errors():
    rng = random.Random(1)
    for _ in trials(1500):
        page = soup(rng).encode() + rng.choice([b"", b"\xff", b"\xe2\x82", b"&" + b"a" * 40 + b";"])
        page *= rng.choice([1, 1, 8])
        whole = read(ErrorCollector(MODES), [page], encoding="utf-8")
        chunked = read(ErrorCollector(MODES), split(rng, page), encoding="utf-8")
        assert (chunked.tokens, chunked.errors) == (whole.tokens, whole.errors), page


def test_the_sink_chooses_modes_and_cdata():
    class Sink(Collector):
        def cdata_allowed(self):
            return True

    tokens = read(Sink(MODES), ["<div><b></div><style><b><![CDATA[<i>]]>"]).tokens
    assert [tokens[1], tokens[4], tokens[5]] == [Text("<b>"), StartTag("b", {}, False), Text("<i>")]


def test_a_sink_needs_no_methods_but_may_hear_the_end():
    class Sink:
        ends = 0

        def eof(self):
            self.ends += 1

    sink = Sink()
    tokenizer = Tokenizer(sink)
    tokenizer.feed("<!doctype><a>b<!--c--><?d></a>")
    tokenizer.close()
    tokenizer.close()
    assert sink.ends == 1


def test_position_is_where_the_token_starts():
    class Sink:
        def start_tag(self, token):
            positions.append(tokenizer.position)

    positions = []
    tokenizer = Tokenizer(Sink())
    for character in "<a></>\r\né<b>\r<c><d":
        tokenizer.feed(character)
    assert positions == [Position(0, 1, 1), Position(10, 2, 2), Position(14, 3, 1)]
    assert tokenizer.position == Position(17, 3, 4)


def test_the_sinks_time_is_not_charged_to_the_budget():
    class Sink(Collector):
        def comment(self, token):
            time.sleep(0.3)

    assert read(Sink(), ["<!---->a"], limits=Limits(budget=0.2)).tokens == [Text("a")]


@pytest.mark.parametrize("in_thread", [False, True])
def test_feeding_during_a_call_is_refused(in_thread):
    class Sink:
        def start_tag(self, token):
            thread = threading.Thread(target=feed)
            thread.start() if in_thread else feed()
            if in_thread:
                thread.join()

    def feed():
        try:
            tokenizer.feed("<b>")
        except RuntimeError as error:
            errors.append(str(error))

    errors = []
    tokenizer = Tokenizer(Sink())
    tokenizer.feed("<a><a>")
    assert len(errors) == 2
    assert "reading already" in errors[0]


def test_nothing_is_read_after_the_end_or_an_error():
    closed = Tokenizer(Collector())
    closed.close()
    with pytest.raises(ValueError, match="is closed"):
        closed.feed("a")
    failed = Tokenizer(Collector({"a": "no such mode"}))
    with pytest.raises(ValueError, match="no such mode"):
        failed.feed("<a>")
    with pytest.raises(ValueError, match="earlier error"):
        failed.feed("a")


def test_the_tokens_before_a_limit_come_out_first():
    tokens = tokenize(f"a<b><i {'x' * 99}>", limits=Limits(max_token=50))
    assert [next(tokens), next(tokens)] == [Text("a"), StartTag("b", {}, self_closing=False)]
    with pytest.raises(TokenTooLarge):
        next(tokens)


def test_a_sink_or_an_option_that_cannot_work_is_named():
    async def later(token):
        pass

    for method in (later, []):
        with pytest.raises(TypeError, match="the sink's text must be a plain function"):
            Tokenizer(SimpleNamespace(text=method))
    with pytest.raises(TypeError, match="last_start_tag must be a str"):
        Tokenizer(Collector(), last_start_tag=b"title")
