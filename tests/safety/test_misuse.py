"""Misuse from Python raises or gives an answer. Under `make sanitize`, nothing may overrun."""

import contextlib
import itertools
import mmap
import random
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib.machinery import EXTENSION_SUFFIXES

import pytest

import streamhtml
from scrapy_streamhtml import Selector
from streamhtml import DocumentClosed, Parser, Query, Rewriter, Tokenizer, every, first, parse
from streamhtml._xpath import regex
from tests.support import queries
from tests.support.fields import on_each_lane

PAGE = b"<ul>" + b"<li><a href=/a>caf&eacute;</a>" * 2000
COMPILED = {
    f"{name}.{key}": value
    for name, module in sorted(sys.modules.items())
    if "streamhtml" in name and module.__file__.endswith(tuple(EXTENSION_SUFFIXES))
    for key, value in vars(module).items()
    if callable(value) and value.__module__ == name
}
VALUES = [None, -1, 1, b"<a>", "a", (), parse("<p>a")._arena()]


def answers(function, most_arguments):
    for count in range(most_arguments + 1):
        for arguments in itertools.product(VALUES, repeat=count):
            with contextlib.suppress(Exception):
                yield function(*arguments)


def use_all_of(instance):
    for name in ["__len__", "__repr__", *(name for name in dir(instance) if name[0] != "_")]:
        with contextlib.suppress(Exception):
            list(answers(getattr(instance, name), 2))


def test_compiled_classes_and_functions_survive_any_arguments():
    made = 0
    for value in COMPILED.values():
        results = list(answers(value, 3))
        if isinstance(value, type):
            results = results[:3] + list(answers(lambda *a, c=value: c.__new__(c, *a), 2))[:3]
            made += len(results)
            for instance in results:
                use_all_of(instance)
    assert made > 50


@pytest.mark.parametrize("name", ["Element", "TextFragment", "SourceComment"])
def test_a_handlers_object_that_no_pass_made_is_expired(name):
    cls = getattr(streamhtml, name)
    with pytest.raises(ValueError, match="handler"):
        cls.__new__(cls).remove()


@pytest.fixture
def in_threads():
    """Runs functions at once, with frequent switches between them, and returns their results."""
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    with ThreadPoolExecutor(4) as pool:
        yield lambda *work: [future.result() for future in [pool.submit(each) for each in work]]
    sys.setswitchinterval(interval)


def test_a_document_can_be_closed_while_threads_read_it(in_threads):
    def read():
        with contextlib.suppress(DocumentClosed):
            while True:
                assert len(document.xpath("//a[re:test(., 'é')]/@href")) == 2000
                assert document.html == html

    html = parse(PAGE).html
    for _ in range(5):
        document = parse(PAGE)
        in_threads(read, read, lambda document=document: (document.text, document.close()))


@pytest.mark.parametrize(
    "start",
    [
        Parser,
        lambda: Tokenizer(object()),
        Query({"it": every("li:has(a)")}).session,
        Rewriter().on("a", element=lambda a, _: a.unwrap()).session,
    ],
    ids=["Parser", "Tokenizer", "Query", "Rewriter"],
)
def test_a_session_that_threads_share_serves_one_and_refuses_the_others(start, in_threads):
    def attempt(call, *arguments):
        try:
            call(*arguments)
        except (RuntimeError, ValueError) as error:
            return str(error)

    def work():
        return {attempt(session.feed, PAGE) for _ in range(5)} | {attempt(session.close)}

    session = start()
    outcomes = set().union(*in_threads(work, work, work))
    assert None in outcomes
    assert all("two threads" in text or "closed" in text for text in outcomes - {None})


@pytest.mark.parametrize("axis", queries.AXES)
def test_nodes_can_be_dropped_in_the_middle_of_a_query(axis, monkeypatch):
    """A regular expression is where a query lets another thread in."""

    def search(*_):
        if victims and rng.random() < 0.3:
            victims.pop().drop()
        return True

    monkeypatch.setattr(regex, "search", search)
    rng = random.Random(axis)
    for _ in range(40):
        page = Selector(text="<p>" + queries.page(rng))
        victims = list(page.css("body *"))
        rng.shuffle(victims)
        victims.pop().drop()  # The first drop copies the tree, and later ones change the copy.
        found = page.xpath(f"//body//*/{axis}::*[re:test(., 'a')][last()]")
        assert all(markup.startswith("<") for markup in found.getall())


@pytest.mark.parametrize("make", [bytearray, lambda page: memoryview(bytearray(page))])
def test_a_handler_may_change_the_buffer_that_is_being_read(make):
    def overwrite(*_):
        buffer[:] = bytes(len(buffer) if isinstance(buffer, memoryview) else 0)

    buffer = make(PAGE)
    assert Rewriter().on("ul", element=overwrite).rewrite(buffer) == PAGE


def test_a_document_outlives_the_map_that_it_was_read_from():
    with mmap.mmap(-1, len(PAGE)) as mapped:
        mapped[:] = PAGE
        document = parse(mapped)
    assert document.text == "café" * 2000


SURROGATES = "<p \ud800=\udfff><x\udc00>\udc00a\ud83d\ude00<!--\ud800-->"


@on_each_lane
def test_lone_surrogates_come_back_from_a_query(query_on_lane):
    query = query_on_lane({"markup": first("p"), "text": first("p", text=True)})
    found = query.extract(SURROGATES)
    assert found["markup"] == SURROGATES.replace("\udfff", '"\udfff"') + "</x\udc00></p>"
    assert found["text"] == "\udc00a\ud83d\ude00"


def test_lone_surrogates_pass_through_the_other_lanes():
    rewriter = Rewriter().on("p", text=lambda text, seen: seen.append(text.text))
    assert rewriter.rewrite(SURROGATES, seen := []) == SURROGATES.encode("utf-8", "surrogatepass")
    assert seen == ["\udc00a\ud83d\ude00"]
    document = parse(SURROGATES)
    assert document.xpath("substring(translate(//p, 'a', 'b'), 1, 2)") == ["\udc00b"]
    with pytest.raises(ValueError, match="XML compatible"):
        document.xpath("//*[. = '\ud800']")
