"""Item loaders on the engine."""

import scrapy.loader

from scrapy_streamhtml.selector import Selector


class ItemLoader(scrapy.loader.ItemLoader):
    """Scrapy's ItemLoader. Given a response, it shares that response's parse."""

    default_selector_class = Selector
