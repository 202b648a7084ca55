"""Where a page can be cut without changing a query's result."""

from streamhtml.extraction.query import Query
from streamhtml.extraction.stream_lane import can_end_early
from streamhtml.limits import Limits


def obstacle_to_stopping(query: Query) -> str | None:
    """Why the query can never be done before the page's end, if that is so."""
    if not query.streamable:
        return f"it is not streamed. {query.explain()}"
    for verdict in query._verdicts:
        if not can_end_early(verdict):
            return f"its field {verdict.name!r}, {verdict.field!r}, needs the rest of the page"
    return None


class StopFinder:
    """Reads the UTF-8 of a page for a streamable query.

    Both methods return the offset to cut the page at, once that is known: the end of the first tag
    or comment after which the query is done. It does not depend on the chunks.
    """

    def __init__(self, query: Query, limits: Limits | None) -> None:
        if query._stream_lane is None:
            raise ValueError(f"this query cannot stop early: {obstacle_to_stopping(query)}")
        self._extraction = query._stream_lane.begin(query.limits or limits, find_stop=True)

    def feed(self, chunk: bytes) -> int | None:
        self._extraction.feed(chunk)
        return self._extraction.stopped_at

    def close(self) -> int | None:
        self._extraction.close()
        return self._extraction.stopped_at
