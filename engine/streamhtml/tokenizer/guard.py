"""Keeps misuse from Python away from a Machine, which checks nothing itself."""

from threading import Lock


class FeedGuard:
    """Entered around each feed() and close(): one call at a time, and none after the end."""

    def __init__(self, owner: str) -> None:
        self.closed = False
        self._failed = False
        self._owner = owner
        self._lock = Lock()

    def __enter__(self) -> None:
        if not self._lock.acquire(blocking=False):
            raise RuntimeError(
                f"this {self._owner} is reading already: it cannot be fed from one of its own "
                "callbacks, nor by two threads at once"
            )
        if self.closed or self._failed:
            self._lock.release()
            state = "was ended by an earlier error" if self._failed else "is closed"
            raise ValueError(f"this {self._owner} {state}")

    def __exit__(self, error_type: object, *_: object) -> None:
        self._failed = error_type is not None
        self._lock.release()
