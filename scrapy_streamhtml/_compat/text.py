"""How Scrapy gets from a response's body to its text."""

from typing import Any, NamedTuple

from scrapy.http import TextResponse
from w3lib.encoding import read_bom

from scrapy_streamhtml._compat.parts import RESPONSE_TEXT
from scrapy_streamhtml._engine import look_up_encoding

#: The `text` properties that decode the body as Scrapy does. Our response class adds its own.
STOCK_TEXTS: list[Any] = [vars(TextResponse).get("text")]


class Decoding(NamedTuple):
    """Says that `response.text` is `response.body[start:]`, decoded from `encoding`."""

    encoding: str
    start: int


def decoding_of(response: TextResponse) -> Decoding | None:
    """None if the text cannot be had from the bytes, so that only `response.text` gives it."""
    if not RESPONSE_TEXT.works or type(response).text not in STOCK_TEXTS:
        return None
    marked, mark = read_bom(response.body)
    label = marked or response.encoding
    if label == "ascii":
        # Scrapy's last resort, when it can make no guess. Here the name does not mean cp1252.
        return None
    # For a name that it does not know, w3lib detects the encoding from the whole body.
    encoding = marked or look_up_encoding(label)
    return None if encoding is None else Decoding(encoding, len(mark or b""))


def may_have_given_encoding(response: TextResponse) -> bool:
    """False if the response was made without an `encoding`, so that Scrapy has to find one."""
    return not RESPONSE_TEXT.works or response._encoding is not None


def give_encoding(response: TextResponse, encoding: str) -> None:
    response._encoding = encoding
