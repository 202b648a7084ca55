"""Scrapy's link extraction and w3lib's URL escaping, with fast paths for ordinary URLs."""
