import subprocess
import sys
from collections import deque

import pytest

from corpus.awkward import SHAPES
from streamhtml import Query, Rewriter, every, parse
from tests.support import memory

soak = pytest.importorskip("benchmarks.soak")


def test_every_use_in_the_soak_ends_well_or_in_an_expected_error():
    assert len(set(soak.visit(500, 0))) == 500


@memory.needs_glibc
def test_responses_leave_nothing_behind():
    def in_use(seed):
        deque(soak.visit(4000, seed), maxlen=0)
        return memory.allocated(), sys.getallocatedblocks()

    (bytes_before, blocks_before), (bytes_after, blocks_after) = in_use(1), in_use(2)
    # Each use has 250 turns, so one that lost a buffer, or two objects, each time would show.
    assert bytes_after - bytes_before < 100_000
    assert blocks_after - blocks_before < 400


def use_everything(page):
    for tree in ("lxml", "html5"):
        body = parse(page, tree=tree).css("body")[0]
        body.xpath("count(//@* | //*[@src = 'a'])")
        assert body.html
        assert body.xpath("string-length()")
        assert [element.attrs for element in body.css("body > :first-child")]
    Query({"it": every("body")}).extract(page)
    Rewriter().on("a", element=lambda a, _: a.remove()).rewrite(page)


@memory.needs_glibc
@pytest.mark.parametrize(
    "page",
    [
        *(SHAPES[name] for name in ["plain", "deep_divs", "many_attributes", "huge_attribute"]),
        lambda size: b"<div " + b"A" * size + b">",
        lambda size: b"<div title='" + b"&amp;" * (size // 5) + b"'>",
    ],
)
def test_pools_give_back_what_one_huge_page_took(page):
    use_everything(page(1000))
    before = memory.allocated()
    use_everything(page(5_000_000))
    assert memory.allocated() - before < 3_000_000


def test_spare_selectors_are_kept_only_for_queries_that_would_reuse_them():
    script = """if True:
        import sys
        from scrapy_streamhtml import Selector

        def use(times):
            for _ in range(times):
                Selector(text="<p>a</p>").root

        use(10)
        before = sys.getallocatedblocks()
        use(1500)
        print(sys.getallocatedblocks() - before)
    """
    assert int(subprocess.check_output([sys.executable, "-c", script])) < 500
