BOT_NAME = "shop"
SPIDER_MODULES = ["shop.spiders"]

# This line is all that puts the project on the engine.
ADDONS = {"scrapy_streamhtml.Addon": 500}

# Where `python -m example_project.demo_site` serves the site.
SHOP_URL = "http://127.0.0.1:8750/"

FEED_EXPORT_ENCODING = "utf-8"
HTTPPROXY_ENABLED = False
TELNETCONSOLE_ENABLED = False
