"""The example Scrapy project `shop`, the site that it crawls, the demo and the sample apps."""
