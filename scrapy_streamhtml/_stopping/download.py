"""One response's bytes as they arrive: where it is cut, and whether to read on."""

from scrapy_streamhtml._http.codings import CODING_ERRORS, Decoder, TooLarge
from scrapy_streamhtml._stopping.cutter import Cutter

_UNREADABLE: tuple[type[Exception], ...] = (*CODING_ERRORS, TooLarge)


class Download:
    """`length` is the Content-Length, if any, and a `max_size` of 0 is no limit."""

    def __init__(self, *, length: int | None, max_size: float, drain_bytes: int) -> None:
        self.length = length
        self.received = 0
        #: The decompressed body up to the cut, once that is known.
        self.kept: bytes | None = None
        self._limit = max_size
        self._drain_bytes = drain_bytes
        self._search: tuple[Decoder, Cutter] | None = None
        self._received_at_cut = 0

    def search(self, codings: list[bytes], cutter: Cutter) -> None:
        """Without this, the download is only counted."""
        self._search = Decoder(codings, self._limit), cutter

    def give_up(self) -> None:
        self._search = None

    def feed(self, data: bytes) -> None:
        """Raises TooLarge or LimitExceeded if the cut cannot be had within the limits."""
        self.received += len(data)
        if self._search:
            self._look_for_cut(data, *self._search)
        if self.kept is None and not self._search and self._is_too_large():
            raise TooLarge(decompressed=False)

    @property
    def is_complete(self) -> bool:
        return self.received == self.length

    def is_worth_draining(self) -> bool:
        """Whether so little may follow the cut that reading it beats opening a new connection."""
        if self._is_too_large() or not self._drain_bytes:
            return False
        return (self.length or self.received) - self._received_at_cut <= self._drain_bytes

    def _is_too_large(self) -> bool:
        return 0 < self._limit < max(self.received, self.length or 0)

    def _look_for_cut(self, data: bytes, decoder: Decoder, cutter: Cutter) -> None:
        try:
            for piece in decoder.decode(data):
                if cut := cutter.feed(piece):
                    self.kept, self._received_at_cut = cut.body, self.received
                if cut or cutter.gave_up:
                    self._search = None
                    return
        except _UNREADABLE:
            # Scrapy forgives some damage, and has its own error for a body that expands too far.
            # So what becomes of this body is left to it.
            self.give_up()
