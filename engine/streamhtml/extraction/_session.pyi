from typing import Any

from streamhtml._stream.extractor import Extraction
from streamhtml.extraction._stream_lane import StreamLane
from streamhtml.extraction.fields import Found
from streamhtml.extraction.query import Query

class Session:
    """Runs a query on one page that arrives in chunks. `Query.session()` creates it.

    Call `feed()` with each chunk, and then `close()` for the result.
    """

    _iterates: bool
    def __init__(self, query: Query, encoding: str | None, url: str | None = None) -> None: ...
    @property
    def _query(self) -> Query: ...
    @property
    def _lane(self) -> StreamLane | None: ...
    @property
    def _extraction(self) -> Extraction | None: ...
    @property
    def done(self) -> bool:
        """Whether no later byte can change the result. Further chunks are then ignored."""
    def feed(self, chunk: str | bytes | bytearray | memoryview) -> None:
        """Reads the next chunk of the page, which may have any size.

        The chunks of one page must be all bytes or all str.
        """
    def close(self) -> dict[str, Any]:
        """Ends the page, and returns a dict with the value of each field.

        A second call returns the same result.
        """
    def _finish(self) -> Found: ...
    def _find_settled(self) -> list[Any]: ...
