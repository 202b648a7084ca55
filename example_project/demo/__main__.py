"""Crawls the demo shop three times: with stock Scrapy, with the add-on, and stopping early."""

import sys
from typing import Any

from example_project.demo.runner import crawl
from example_project.demo_site import PAGE_SIZE, shop
from example_project.web import listening

_ITEMS_SHOWN = 3


def _show_items(items: list[dict[str, Any]]) -> None:
    for item in items[:_ITEMS_SHOWN]:
        print()
        for name, value in item.items():
            text = f"{len(value)} values: {value}" if isinstance(value, list) else value
            print(f"  {name:12} {text:.80}")
    print(f"\n  ... and {len(items[_ITEMS_SHOWN:])} more items\n")


def main(products: int = 100, *, page_size: int = PAGE_SIZE) -> None:
    """Prints some items and the times, or exits with an error if the crawls' items differ."""
    with listening(shop(products, page_size=page_size)) as site:
        print(f"Crawling {products} products at {site}/", flush=True)
        stock = crawl("products", SHOP_URL=site, ADDONS={})
        ours = crawl("products", SHOP_URL=site)
        heads = crawl("heads", SHOP_URL=site)

    _show_items(ours.items)
    if len(stock.items) != products or ours.items != stock.items:
        sys.exit("The add-on's items differ from stock Scrapy's.")
    if heads.items != [
        {name: item[name] for name in ("url", "name", "description")} for item in stock.items
    ]:
        sys.exit("The items taken from the heads differ from stock Scrapy's.")

    saved = heads.stats["streamhtml/bytes_saved"]
    whole = stock.stats["downloader/response_bytes"]
    print(f"Stock Scrapy        {stock.seconds:5.2f} s")
    print(
        f"With the add-on     {ours.seconds:5.2f} s, {stock.seconds / ours.seconds:.1f} times "
        f"as fast, and all {products} items are the same"
    )
    print(
        f"Metadata only       {heads.seconds:5.2f} s, {saved:,} of {whole:,} bytes saved "
        f"({saved / whole:.0%})"
    )


if __name__ == "__main__":
    main()
