import random

import pytest

from streamhtml import Limits, Rewriter, Scanner, TokenTooLarge
from tests.support.soup import split

SCRIPT = "fetch('//old.example/é');" * 2000


def move(text, _):
    text.replace(text.text.replace("old.example", "new.example"))


def note(text, found):
    found.append((text.text, text.last))


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_a_replacement_misses_nothing_in_a_long_script(encoding):
    page = f"<script>{SCRIPT}</script>".encode(encoding)
    expected = page.replace(b"old.", b"new.")
    assert Rewriter().on("script", text=move).rewrite(page, encoding=encoding) != expected
    rewriter = Rewriter().on("script", text=move, whole_text=True)
    assert rewriter.rewrite(page, encoding=encoding) == expected
    chunks = split(random.Random(0), page)
    assert b"".join(rewriter.iter_rewrite(chunks, encoding=encoding)) == expected


def test_a_scanner_gets_each_text_in_one_call():
    scanner = Scanner().on("p", text=note, whole_text=True)
    found = scanner.scan(f"<p>{'a &amp; b ' * 999}<b>c</b>{SCRIPT}", [])
    assert found == [("a & b " * 999, True), ("c", True), (SCRIPT, True)]


def test_other_handlers_share_the_whole_text_only_where_it_is_asked_for():
    scanner = Scanner().on(None, text=note).on("b", text=lambda *_: None, whole_text=True)
    whole, *fragments = scanner.scan(f"<b>{SCRIPT}</b>{SCRIPT}", [])
    assert whole == (SCRIPT, True)
    assert len(fragments) > 1
    assert "".join(text for text, _ in fragments) == SCRIPT


@pytest.mark.parametrize("cls", [Scanner, Rewriter])
def test_a_whole_text_is_bounded_by_max_token(cls):
    session = cls(limits=Limits(max_token=9000)).on("p", text=note, whole_text=True).session([])
    session.feed(f"<p>{'a' * 9000}</p>{'a' * 20_000}<p>{'a' * 9000}")
    with pytest.raises(TokenTooLarge):
        session.feed("a")


def test_nothing_is_held_after_stop():
    rewriter = Rewriter(limits=Limits(max_token=9000))
    rewriter.on(None, text=lambda text, _: text.stop(), whole_text=True)
    assert rewriter.rewrite(f"a<p>{SCRIPT}") == f"a<p>{SCRIPT}".encode()


def test_it_needs_a_text_handler():
    with pytest.raises(TypeError, match="whole_text needs a text="):
        Scanner().on("p", element=note, whole_text=True)
