"""Benchmarks. Each checks its values, then times the engines against each other in one run."""

import os

# Scrapy's cookies and scrapy-poet would have tldextract download the public suffix list.
os.environ["TLDEXTRACT_PUBLIC_SUFFIX_LIST_URLS"] = ""
