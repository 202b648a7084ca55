"""A Scrapy project, and beside it the sample apps of docs/samples.md.

The project is `shop`. `demo_site` is the site that it crawls, and `demo` compares its crawls.
The samples are `convert`, `save_site`, `proxy` and `reader`, and what they share is in
`sample_helpers`. The two groups have only `web` in common.
"""
