"""The parts that a generated page is put together from."""

import json
from html import escape

from corpus.words import Words


def _text(words: Words, shortest: int, longest: int) -> str:
    return escape(words.phrase(shortest, longest))


def _href(words: Words) -> str:
    path = f"{words.slug()}/{words.slug()}"
    return words.choice(
        (
            f"/{path}",
            f"/{path}",
            f"/{path}.html#{words.slug()}",
            f"{path}?page={words.randint(2, 40)}&amp;ref={words.token()}",
            f"https://shop.example/{path}",
            f"https://{words.slug()}.example/{path}?utm_source={words.token()}",
        )
    )


def _link(words: Words) -> str:
    return f'<a href="{_href(words)}" class="link link--{words.slug()}">{_text(words, 1, 4)}</a>'


def _image(words: Words) -> str:
    name = f"/media/{words.token()}"
    return (
        f'<img src="{name}.jpg" srcset="{name}-480.webp 480w, {name}-960.webp 960w" '
        f'alt="{_text(words, 2, 6)}" width=480 height=320 loading="lazy">'
    )


def _paragraph(words: Words) -> str:
    inline = (
        _link(words),
        f"<em>{_text(words, 1, 3)}</em>",
        f"<strong>{_text(words, 1, 3)}</strong>",
        f"&ldquo;{_text(words, 2, 5)}&rdquo;&nbsp;&#8212;",
    )
    return f"<p>{_text(words, 8, 30)} {words.choice(inline)} {_text(words, 6, 40)}.</p>"


def style(words: Words, rules: int) -> str:
    body = "".join(
        f".{words.slug()}>.c{words.token()}{{margin:0 {words.randint(0, 32)}px;"
        f"color:#{words.token()[:6]}}}"
        for _ in range(rules)
    )
    return f"<style>{body}</style>\n"


def script(words: Words, functions: int) -> str:
    body = "".join(
        f"function f{words.token()}(e,t){{for(var n=0;n<e.length&&n<{words.randint(2, 99)};n++)"
        f"t.innerHTML+='<li class=\"{words.slug()}\">'+e[n]+'</li>';return t}}"
        for _ in range(functions)
    )
    return f"<script>{body}</script>\n"


def head(words: Words, title: str, weight: int) -> str:
    """A <head> with about `weight` bytes of inline styles and scripts."""
    description = words.phrase(12, 24)
    url = f"https://shop.example/{words.slug()}"
    data = {"@context": "https://schema.org", "@type": "WebPage", "name": title, "url": url}
    return f"""<head>
<meta charset="utf-8">
<title>{escape(title)} &ndash; Example Shop</title>
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="description" content="{escape(description)}">
<meta property="og:title" content="{escape(title)}">
<meta property="og:image" content="https://shop.example/media/{words.token()}.jpg">
<link rel="canonical" href="{url}">
<link rel="stylesheet" href="/static/{words.token()}.css">
<script type="application/ld+json">{json.dumps(data, ensure_ascii=False)}</script>
{style(words, 1 + weight // 100)}{script(words, 1 + weight // 250)}</head>
"""


def menu(words: Words) -> str:
    items = "".join(
        f'    <li class="menu__item">{_link(words)}</li>\n' for _ in range(words.randint(4, 12))
    )
    return f'<nav aria-label="{_text(words, 1, 2)}">\n  <ul class="menu">\n{items}  </ul>\n</nav>\n'


def article(words: Words) -> str:
    paragraphs = "\n    ".join(_paragraph(words) for _ in range(words.randint(2, 5)))
    return f"""<article class="story story--{words.slug()}" data-id="{words.token()}">
  <h2 class="title">{_text(words, 3, 8)}</h2>
  <figure>{_image(words)}<figcaption>{_text(words, 3, 9)}</figcaption></figure>
  <div class="story-content rich-text">
    {paragraphs}
  </div>
</article>
"""


def _card(words: Words) -> str:
    return f"""  <div class="card c{words.token()}" data-sku="{words.token()}">
    <div class="card__media"><a href="{_href(words)}">{_image(words)}</a></div>
    <div class="card__body">
      <h3 class="title card__title">{words.product()}</h3>
      <span class="price">&euro;{words.price()}</span>
      <button type="button" class="button button--small" aria-label="Add to basket">
        <svg viewBox="0 0 24 24" aria-hidden="true"><path d="M12 5v14M5 12h14"/></svg>
      </button>
    </div>
  </div>
"""


def cards(words: Words) -> str:
    grid = "".join(_card(words) for _ in range(words.randint(3, 8)))
    return f'<!-- {words.slug()} -->\n<section class="grid">\n{grid}</section>\n'


def table(words: Words) -> str:
    rows = "".join(
        f"  <tr><td>{words.product()}</td><td class=number>{words.price()}</td>"
        f"<td>{_text(words, 1, 5)}</td></tr>\n"
        for _ in range(words.randint(3, 12))
    )
    return f'<table class="data">\n  <tr><th>Item<th>Price<th>Notes</tr>\n{rows}</table>\n'


def form(words: Words) -> str:
    options = "".join(f"<option value={index}>{_text(words, 1, 2)}" for index in range(5))
    return f"""<form action="/{words.slug()}" method="post">
  <input type="hidden" name="token" value="{words.token()}">
  <label>{_text(words, 1, 3)} <input name='email' type=email required></label><br>
  <select name="topic">{options}</select>
</form>
"""


def widget(words: Words) -> str:
    return f'<div id="w{words.token()}"></div>\n{script(words, words.randint(5, 40))}'
