from random import Random

import pytest
from scrapy.http import HtmlResponse

from scrapy_streamhtml._compat.text import utf8_of

ENCODINGS = [
    *(f"cp125{digit}" for digit in range(9)),
    *(f"iso-8859-{part}" for part in (*range(1, 12), *range(13, 17))),
    *"cp874 koi8-r koi8-u latin1".split(),
]


@pytest.mark.parametrize("encoding", ENCODINGS)
def test_a_page_becomes_the_utf8_of_scrapys_text(encoding):
    random = Random(encoding)
    alphabets = [range(256), range(128, 256), b"<p>\r\n\0", b"abcdefgh " * 9 + b"\xe9\x81"]
    for alphabet in alphabets:
        for length in (0, 1, 2, 63, 64, 65, 3000):
            body = b"<p>"[:length] + bytes(random.choices(alphabet, k=length))
            response = HtmlResponse("https://shop.example/", body=body, encoding=encoding)
            utf8, start = utf8_of(response)
            assert utf8[start:] == response.text.encode()


@pytest.mark.parametrize("encoding", ["cp1251", "cp1252", "iso-8859-2", "koi8-r"])
def test_the_page_is_not_decoded_on_the_way(encoding):
    response = HtmlResponse("https://shop.example/", body=b"<p>\xe9", encoding=encoding)
    utf8_of(response)
    assert response._cached_ubody is None
