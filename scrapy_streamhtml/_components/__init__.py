"""What the add-on and the middleware put into Scrapy, beside or in place of its own parts."""
