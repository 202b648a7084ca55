import pytest
from scrapy import Spider
from scrapy.exceptions import ScrapyDeprecationWarning
from scrapy.statscollectors import DummyStatsCollector, MemoryStatsCollector
from scrapy.utils.test import get_crawler

from scrapy_streamhtml._compat.crawling import stats

ADDON = {"ADDONS": {"scrapy_streamhtml.Addon": 500}}


def use(collector):
    collector.inc_value("a", 2, start=1)
    collector.set_stats({**collector.get_stats(), "b": 1})
    collector.max_value("b", 5)
    collector.min_value("c", 5)
    with pytest.warns(ScrapyDeprecationWarning, match="inc_value") as caught:
        collector.inc_value("a", spider=Spider("any"))
    return collector.get_stats(), str(caught[0].message), caught[0].filename


def test_it_counts_and_warns_as_scrapys_does():
    crawler = get_crawler(settings_dict=ADDON)
    assert type(crawler.stats) is stats.MemoryStatsCollector
    assert use(type(crawler.stats)(crawler)) == use(MemoryStatsCollector(crawler))


class LaterAddon:
    def update_settings(self, settings):
        settings.set("STATS_CLASS", DummyStatsCollector, "addon")


@pytest.mark.parametrize(
    "settings",
    [
        ADDON | {"STATS_CLASS": DummyStatsCollector},
        {"ADDONS": ADDON["ADDONS"] | {LaterAddon: 600}},
    ],
)
def test_another_collector_is_kept(settings):
    assert type(get_crawler(settings_dict=settings).stats) is DummyStatsCollector
