"""The shop's search pages. As on many real sites, even an error is sent with status 200."""

from html import escape

_PRICES = {
    "Copper Kettle": "49.00",
    "Steel Kettle": "24.95",
    "Oak & Slate Tray": "31.50",
    "Bouclé Cushion": "18.99",
}


def search_page(term: str) -> bytes:
    """The UTF-8 page that a search for `term` returns."""
    return f"<!DOCTYPE html>\n<title>Example Shop</title>\n{_content(term)}".encode()


def _content(term: str) -> str:
    if term.count('"') % 2:
        return '<h1>Sorry</h1>\n<p class="error">The search failed:\n  a quote is not closed.</p>'
    if "voucher" in term.casefold():
        return '<h1>Sign in</h1>\n<form method="post"><input name="email"></form>'
    results = "".join(
        f'<li><a href="/products/{number}">{escape(name)}</a> <b class="price">{price}</b></li>\n'
        for number, (name, price) in enumerate(_PRICES.items())
        if term.casefold() in name.casefold()
    )
    if not results:
        return f'<h1>Search</h1>\n<p class="no-results">Nothing matches {escape(term)}.</p>'
    return f'<h1>Search</h1>\n<ul id="results">\n{results}</ul>'
