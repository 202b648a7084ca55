"""The shop's product pages. Like real ones, they hold far more than a spider wants from them."""

from random import Random

_MATERIALS = "Oak Linen Copper Ceramic Wool Glass Steel Walnut Slate Bouclé".split()
_THINGS = "Kettle Lamp Chair Table Shelf Blanket Basket Mirror Clock Teapot Bench Rug".split()
_WORDS = """
    a and for from in of our the to with your café R&amp;D kitchen garden studio winter morning
    small light quiet sturdy folded woven polished made tested packed shipped lasts fits holds
""".split()


def product_page(number: int, size: int) -> bytes:
    """A UTF-8 page of at least `size` bytes. The same arguments always give the same page."""
    random = Random(number)
    name = _name(random)
    styles = "".join(f".gap-{step}{{margin:0 {step}px}}" for step in range(size // 250))
    opening = f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{name} &ndash; Example Shop</title>
<meta name="description" content="{_sentence(random, 16)}">
<meta property="og:title" content="{name}">
<style>{styles}</style>
</head>
<body>
<h1><span>{name}</span> <small>No. {number}</small></h1>
"""
    page = bytearray(opening.encode())
    while len(page) < size:
        for section in _menu, _story, _price_table, _related_products:
            page += section(random).encode()
    return bytes(page + b"</body>\n</html>\n")


def _name(random: Random) -> str:
    return f"{random.choice(_MATERIALS)} {random.choice(_THINGS)}"


def _price(random: Random) -> str:
    return f"{random.randint(3, 899)}.95"


def _sentence(random: Random, words: int) -> str:
    return " ".join(random.choices(_WORDS, k=words)).capitalize()


def _image(random: Random) -> str:
    return f'<img src="/media/{random.getrandbits(40):x}.jpg" alt="" width="480" loading="lazy">'


def _menu(random: Random) -> str:
    items = "".join(
        f'<li class="menu__item"><a class="link" href="/range/{thing.lower()}">{thing}</a></li>\n'
        for thing in random.sample(_THINGS, 8)
    )
    return f'<nav><ul class="menu">\n{items}</ul></nav>\n'


def _story(random: Random) -> str:
    paragraphs = "".join(
        f"<p>{_sentence(random, 30)}. <em>{_name(random)}.</em> {_sentence(random, 20)}.</p>\n"
        for _ in range(4)
    )
    return f"""<article class="story">
<h2>{_sentence(random, 5)}</h2>
<figure>{_image(random)}<figcaption>{_sentence(random, 6)}</figcaption></figure>
{paragraphs}</article>
"""


def _price_table(random: Random) -> str:
    rows = "".join(
        f"<tr><td>{_name(random)}</td><td>{_price(random)}</td></tr>\n" for _ in range(4)
    )
    return f'<table class="data">\n<tr><th>Item</th><th>Price</th></tr>\n{rows}</table>\n'


def _related_products(random: Random) -> str:
    cards = "".join(
        f"""<div class="card">
  <div class="card__media">{_image(random)}</div>
  <h3 class="title">{_name(random)}</h3>
  <span class="price">&euro;{_price(random)}</span>
  <button type="button" class="button button--small">Add to basket</button>
</div>
"""
        for _ in range(5)
    )
    return f'<section class="grid">\n{cards}</section>\n'
