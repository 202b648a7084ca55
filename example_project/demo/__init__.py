"""Crawls the demo shop with and without the add-on. Run it with `make demo`."""
