"""Quicker ways along the path from a callback's output to Scrapy's scheduler.

Each has the same effects as Scrapy's code, in the same order.
"""
