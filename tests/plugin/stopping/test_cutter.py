import codecs
import random

import pytest
from scrapy.http import HtmlResponse

from scrapy_streamhtml._http.encodings import encoding_of_cut
from scrapy_streamhtml._stopping.cutter import Cutter, find_cut
from streamhtml import Limits
from streamhtml._encoding.charsets import USES_PYTHON_CODECS
from tests.support.older_libraries import READS_LATE_DECLARATIONS
from tests.support.stopping import chunks_of, condition_for

HEAD = condition_for("head")

# The ISO-2022-JP bytes of the last title spell "<body>".
TITLES = {
    "utf-8": "Grüße 🙂",
    "cp1251": "Привет",
    "cp932": "表示ソ",
    "gb18030": "你好🙂",
    "euc_jp": "日本語",
    "utf-16-le": "㰼🙂",
    "utf-16-be": "㰼🙂",
    "iso2022_jp": b"\x1b$B0<body>!\x1b(B".decode("iso2022_jp"),
}


def streamed(chunks, encoding=None):
    cutter = Cutter(HEAD, Limits(), encoding)
    for chunk in chunks:
        if (cut := cutter.feed(chunk)) or cutter.gave_up:
            return cut
    return None


def page_response(body, charset=None, **options):
    headers = {"Content-Type": f"text/html; charset={charset}" if charset else "text/html"}
    return HtmlResponse("http://127.0.0.1/", body=body, headers=headers, **options)


def assert_cut(page, expected, charset=None):
    whole = find_cut(page_response(page, charset), HEAD, Limits())
    assert whole == expected
    assert {streamed(chunks_of(page, size), charset) for size in (1, 2, 3, 50, 700, 10**6)} == {
        whole
    }
    assert encoding_of_cut(page_response(whole.body, charset)) == whole.encoding


@pytest.mark.parametrize("ending", ["</head>|日", "|<body>"])
@pytest.mark.parametrize(("encoding", "title"), TITLES.items())
def test_a_page_is_cut_in_the_encoding_of_its_header(encoding, title, ending):
    head, rest = f"<title>{title * 200}</title>{ending}".replace("日", title).split("|")
    assert_cut((head + rest).encode(encoding), (head.encode(encoding), encoding), encoding)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_a_byte_order_mark_overrules_the_header(encoding):
    head = "\ufeff<title>é</title></head>".encode(encoding)
    assert_cut(head + "<p>é".encode(encoding), (head, encoding), "cp1251")


@pytest.mark.parametrize("padding", [0, 5000])
@pytest.mark.parametrize("label", ["windows-1251", "shift_jis", "iso-2022-jp"])
def test_a_declaration_counts_wherever_in_the_head_scrapy_finds_it(label, padding):
    encoding = {"windows-1251": "cp1251", "shift_jis": "cp932"}.get(label, "iso2022_jp")
    head = f"{' ' * padding}<meta charset={label}><title>{TITLES[encoding]}</title></head>"
    page, cut = (head + "<p>").encode(encoding), head.encode(encoding)
    if READS_LATE_DECLARATIONS or not padding:
        assert_cut(page, (cut, encoding))
    else:
        assert streamed([page]) is None
        assert find_cut(page_response(page), HEAD, Limits()) == (cut, page_response(page).encoding)


def test_half_a_declaration_is_not_believed():
    head = b"<meta charset=iso-8859-15><title>\xa4</title></head>"
    assert streamed([head[:24], head[24:]]) == (head, "iso8859-15")


@pytest.mark.parametrize("title", ["plain", "Grüße"])
def test_an_undeclared_cut_that_is_valid_utf8_is_utf8(title):
    head = f"<title>{title}</title></head>".encode()
    assert_cut(head + b"<p>\xe9\xe8 ", (head, "utf-8"))


def test_any_other_undeclared_cut_takes_the_encoding_of_the_whole_page():
    head = "<title>Дом</title></head>".encode("cp1251")
    page = page_response(head + "<p>Привет, как ваши дела сегодня вечером?".encode("cp1251") * 9)
    assert streamed([page.body]) is None
    assert find_cut(page, HEAD, Limits()) == (head, page.encoding)


def test_a_handlers_own_encoding_overrules_the_declaration():
    head = "<meta charset=gbk><title>你好</title></head>".encode()
    assert find_cut(page_response(head + b"<p>", encoding="utf-8"), HEAD, Limits()).body == head


@pytest.mark.parametrize("label", ["x-user-defined", "iso-2022-kr"])
def test_encodings_without_a_python_codec_break_nothing(label):
    page = page_response(b"<title>\xe9</title></head><p>", label)
    cut = find_cut(page, HEAD, Limits())
    assert cut is None or page.text.startswith(page.replace(body=cut.body).text)


@pytest.mark.parametrize("encoding", TITLES)
def test_the_text_of_a_cut_starts_the_text_of_the_page_even_with_broken_bytes(encoding):
    rng = random.Random(encoding)
    words = [word.encode(encoding) for word in ("<meta>", "<p>", " ", TITLES[encoding])]
    words += [b"\x81\x30", b"\xe3\x81", b"\xd8\xd8", b"\x1b(", b"\xff\x8f", codecs.BOM_UTF16]
    for _ in range(150):
        start = b"".join([words[0], *rng.choices(words, k=rng.randrange(8))])
        page = page_response(start + "<body>x".encode(encoding), encoding)
        cut = find_cut(page, HEAD, Limits())
        if "<body>" in page.text:
            # A broken sequence of gb18030 gives its digit back only if something follows it.
            text = page.replace(body=cut.body).text
            expected = page.text.partition("<body>")[0]
            if USES_PYTHON_CODECS and encoding == "iso2022_jp" and text.endswith("\ufffd"):
                # Python gives one U+FFFD for all of a broken escape at the end of the input.
                expected = expected[: len(text)]
            assert expected in (text, text + chr(cut.body[-1]))
            assert streamed(chunks_of(page.body, rng.randint(1, 9)), encoding) == cut


@pytest.mark.parametrize("charset", [None, "utf-8"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be", "utf-32"])
def test_a_page_in_a_wide_encoding_that_it_does_not_name_keeps_its_head(encoding, charset):
    body = f"<title>Tea</title></head>{'<p>Café au lait' * 5000}".encode(encoding)
    page = page_response(body, charset)
    cut = find_cut(page, HEAD, Limits())
    assert streamed([body], charset) in (None, cut)
    if cut:
        page = page.replace(body=cut.body, encoding=cut.encoding)
        assert encoding_of_cut(page) == cut.encoding
    assert page.css("title::text").get() == "Tea"
