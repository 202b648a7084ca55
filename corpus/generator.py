"""Generates a page with the mix of markup, text and script that large sites have."""

from html import escape

from corpus import sections
from corpus.words import Words

_SECTIONS = {
    sections.article: 5,
    sections.cards: 4,
    sections.menu: 4,
    sections.table: 2,
    sections.widget: 2,
    sections.form: 1,
}
_ENDING = b"</main>\n<footer><p>&copy; Example Shop</p></footer>\n</body>\n</html>\n"
_LARGEST_HEAD = 40_000


def generate_page(size: int = 100_000, *, seed: int = 0) -> bytes:
    """A UTF-8 page of at least `size` bytes, and at most a few thousand more.

    The same arguments give the same page.
    """
    words = Words(seed)
    title = words.product()
    opening = (
        f'<!DOCTYPE html>\n<html lang="en">\n'
        f"{sections.head(words, title, min(size // 10, _LARGEST_HEAD))}"
        f'<body class="page">\n<header>\n{sections.menu(words)}</header>\n<main>\n'
        f"<h1><span>{escape(title)}</span> <small>No. {seed}</small></h1>\n"
        f"{sections.article(words)}"
    )
    page = bytearray(opening.encode())
    while len(page) + len(_ENDING) < size:
        [section] = words.choices(list(_SECTIONS), list(_SECTIONS.values()))
        page += section(words).encode()
    return bytes(page + _ENDING)
