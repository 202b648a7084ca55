import json

from example_project.demo_site import shop
from example_project.web import listening
from tests.support.crawl import finish, start_scrapy
from tests.support.shared import PROJECT


def test_the_export_is_read_row_by_row():
    with listening(shop(products=0)) as site:
        process = start_scrapy(
            *("crawl", "offers", "--output=-:jsonl", "-a", "rows=1200"),
            cwd=PROJECT / "example_project",
            settings={"SHOP_URL": site},
        )
        items = list(map(json.loads, finish(process).splitlines()))
    assert len({item["url"] for item in items}) == len(items) == 1200
    assert {"name": "Product 1199", "url": f"{site}/products/1199", "price": "34.99"} in items
