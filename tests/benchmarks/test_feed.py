import gc
import mmap

import pytest

from benchmarks import feed
from benchmarks.resident_memory import STATM, Gauge
from streamhtml import Query, count

pytestmark = pytest.mark.skipif(not STATM.exists(), reason=f"there is no {STATM}")


def test_the_values_of_a_short_feed_are_right():
    assert feed.read_feed(Gauge(), 2000) == {"rows": "2,000"}


def test_a_wrong_total_ends_the_benchmark(monkeypatch):
    monkeypatch.setattr(feed, "TOTALS", Query({**feed.TOTALS.fields, "bargains": count("li")}))
    with pytest.raises(SystemExit, match="The feed gave 50 rows"):
        feed.read_feed(Gauge(), 50)


def test_the_gauge_sees_what_is_kept():
    gc.collect()
    gauge = Gauge()
    # The allocator could serve bytes() from memory that earlier tests have freed.
    with mmap.mmap(-1, 40_000_000) as kept:
        for chunk in gauge.watching([b"a" * 100_000] * 400):
            kept.write(chunk)
        assert gauge.growth > 0.75 * len(kept)
