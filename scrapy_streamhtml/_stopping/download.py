"""One response's bytes as they arrive: where it is cut, and whether to read on."""

from time import monotonic

from scrapy_streamhtml._stopping.codings import CODING_ERRORS, Decoder, TooLarge
from scrapy_streamhtml._stopping.cutter import Cut, Cutter

#: How long to read on in the hope that a body of unknown length is about to end.
_DRAIN_SECONDS = 1.0


class Download:
    """`length` is the Content-Length, if any, and a `max_size` of 0 is no limit."""

    def __init__(self, *, length: int | None, max_size: float, drain_bytes: int) -> None:
        self.length = length
        self.received = 0
        self.cut: Cut | None = None
        self.max_size = max_size
        self._drain_bytes = drain_bytes
        self._search: tuple[Decoder, Cutter] | None = None
        self._received_at_cut = 0
        self._time_at_cut = 0.0

    def search(self, codings: list[bytes], cutter: Cutter) -> None:
        """Without this, the download is only counted."""
        self._search = Decoder(codings, self.max_size), cutter

    def give_up(self) -> None:
        self._search = None

    def feed(self, data: bytes) -> None:
        """Raises TooLarge or LimitExceeded if the cut cannot be had within the limits."""
        self.received += len(data)
        if self._search:
            self._look_for_cut(data, *self._search)
        if not (self.cut or self._search) and self._is_too_large():
            raise TooLarge(decompressed=False)

    def is_worth_stopping(self) -> bool:
        if self.cut is None or self.received == self.length:
            return False
        if self._is_too_large() or not self._drain_bytes:
            return True
        if self.length is not None:
            return self.length - self._received_at_cut > self._drain_bytes
        return (
            self.received - self._received_at_cut > self._drain_bytes
            or monotonic() - self._time_at_cut > _DRAIN_SECONDS
        )

    def _is_too_large(self) -> bool:
        return 0 < self.max_size < max(self.received, self.length or 0)

    def _look_for_cut(self, data: bytes, decoder: Decoder, cutter: Cutter) -> None:
        try:
            for piece in decoder.decode(data):
                self.cut = cutter.feed(piece)
                if self.cut or cutter.gave_up:
                    self._search = None
                    self._received_at_cut, self._time_at_cut = self.received, monotonic()
                    return
        except CODING_ERRORS:
            # Scrapy forgives some damage, so what becomes of this body is left to it.
            self.give_up()
