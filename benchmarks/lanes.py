"""The lanes: each way to read a page, with our engine and with the peers that offer it."""

from benchmarks import html5, parse, query, rewrite
from benchmarks.harness import OURS, Engine
from benchmarks.pages import LINKS, TWELVE_FIELDS

#: Keyed by the lane, then by the engine. Ours comes first, and then the main peer.
LANES: dict[str, dict[str, Engine]] = {
    "lxml tree": parse.PARSERS,
    "html5 tree": html5.PARSERS,
    "links": {
        OURS: query.on_whole_pages(query.query_of({"links": LINKS})),
        "Frostwork": query.with_frostwork({"links": LINKS}),
        "python-lolhtml": query.with_lolhtml,
    },
    "twelve fields": {
        OURS: query.on_whole_pages(query.query_of(TWELVE_FIELDS)),
        "Frostwork": query.with_frostwork(TWELVE_FIELDS),
    },
    "rewrite": rewrite.REWRITERS,
}
