import codecs
import random

import pytest
from charset_normalizer import from_bytes
from w3lib.encoding import html_to_unicode

from streamhtml._encoding.transcoding import Transcoder, to_utf8
from tests.support.older_libraries import require_label
from tests.support.sanitizer import trials
from tests.support.soup import split

ENCODINGS = """utf-8 utf-16le utf-16be latin1 koi8-r windows-874 windows-1255 x-user-defined
    shift_jis euc-jp euc-kr big5 gbk gb18030 iso-2022-jp iso-2022-kr""".split()
PIECES = [
    *(
        bytes([byte])
        for byte in b"<?a0\0\n\x0e\x1b$(B!\\\x80\x81\x8e\x8f\xa1\xa4\xd8\xdc\xfd\xfe\xff"
    ),
    *(b"\x1b$B", b"\x1b(B", b"\x1b(I", b"\x1b(J", b'$"', b"\x81\x30", b"\x88\x62", b"\xc3\xa9"),
    *(codecs.BOM_UTF8, codecs.BOM_UTF16_LE, b"<\0?\0", b"\0<\0?"),
]
RUSSIAN = "Съешь же ещё этих мягких французских булок, да выпей чаю. "


def streamed(chunks, encoding=None):
    transcoder = Transcoder(encoding)
    return (b"".join(map(transcoder.feed, chunks)) + transcoder.close()).decode("utf-8", "replace")


def whole(page, encoding=None):
    data, start, _ = to_utf8(page, encoding)
    return data[start:].decode("utf-8", "replace")


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_any_bytes_give_w3libs_text_however_they_are_split(encoding):
    require_label(encoding)
    rng = random.Random(encoding)
    for _ in trials(1500):
        page = b"".join(rng.choices(PIECES, k=rng.randint(0, 12)))
        expected = html_to_unicode(f"charset={encoding}", page)[1]
        assert whole(page, encoding) == expected, page
        assert streamed(split(rng, page), encoding) == expected, page


@pytest.mark.parametrize("encoding", ENCODINGS[:-1])
@pytest.mark.parametrize("unit", [b"\xfe", b"\xa4\xa2", b"\x81\x30", b"\x1b", b"\xd8"])
def test_no_more_than_a_character_is_held_back(encoding, unit):
    require_label(encoding)
    transcoder = Transcoder(encoding)
    for _ in trials(100):
        transcoder.feed(unit)
    assert len(transcoder.close().decode()) <= 2


@pytest.mark.parametrize(
    "page",
    [
        b"",
        b"<",
        f"<p>{RUSSIAN * 50}".encode(),
        f"<p>x{RUSSIAN * 50}".encode(),
        f"<p>{RUSSIAN * 50}".encode("cp1251"),
        f"<p>{'x' * 100_000}{RUSSIAN}".encode("cp1251"),
        f"<title>{RUSSIAN}</title><meta charset=koi8-r>".encode("koi8-r"),
        f"<head><script>{' ' * 5000}</script><meta charset=koi8-r>я".encode("koi8-r"),
        "<title>€</title><meta charset=iso-8859-15>".encode("iso-8859-15"),
        f"<title>é</title>{' ' * 3000}<meta charset=iso-8859-15>€".encode("iso-8859-15"),
        "<meta charset=iso-2022-jp>日本".encode("iso-2022-jp"),
        "<meta charset=koi8-r>é".encode("utf-16"),
        "<meta charset=koi8-r>é".encode("utf-8-sig"),
    ],
    ids=lambda page: repr(page[:30]),
)
def test_without_an_encoding_the_page_decides(page):
    expected = html_to_unicode(None, page)[1]
    if "\ufffd" in expected:
        # Before 2.6, w3lib makes no guess of its own.
        expected = page.decode(from_bytes(page).best().encoding)
    assert whole(page) == streamed([page]) == expected
    assert streamed(page[index : index + 1] for index in range(len(page))) == expected


@pytest.mark.parametrize("label", ["utf-7", "hz-gb-2312"])
def test_a_declaration_cannot_change_what_ascii_means(label):
    page = f"<meta charset={label}>+ADw-b+AD4-~{{<:Ky~}}"
    assert whole(page.encode()) == streamed(bytes([byte]) for byte in page.encode()) == page


def test_a_stream_waits_only_for_bytes_whose_meaning_is_open():
    transcoder = Transcoder()
    assert transcoder.feed(b"<title>caf\xe9") == b"<title>caf"
    assert transcoder.feed(b"</title><meta charset=latin1>").startswith("é</title>".encode())
    assert Transcoder().feed("é".encode() * 512) == "é".encode() * 512


@pytest.mark.parametrize(("start", "held"), [(b"<head>", 65_536), (b"<body>", 1024)])
def test_a_guess_waits_for_a_declaration_only_in_the_head(start, held):
    transcoder = Transcoder()
    assert transcoder.feed(start + b"\xe9 ".ljust(held - 1)) == start
    assert transcoder.feed(b" ").endswith(b" " * (held - 1))


def test_utf8_is_not_copied():
    page = b"<p>\xc3\xa9\xff" * 100
    assert Transcoder("utf8").feed(page) is page
    assert to_utf8(page, "utf8").data is page


def test_str_keeps_its_lone_surrogates_whatever_the_encoding():
    transcoder = Transcoder("koi8-r")
    assert transcoder.feed("é\ud800") == to_utf8("é\ud800").data == b"\xc3\xa9\xed\xa0\x80"
    assert transcoder.from_str


def test_a_buffer_that_can_change_is_copied():
    buffer = bytearray(b"<p>")
    page = to_utf8(memoryview(buffer))
    buffer[1] = ord("b")
    assert page.data == b"<p>"


def test_bad_arguments_are_named():
    with pytest.raises(LookupError, match="'klingon'"):
        Transcoder("klingon")
    with pytest.raises(TypeError, match="str or bytes, not int"):
        to_utf8(3)
    with pytest.raises(TypeError, match="all str or all bytes"):
        streamed([b"a", "b"])


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"])
def test_a_mark_that_comes_byte_by_byte_means_what_it_does_whole(encoding):
    page = "\ufeff<p>Tea".encode(encoding)
    transcoder, whole = Transcoder("utf-8"), to_utf8(page, "utf-8")
    pieces = [transcoder.feed(bytes([byte])) for byte in page]
    assert b"".join(pieces) + transcoder.close() == whole.data[whole.start :]
