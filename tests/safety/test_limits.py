"""Each limit in each lane, just below and just above, and the other ways for work to end."""

import signal
import traceback
import tracemalloc
from functools import partial

import pytest

from scrapy_streamhtml import StreamHtmlResponse
from streamhtml import (
    BudgetExceeded,
    InputTooLarge,
    Limits,
    Parser,
    Query,
    Rewriter,
    Scanner,
    TokenTooLarge,
    TooDeep,
    TooManyNodes,
    count,
    parse,
    tokenize,
)
from tests.support import memory
from tests.support.sanitizer import SANITIZED, slow_when_sanitized


def with_parse(tree, page, limits):
    return len(parse(page, tree=tree, encoding="utf-8", limits=limits).css("b"))


def with_response(tree, page, limits):
    options = {"encoding": "utf-8", "tree": tree, "limits": limits or Limits()}
    return len(StreamHtmlResponse("data:,", body=page, **options).css("b"))


def query(limits, **options):
    return Query({"it": count("b")}, limits=limits, **options)


def with_query(tree, page, limits):
    return query(limits, tree=tree).extract(page, encoding="utf-8")["it"]


def scanner(cls, limits):
    return cls(limits=limits).on("b", element=lambda _, found: found.append(1))


def with_rewriter(page, limits):
    scanner(Rewriter, limits).rewrite(page, found := [], encoding="utf-8")
    return len(found)


def with_tokenize(page, limits):
    tokens = tokenize(page, encoding="utf-8", limits=limits)
    return sum(getattr(token, "name", None) == "b" for token in tokens)


def byte_by_byte(session, page):
    for index in range(len(page)):
        session.feed(page[index : index + 1])
    return session.close()


def with_parser(tree, page, limits):
    return len(byte_by_byte(Parser(tree=tree, limits=limits), page).css("b"))


def with_session(tree, page, limits):
    return byte_by_byte(query(limits, tree=tree).session(), page)["it"]


def with_rewrite_session(page, limits):
    byte_by_byte(scanner(Rewriter, limits).session(found := []), page)
    return len(found)


# Each lane returns how many <b> it has found.
TREES = {
    "parse, lxml": partial(with_parse, "lxml"),
    "parse, html5": partial(with_parse, "html5"),
    "response, lxml": partial(with_response, "lxml"),
    "response, html5": partial(with_response, "html5"),
    "Query on the DOM": partial(with_query, "html5"),
}
STREAMS = {
    "Query": partial(with_query, "lxml"),
    "Scanner": lambda page, limits: len(scanner(Scanner, limits).scan(page, [], encoding="utf-8")),
    "Rewriter": with_rewriter,
}
FED_TREES = {
    "Parser, lxml": partial(with_parser, "lxml"),
    "Parser, html5": partial(with_parser, "html5"),
    "session on the DOM": partial(with_session, "html5"),
}
FED_STREAMS = {
    "session": partial(with_session, "lxml"),
    "rewrite session": with_rewrite_session,
    "tokenize": with_tokenize,
}
WHOLE = TREES | STREAMS
LANES = WHOLE | FED_TREES | FED_STREAMS

PAGE = b"<html><head></head><body>" + b"<b>" * 7 + b"<b id=" + b"x" * 93 + b">text"
NEEDED = {InputTooLarge: len(PAGE), TooManyNodes: 12, TooDeep: 10, TokenTooLarge: 100}


@pytest.mark.parametrize("error", NEEDED)
@pytest.mark.parametrize("lane", LANES)
def test_a_limit_allows_exactly_its_value(lane, error):
    read, limit = LANES[lane], NEEDED[error]
    assert read(PAGE, Limits(**{error.name: limit})) == 8
    if error in (InputTooLarge, TooManyNodes) and lane not in TREES | FED_TREES:
        assert read(PAGE, Limits(**{error.name: 1})) == 8
    else:
        with pytest.raises(error, match=f"STREAMHTML_{error.name.upper()}"):
            read(PAGE, Limits(**{error.name: limit - 1}))


@pytest.mark.parametrize("lane", LANES)
def test_the_budget_holds(lane):
    assert LANES[lane](PAGE, Limits(budget=60)) == 8
    with pytest.raises(BudgetExceeded):
        LANES[lane](PAGE * 50, Limits(budget=1e-9))


@pytest.mark.parametrize("page", ["é" * 10**6, b"\xe9" * 10**6, bytearray(10**6)], ids=type)
@pytest.mark.parametrize(
    "read",
    [
        lambda page, limits: parse(page, limits=limits),
        lambda page, limits: Parser(limits=limits).feed(page),
        lambda page, limits: query(limits, tree="html5").extract(page),
        lambda page, limits: query(limits, tree="html5").session().feed(page),
    ],
    ids=["parse", "Parser", "extract", "session"],
)
def test_oversized_input_is_neither_copied_nor_decoded(read, page):
    tracemalloc.start()
    try:
        with pytest.raises(InputTooLarge) as caught:
            read(page, Limits(max_input=len(page) - 1))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert caught.value.size == len(page)
    assert peak < len(page) / 2


@memory.needs_glibc
@pytest.mark.parametrize("lane", WHOLE)
def test_a_failed_allocation_is_a_memory_error(lane):
    page = b"<i>" * 50_000_000
    with memory.at_most(100 * 2**20), pytest.raises(MemoryError):
        WHOLE[lane](page, Limits(max_depth=len(page), max_nodes=len(page)))
    assert WHOLE[lane](PAGE, None) == 8


def assert_interrupted(work):
    """Without the engine's own look, the signal would be noticed only when the work is over."""
    previous = signal.signal(signal.SIGVTALRM, signal.default_int_handler)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.05)
    try:
        with pytest.raises(KeyboardInterrupt) as caught:
            work()
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert traceback.extract_tb(caught.tb)[-1].name.endswith("read_clock")


needs_timers = pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs signal.setitimer")


@pytest.fixture(scope="module")
def long_page():
    return b"</x>" * (5_000_000 if SANITIZED else 50_000_000)


@needs_timers
@pytest.mark.parametrize("lane", WHOLE)
def test_ctrl_c_interrupts_a_long_page(lane, long_page):
    assert_interrupted(lambda: WHOLE[lane](long_page, None))


@needs_timers
@slow_when_sanitized
def test_ctrl_c_interrupts_a_long_query():
    response = StreamHtmlResponse(
        "data:,", body=b"<div>" * 100_000, limits=Limits(max_result=2**50)
    )
    divs = response.css("div")
    assert_interrupted(lambda: response.xpath("//*/ancestor::*[position() > 1]"))
    assert_interrupted(lambda: divs.css("[id]"))
    assert_interrupted(divs.getall)
