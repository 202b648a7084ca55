"""The shop that the example project crawls. Serve it with `python -m example_project.demo_site`."""

from contextlib import suppress

from corpus import generate_page
from corpus.server import Route, Site
from example_project.search_pages import search

PORT = 8750
_PER_LISTING = 20


def routes(products: int = 100, page_size: int = 400_000) -> dict[str, Route]:
    pages: dict[str, Route] = {
        f"/products/{number}": generate_page(page_size, seed=number) for number in range(products)
    }
    for first in range(0, products, _PER_LISTING):
        pages[_listing_path(first)] = _listing(first, products)
    return pages


def _listing_path(first: int) -> str:
    return f"/from/{first}" if first else "/"


def _listing(first: int, products: int) -> bytes:
    end = min(first + _PER_LISTING, products)
    links = "".join(
        f'<li><a class="product" href="/products/{number}">Product {number}</a></li>\n'
        for number in range(first, end)
    )
    more = f'<a rel="next" href="{_listing_path(end)}">More</a>' if end < products else ""
    return f"<!DOCTYPE html>\n<title>Example Shop</title>\n<ul>\n{links}</ul>\n{more}".encode()


if __name__ == "__main__":
    with Site({**routes(), "/search": search}, port=PORT) as site, suppress(KeyboardInterrupt):
        print(f"Serving the shop at {site.url()}", flush=True)
        site.serve_forever()
