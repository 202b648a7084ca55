BOT_NAME = "shop"
SPIDER_MODULES = ["shop.spiders"]

# This is the only line that a project needs in order to use scrapy-streamhtml.
ADDONS = {"scrapy_streamhtml.Addon": 500}

# Where `python -m example_project.demo_site` serves the site.
SHOP_URL = "http://127.0.0.1:8750/"

FEED_EXPORT_ENCODING = "utf-8"
HTTPPROXY_ENABLED = False
TELNETCONSOLE_ENABLED = False
