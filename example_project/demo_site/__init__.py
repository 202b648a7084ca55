"""The shop that the example project crawls. Serve it with `python -m example_project.demo_site`."""

from aiohttp import web

from example_project.demo_site.export_page import send_export
from example_project.demo_site.product_pages import product_page
from example_project.demo_site.search_pages import search_page
from example_project.web import Handler

PAGE_SIZE = 400_000
_PER_LISTING = 20


def shop(products: int = 100, *, page_size: int = PAGE_SIZE) -> Handler:
    """The aiohttp handler that serves the listings, the products, the search and the export."""
    pages = routes(products, page_size=page_size)

    async def respond(request: web.BaseRequest) -> web.StreamResponse:
        if request.path == "/export":
            return await send_export(request)
        if request.path == "/search":
            page = search_page(request.query.get("q", ""))
        elif request.path in pages:
            page = pages[request.path]
        else:
            raise web.HTTPNotFound
        return web.Response(body=page, content_type="text/html", charset="utf-8")

    return respond


def routes(products: int = 100, *, page_size: int = PAGE_SIZE) -> dict[str, bytes]:
    """Maps the path of each listing and each product to its page."""
    pages = {f"/products/{number}": product_page(number, page_size) for number in range(products)}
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
