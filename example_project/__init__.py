"""The example Scrapy project, `shop`, with the site that it crawls and the demo."""
