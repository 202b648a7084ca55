import random

import pytest
from w3lib.encoding import html_to_unicode

from streamhtml import Rewriter, Scanner, Text, tokenize
from streamhtml._encoding import sniffing
from tests.support.soup import split

SAMPLES = {
    "utf-8": "é日本",
    "cp1252": "é€",
    "koi8-r": "яЖ",
    "shift_jis": "ソ表アゾ",
    "euc-jp": "日本",
    "big5": "功蓋",
    "gb18030": "日本😀",
}


def shout(text, _):
    text.replace(f"[{text.text}]")


@pytest.mark.parametrize(("encoding", "word"), SAMPLES.items())
@pytest.mark.parametrize("declared", [False, True])
def test_a_page_is_matched_read_and_edited_in_its_own_encoding(encoding, word, declared):
    rewriter = Rewriter().on(f"[title='{word}']", text=shout)
    rewriter.on("p", element=lambda e, _: e.set_attribute("alt", e.attrs["title"] + "¥ก"))
    rewriter.on("p", end=lambda element, _: element.after(element.text), collect_text=True)
    head = f"<meta charset={encoding}>" * declared
    page = f"{head}<p title={word}>{word}</p>".encode(encoding)
    given = None if declared else encoding
    output = rewriter.rewrite(page, encoding=given)
    text = html_to_unicode(f"charset={encoding}", output)[1]
    text = text.replace("&#165;", "¥").replace("&#3585;", "ก")
    assert text == f'{head}<p title={word} alt="{word}¥ก">[{word}]</p>{word}'
    assert b"".join(rewriter.iter_rewrite(split(random.Random(1), page), encoding=given)) == output


@pytest.mark.parametrize(("encoding", "word"), SAMPLES.items())
def test_fragments_end_at_whole_characters(encoding, word):
    page = ("x" + word * 3000).encode(encoding)
    output = Rewriter().on(None, text=shout).rewrite(page, encoding=encoding).decode(encoding)
    assert output.count("[") > 1
    assert output.replace("[", "").replace("]", "") == "x" + word * 3000


def test_a_byte_order_mark_wins_and_is_kept():
    output = Rewriter().on(None, text=shout).rewrite("é".encode("utf-8-sig"), encoding="latin1")
    assert output == "[é]".encode("utf-8-sig")


def test_a_str_is_written_as_utf8():
    assert Rewriter().on(None, text=shout).rewrite("<meta charset=big5>é").endswith("[é]".encode())


@pytest.mark.parametrize("padding", ["", " " * 2000])
@pytest.mark.parametrize("declaration", ["", "<meta charset=latin1>", "<meta charset=utf-8>"])
def test_what_is_inserted_before_a_declaration_is_right_in_any_encoding(declaration, padding):
    rewriter = Rewriter().on("head", element=lambda e, _: (e.prepend("é"), e.append("é")))
    page = f"<head>{declaration}{padding}</head>".encode()
    output = rewriter.rewrite(page)
    assert b"".join(rewriter.iter_rewrite(split(random.Random(1), page))) == output
    last = "é" if declaration else "&#233;"
    assert html_to_unicode(None, output)[1] == f"<head>&#233;{declaration}{padding}{last}</head>"


def test_a_character_that_a_script_cannot_hold_is_an_error():
    rewriter = Rewriter().on("script", element=lambda element, _: element.append("я"))
    with pytest.raises(ValueError, match=r"cannot insert 'я'.*cp1252"):
        rewriter.rewrite(b"<script>", encoding="latin1")


@pytest.mark.parametrize(
    ("page", "encoding", "name"),
    [
        ("<p>é".encode("utf-16"), None, "UTF-16"),
        ("<p>é".encode("utf-16-be"), "utf-16be", "UTF-16BE"),
        ("<meta charset=iso-2022-jp><p>日".encode("iso-2022-jp"), None, "ISO-2022-JP"),
    ],
)
def test_only_a_scanner_reads_what_is_not_ascii_compatible(page, encoding, name):
    scanner = Scanner().on("p", text=lambda text, seen: seen.append(text.text))
    assert scanner.scan(page, [], encoding=encoding) in (["é"], ["日"])
    with pytest.raises(ValueError, match=name):
        Rewriter().rewrite(page, encoding=encoding)


def test_insertions_past_the_head_share_one_search_for_a_declaration(monkeypatch):
    searches = []
    monkeypatch.setattr(sniffing, "declared_in", searches.append)
    page = b" " * 70_000 + b"<p>" * 100
    output = Rewriter().on("p", element=lambda p, _: p.prepend("é")).rewrite(page)
    assert output == page.replace(b"<p>", "<p>é".encode())
    assert len(searches) <= 2


@pytest.mark.parametrize("encode", [str, str.encode])
def test_only_the_first_byte_order_mark_is_no_text(encode):
    page = encode("\ufeff\ufeffa")
    scanner = Scanner().on(None, text=lambda text, seen: seen.append(text.text))
    assert scanner.scan(page, []) == ["\ufeffa"]
    assert list(tokenize(page)) == [Text("\ufeffa")]
    rewriter = Rewriter().on(None, text=shout)
    in_chunks = b"".join(rewriter.iter_rewrite(page[at : at + 1] for at in range(len(page))))
    assert rewriter.rewrite(page) == in_chunks == "\ufeff[\ufeffa]".encode()
