"""Generates a product listing in chunks, without keeping the whole page in memory, and its XML."""

from collections.abc import Iterator
from html import escape
from itertools import count

from corpus.words import Words

_OPENING = b"""<!DOCTYPE html>
<html lang="en">
<head><meta charset="utf-8"><title>All products</title></head>
<body>
<h1>All products</h1>
<ul id="products">
"""
_ENDING = b"</ul>\n</body>\n</html>\n"


def _row(words: Words, number: int) -> str:
    return (
        f'<li class="product" data-sku="{number}">'
        f'<a class="name" href="/products/{number}">{words.product()}</a> '
        f'<span class="price">{words.price()}</span>'
        f'<img src="/media/{words.token()}.jpg" alt="">'
        f'<p class="summary">{escape(words.phrase(6, 18))}</p></li>\n'
    )


def generate_feed(
    rows: int | None = None, *, seed: int = 0, chunk_size: int = 65_536
) -> Iterator[bytes]:
    """UTF-8 chunks of a page with `rows` ``li.product`` elements. With None, it never ends.

    As on a network, a chunk may end inside a tag or a character.
    """
    words = Words(seed)
    pending = bytearray(_OPENING)
    for number in count() if rows is None else range(rows):
        pending += _row(words, number).encode()
        while len(pending) >= chunk_size:
            yield bytes(pending[:chunk_size])
            del pending[:chunk_size]
    pending += _ENDING
    for start in range(0, len(pending), chunk_size):
        yield bytes(pending[start : start + chunk_size])


XML_OPENING = b"""<?xml version="1.0" encoding="UTF-8"?>
<rss version="2.0" xmlns:g="http://base.google.com/ns/1.0">
<channel>
<title>All products</title>
"""
XML_ENDING = b"</channel>\n</rss>\n"


def xml_item(words: Words, number: int) -> bytes:
    """An item of a product feed in Google Merchant's format, with twelve fields."""
    return f"""<item>
  <g:id>{number}</g:id>
  <title>{words.product()}</title>
  <description><![CDATA[<p>{words.phrase(20, 60)}</p>]]></description>
  <link>https://shop.example/{words.slug()}?id={number}&amp;from=feed</link>
  <g:image_link>https://shop.example/media/{words.token()}.jpg</g:image_link>
  <g:condition>new</g:condition>
  <g:availability>{words.choice(("in stock", "out of stock"))}</g:availability>
  <g:price>{words.price()} EUR</g:price>
  <g:brand>{escape(words.phrase(1, 2))}</g:brand>
  <g:gtin>{words.getrandbits(40):013}</g:gtin>
  <g:product_type>Home &gt; {words.product()}</g:product_type>
  <g:shipping><g:country>DE</g:country><g:service>Standard</g:service></g:shipping>
</item>
""".encode()
