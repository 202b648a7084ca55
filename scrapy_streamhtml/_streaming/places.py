"""Holds streams to the limit of concurrent requests for their domain.

With the asyncio reactor, Scrapy starts a download slot's whole queue once one place is free. That
is brief for pages but would last for streams, so they are admitted here one place at a time.
"""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any

from scrapy import Request
from scrapy.utils.defer import maybe_deferred_to_future
from twisted.internet.defer import Deferred

from scrapy_streamhtml._compat.streaming import concurrency_of, queued_in
from scrapy_streamhtml._streaming.stream import Stream


@dataclass
class _Domain:
    admitted: set[Stream] = field(default_factory=set)
    waiting: dict[Stream, Deferred[None]] = field(default_factory=dict)


class Places:
    def __init__(self) -> None:
        self._domains: defaultdict[Any, _Domain] = defaultdict(_Domain)

    async def take(self, stream: Stream, slot: Any) -> None:
        turn = self._domains[slot].waiting[stream] = Deferred()
        self._admit_next(slot)
        if not turn.called:
            await maybe_deferred_to_future(turn)

    def leave(self, stream: Stream, slot: Any) -> None:
        self._domains[slot].admitted.discard(stream)
        self._domains[slot].waiting.pop(stream, None)
        self._admit_next(slot)

    def queued_behind(self, stream: Stream, slot: Any) -> list[Request]:
        domain = self._domains.get(slot)
        # The queue also moves on through any place that no stream holds.
        if not domain or stream not in domain.admitted or self._has_room(slot):
            return []
        return [*queued_in(slot), *(each.request for each in domain.waiting)]

    def _has_room(self, slot: Any) -> bool:
        return len(self._domains[slot].admitted) < concurrency_of(slot)

    def _admit_next(self, slot: Any) -> None:
        domain = self._domains[slot]
        while domain.waiting and self._has_room(slot):
            stream = next(iter(domain.waiting))
            domain.admitted.add(stream)
            domain.waiting.pop(stream).callback(None)
        if not domain.admitted:
            self._domains.pop(slot, None)
