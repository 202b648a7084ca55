"""A Scrapy project that crawls the demo site."""
