"""The budget is the CPU time that the thread spends in the engine, and nothing else."""

import signal
import time
from contextlib import contextmanager

import pytest

from streamhtml import BudgetExceeded, Limits, Query, Rewriter, Scanner, count, parse
from streamhtml._stream.head import HeadFinder
from tests.support.sanitizer import SANITIZED

BUDGET = 1.0 if SANITIZED else 0.2
LIMITS = Limits(budget=BUDGET)


@contextmanager
def paused_once():
    """Holds the thread for longer than the budget, at the engine's next look for signals."""
    pauses = []

    def pause(_, frame):
        pauses.append(frame)
        time.sleep(1.2 * BUDGET)

    previous = signal.signal(signal.SIGVTALRM, pause)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0.01)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, previous)
    assert pauses


def burn(seconds):
    end = time.thread_time() + seconds
    while time.thread_time() < end:
        pass


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="needs signal.setitimer")
def test_a_pause_does_not_use_up_the_budget():
    document = parse("<div>" * 100_000, limits=LIMITS)
    started = time.thread_time()
    with paused_once(), pytest.raises(BudgetExceeded):
        document.xpath("//*/ancestor::*[position() > 1]")
    assert time.thread_time() - started >= 0.9 * BUDGET


@pytest.mark.parametrize("cls", [Scanner, Rewriter])
@pytest.mark.parametrize("calls", [2, 2000])
def test_handlers_do_not_count(cls, calls):
    def handler(_, found):
        found.append(burn(1.2 * BUDGET / calls))

    session = cls(limits=LIMITS).on("p", element=handler).session(found := [])
    session.feed("<p>" * calls)
    session.close()
    assert len(found) == calls


def test_there_is_a_budget_unless_it_is_lifted():
    assert (Limits().budget, Limits(budget=None).budget) == (10, None)


READERS = {
    "query": lambda limits: Query({"it": count("p.a")}, limits=limits).session(),
    "scanner": lambda limits: Scanner(limits=limits).on("b", element=print).session(),
    "rewriter": lambda limits: Rewriter(limits=limits).on("b", element=print).session(),
    "head": HeadFinder,
}


@pytest.mark.parametrize("reader", READERS)
def test_a_one_pass_reader_gets_its_budget_anew_for_each_16_mib(reader):
    piece = (b"<meta class=b>" + b" " * 50) * 2**14

    def read(mebibytes, budget):
        session, started = READERS[reader](Limits(budget=budget)), time.thread_time()
        for _ in range(mebibytes):
            session.feed(piece)
        return time.thread_time() - started

    once = read(16, None)
    assert read(16 * 12, 4 * once) > 4 * once
    with pytest.raises(BudgetExceeded):
        read(16, once / 8)


def test_short_stretches_add_up_between_waits():
    session = Query({"it": count("p")}, limits=Limits(budget=0.002)).session()
    with pytest.raises(BudgetExceeded):  # noqa: PT012
        for _ in range(2000):
            session.feed(b"<p>a" * 1000)
            time.sleep(0.002)
