"""Scrapy's link extractor on the engine, and fast paths for ordinary URLs."""
