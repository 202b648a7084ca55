"""Where a page can be cut without changing a query's result."""

from contextlib import suppress

from streamhtml.errors import IncompleteDocument
from streamhtml.extraction._stream_lane import Verdict, all_verdicts, can_end_early
from streamhtml.extraction.query import Query
from streamhtml.limits import Limits


def obstacle_to_stopping(query: Query) -> str | None:
    """Why the query can never be done before the page's end, if that is so."""
    if query.tree == "html5":
        return "the html5 tree cannot be streamed"
    for verdict in all_verdicts(query._verdicts):
        if isinstance(verdict.how, str):
            return f"{_described(verdict)} needs the DOM, because {verdict.how}"
    for verdict in query._verdicts:
        if not can_end_early(verdict):
            return (
                f"{_described(verdict)} can gain a match until the page ends. Stop after a "
                "selector for what follows its last match, or after a query of first() fields"
            )
    return None


def _described(verdict: Verdict) -> str:
    field = verdict.field
    return f"the field {verdict.name!r}, {field.kind.name.lower()} {field.selector!r},"


class StopFinder:
    """Finds where a page, given as UTF-8, can be cut without changing a streamable query's result.

    Both methods return that offset once it is known, and None until then. It is the end of the
    first tag or comment after which the query is done, unless that tag closes the root element. It
    does not depend on how the page is split into chunks.
    """

    def __init__(self, query: Query, limits: Limits | None) -> None:
        if query._stream_lane is None:
            raise ValueError(f"this query cannot stop early: {obstacle_to_stopping(query)}")
        self._extraction = query._stream_lane.begin(
            query.limits or limits, from_str=False, url=None, find_stop=True
        )

    def feed(self, chunk: bytes) -> int | None:
        self._extraction.feed(chunk)
        return self._extraction.stopped_at

    def close(self) -> int | None:
        with suppress(IncompleteDocument):  # That is for whoever reads the page to raise.
            self._extraction.close()
        return self._extraction.stopped_at
