"""max_result and the budget on responses, selector lists and link extractors."""

import os
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from scrapy_streamhtml import LinkExtractor, StreamHtmlResponse
from scrapy_streamhtml._document import source
from streamhtml import Limits, Query, ResultTooLarge, every, parse
from streamhtml._css.states import language
from tests.support import memory
from tests.support.crawl import crawling, fetch
from tests.support.sanitizer import SANITIZED

PAGE = b"<a href=/1><b>12<a href=/2><b>34"
HOSTILE = b"".join(b"<a href=/%d><b>words " % number for number in range(42_000))


def response(body=PAGE, **options):
    return StreamHtmlResponse("http://a/", body=body, encoding="utf-8", **options)


def links(page, **options):
    found = LinkExtractor(unique=False, **options).extract_links(page)
    return [part for link in found for part in (link.url, link.text)]


@pytest.mark.parametrize(
    "read",
    [
        lambda page: [page.css("b").get()],
        lambda page: page.css("b").getall(),
        lambda page: page.css("b").re("<b>.*"),
        lambda page: page.css("b::text").getall(),
        lambda page: page.css("b").css("::text").getall(),
        lambda page: page.css("b").xpath("string()").getall(),
        lambda page: page.css("b").xpath("concat(., $end)", end="!").getall(),
        lambda page: page.xpath("//b[$all]/text()", all=True).getall(),
        lambda page: page.extract(Query({"it": every("b")}))["it"],
        links,
        lambda page: links(page, restrict_css="a"),
    ],
)
def test_a_call_may_return_exactly_max_result(read):
    expected = read(response())
    needed = len("".join(expected))
    assert read(response(limits=Limits(max_result=needed))) == expected
    with pytest.raises(ResultTooLarge):
        read(response(limits=Limits(max_result=needed - 1)))


@pytest.mark.parametrize("tree", ["lxml", "html5"])
def test_overlapping_markup_is_measured_exactly_after_a_drop(tree):
    def read(limits):
        page = response(b"<div>words &amp; more" * 600 + "<i>я</i>".encode(), **limits, tree=tree)
        divs = page.css("div")
        divs[500].drop()
        return divs.getall()

    expected = read({})
    needed = sum(len(each) * (1 if each.isascii() else 2) for each in expected)
    assert read({"limits": Limits(max_result=needed)}) == expected
    with pytest.raises(ResultTooLarge):
        read({"limits": Limits(max_result=needed - 1)})


@pytest.mark.parametrize(
    "read",
    [
        lambda page: page.css("a").getall(),
        lambda page: page.css("a").re(r"\w+"),
        lambda page: page.css("b").xpath("concat(., $end)", end="!"),
        lambda page: page.css("b").xpath(".//b", namespaces={"x": "y"}),
        lambda page: page.css("b") and page.extract(Query({"it": every("a", text=True)})),
    ],
)
def test_a_hostile_page_is_refused_before_its_results_are_made(read):
    with memory.at_most(100 * 2**20), pytest.raises(ResultTooLarge):
        read(response(HOSTILE))


@pytest.mark.parametrize("read", [links, lambda page: page.extract(Query({"it": every("a")}))])
def test_a_hostile_page_takes_little_more_memory_than_max_result(read):
    with memory.at_most(160 * 2**20), pytest.raises(ResultTooLarge):
        read(response(HOSTILE, limits=Limits(max_result=100 * 2**20)))


@crawling
async def test_the_setting(serve):
    url = serve({"/": PAGE}).url()
    page = (await fetch(url, settings={"STREAMHTML_MAX_RESULT": "9"})).response
    with pytest.raises(ResultTooLarge, match="STREAMHTML_MAX_RESULT"):
        page.css("a").getall()
    own = Query({"it": every(xpath="//b/..")}, limits=Limits(max_result=2**40))
    assert page.extract(own)["it"] == response().css("a").getall()


def test_process_value_does_not_use_up_the_budget():
    budget = 0.5 if SANITIZED else 0.05

    def slowly(url):
        end = time.thread_time() + budget
        while time.thread_time() < end:
            pass
        return url

    page = response(limits=Limits(budget=budget))
    assert links(page, restrict_css="a", process_value=slowly) == links(page, restrict_css="a")


@pytest.fixture
def parsing_thread(monkeypatch):
    """A thread that stays inside its response's parse until the test is over."""
    is_inside, may_go_on = threading.Event(), threading.Event()

    def build_tree(page, *args, build=source.build_tree, **options):
        if page == b"held":
            is_inside.set()
            may_go_on.wait(60)
        return build(page, *args, **options)

    monkeypatch.setattr(source, "build_tree", build_tree)
    thread = threading.Thread(target=lambda: response(b"held").css("p"))
    thread.start()
    assert is_inside.wait(60)
    yield
    may_go_on.set()
    thread.join()


def parse_in_every_way():
    page = response()
    position = parse(b"\0<p>\xe9", profile="source_mapped", tree="lxml").css("p")[0].position
    return len(page.css("a")), len(links(page)), page.selector.root.tag, position.offset


def test_threads_parse_at_the_same_time(parsing_thread):
    pool = ThreadPoolExecutor()
    try:
        assert pool.submit(parse_in_every_way).result(20) == (2, 4, "html", 1)
    finally:
        pool.shutdown(wait=False)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs os.fork")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_fork_beside_a_parsing_thread_can_parse(parsing_thread):
    if (child := os.fork()) == 0:
        status = 1
        try:
            signal.signal(signal.SIGALRM, signal.SIG_DFL)
            signal.alarm(20)
            status = int(parse_in_every_way() != (2, 4, "html", 1))
        finally:
            os._exit(status)
    assert os.waitpid(child, 0)[1] == 0


def test_no_lock_is_shared_while_a_query_reads_a_whole_page(monkeypatch):
    meeting = threading.Barrier(2, timeout=5)
    monkeypatch.setattr(language, "default_language", lambda tree: meeting.wait() * "" + "en")
    with ThreadPoolExecutor(2) as pool:
        found = pool.map(lambda _: len(response(tree="html5").css("html:lang(en)")), range(2))
        assert list(found) == [1, 1]
