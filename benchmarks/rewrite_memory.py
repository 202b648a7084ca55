"""How much resident memory grows while a stream of 1 GB is rewritten."""

from collections.abc import Iterator

from benchmarks.harness import Setup
from benchmarks.resident_memory import Gauge, report_growth
from benchmarks.rewrite import add_rel
from streamhtml import Rewriter

SIZE = 10**9
ROW = '<li class="row"><a href="/items/{0}">Café {0}</a><x-{0}>{1}</x-{0}><!-- row -->\n'
ROWS_IN_CHUNK = 200
FILLER = "Some words that stand for the rest of a row. " * 5


def _stream() -> Iterator[bytes]:
    """Rows with names that never repeat, then one text node and one removed element of 100 MB."""
    size = first = 0
    yield b"<ul>"
    while size < SIZE * 0.8:
        rows = (ROW.format(number, FILLER) for number in range(first, first + ROWS_IN_CHUNK))
        chunk = "".join(rows).encode()
        first += ROWS_IN_CHUNK
        size += len(chunk)
        yield chunk
    for start, unit in (b"</ul><p>", b"long text "), (b"<aside>", b"<b>old</b>"):
        yield start
        for _ in range(SIZE // 10 // 50_000):
            yield unit * 5000


def _rewrite(gauge: Gauge) -> dict[str, str]:
    rewriter = Rewriter().on("a[href]", element=add_rel)
    rewriter.on("p", text=lambda text, _: text.replace(text.text.upper()))
    rewriter.on("aside", element=lambda element, _: element.remove())
    written = missed = 0
    session = rewriter.session()
    for chunk in gauge.watching(_stream()):
        output = session.feed(chunk)
        written += len(output)
        missed += chunk.count(b"<a ") - output.count(b"noopener")
    written += len(session.close())
    if missed:
        raise SystemExit("Not every link of the stream was rewritten.")
    return {"MB out": f"{written / 1e6:,.0f}"}


def run(setup: Setup) -> None:
    report_growth("`Rewriter`, one long stream", _rewrite)
