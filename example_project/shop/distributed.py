"""Settings for workers that share one queue and one duplicate filter through scrapy-redis.

Start as many as you like with ``SCRAPY_PROJECT=distributed scrapy crawl heads``.
"""

from .settings import *  # noqa: F403

REDIS_URL = "redis://127.0.0.1:6379"
SCHEDULER = "scrapy_redis.scheduler.Scheduler"
DUPEFILTER_CLASS = "scrapy_redis.dupefilter.RFPDupeFilter"

# Without this, the first worker to finish would clear the shared queue and duplicate filter.
SCHEDULER_PERSIST = True

# A worker that finds the queue empty waits this many seconds for the others to add to it.
EXTENSIONS = {"shop.extensions.WaitForWork": 500}
SHOP_IDLE_SECONDS = 10
