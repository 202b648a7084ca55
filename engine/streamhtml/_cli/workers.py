"""--jobs: this process reads and prints, and others answer the pages, a batch at a time.

Each worker has a pipe of its own, so either side sees the other's death as the end of that pipe.
ProcessPoolExecutor and Pool share one, and wait forever if a worker dies while it is writing.
"""

import multiprocessing
import signal
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess

from streamhtml._cli.answering import Answerer
from streamhtml._cli.arguments import UsageError
from streamhtml._cli.pages import Complaint, Page, Unreadable

#: A batch is sent once it has this many pages or bytes. It then takes about ten milliseconds.
_BATCH_PAGES = 64
_BATCH_BYTES = 2**20
#: The batches that are not printed yet. With these, the others have work while one is slow.
_BATCHES_PER_WORKER = 4
#: A larger file is streamed in this process, so that neither it nor its values are held in memory.
_LARGEST_SENT = 16 * 2**20


def answer_in_workers(
    answer: Answerer, pages: Iterable[Page | Complaint], processes: int
) -> Generator[str | Complaint, None, None]:
    """The same lines as answer() gives for each page, in the same order."""
    with closing(_Pool(answer, processes)) as pool:
        try:
            for page in pages:
                if isinstance(page, Page) and page.size is None and not page.is_piped:
                    page = _held_if_small(page)
                if isinstance(page, Complaint) or page.size is not None:
                    yield from pool.add(page)
                else:
                    yield from pool.finish()
                    yield from answer(page)
        except UsageError:
            yield from pool.finish()
            raise
        yield from pool.finish()


@dataclass
class _Held:
    """A file's chunks, and the error that ended them."""

    chunks: list[bytes] = field(default_factory=list)
    error: Unreadable | None = None

    def __iter__(self) -> Iterator[bytes]:
        yield from self.chunks
        if self.error:
            raise self.error


def _held_if_small(page: Page) -> Page:
    held, size, rest = _Held(), 0, iter(page.chunks)
    try:
        for chunk in rest:
            held.chunks.append(chunk)
            size += len(chunk)
            if size > _LARGEST_SENT:
                return replace(page, chunks=chain(held, rest))
    except Unreadable as error:
        held.error = error
    return replace(page, chunks=held, size=size)


@dataclass(eq=False)
class _Batch:
    pages: list[Page | Complaint] = field(default_factory=list)
    size: int = 0
    is_sent: bool = False
    is_second_try: bool = False
    lines: list[str | Complaint] | None = None


class _Pool:
    """A worker has one batch at a time. It is never sent one while it writes, which would block."""

    def __init__(self, answer: Answerer, size: int) -> None:
        self._answer, self._size = answer, size
        self._workers: dict[Connection, BaseProcess] = {}
        self._busy: dict[Connection, _Batch] = {}
        self._unprinted: deque[_Batch] = deque()
        self._filling = _Batch()

    def add(self, page: Page | Complaint) -> Iterator[str | Complaint]:
        """Yields the lines that are ready. It waits for some if the workers have enough to do."""
        batch = self._filling
        batch.pages.append(page)
        batch.size += (page.size or 0) if isinstance(page, Page) else 0
        if len(batch.pages) == _BATCH_PAGES or batch.size >= _BATCH_BYTES:
            yield from self._submit(most_unprinted=self._size * _BATCHES_PER_WORKER)

    def finish(self) -> Iterator[str | Complaint]:
        return self._submit(most_unprinted=0)

    def close(self) -> None:
        for connection in list(self._workers):
            self._end(connection)

    def _submit(self, *, most_unprinted: int) -> Iterator[str | Complaint]:
        if self._filling.pages:
            self._unprinted.append(self._filling)
            self._filling = _Batch()
        while True:
            has_sent_all = self._send()
            while self._unprinted and (lines := self._unprinted[0].lines) is not None:
                self._unprinted.popleft()
                yield from lines
            if has_sent_all and len(self._unprinted) <= most_unprinted:
                return
            self._receive()

    def _send(self) -> bool:
        """Returns whether there was a worker for every batch."""
        for batch in self._unprinted:
            if batch.is_sent:
                continue
            if len(self._busy) == self._size:
                return False
            idle = self._workers.keys() - self._busy.keys()
            connection = idle.pop() if idle else self._start()
            self._busy[connection], batch.is_sent = batch, True
            with suppress(OSError):  # _receive() finds that the worker has died.
                connection.send(batch.pages)
        return True

    def _receive(self) -> None:
        ready = wait(list(self._busy))
        for connection in [each for each in self._busy if each in ready]:
            batch = self._busy.pop(connection)
            try:
                batch.lines = connection.recv()
            except (EOFError, OSError):
                self._try_again(batch, self._end(connection))

    def _try_again(self, batch: _Batch, exit_code: int | None) -> None:
        """Gives each page a batch of its own, so that only one that kills its worker is lost."""
        how = f"signal {-exit_code}" if exit_code and exit_code < 0 else f"status {exit_code}"
        name = batch.pages[0].name
        if batch.is_second_try:
            batch.lines = [Complaint(name, f"the process that was reading it ended with {how}")]
            return
        reason = f"a process ended with {how} here or soon after; its pages are read again"
        batch.lines = [Complaint(name, reason, is_failure=False)]
        after = self._unprinted.index(batch) + 1
        for page in reversed(batch.pages):
            self._unprinted.insert(after, _Batch([page], is_second_try=True))

    def _start(self) -> Connection:
        # The worker inherits this, so Ctrl-C interrupts only us, and we end the workers.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            ours, theirs = multiprocessing.Pipe()
            with theirs:
                arguments = (self._answer, theirs, [ours, *self._workers])
                worker = multiprocessing.Process(target=_work, args=arguments, daemon=True)
                worker.start()
        except BrokenPipeError:  # Starting a process flushes the output.
            raise
        except OSError as error:
            raise UsageError(f"cannot start {self._size} processes: {error.strerror}") from None
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
        self._workers[ours] = worker
        return ours

    def _end(self, connection: Connection) -> int | None:
        worker = self._workers.pop(connection)
        worker.kill()
        worker.join()
        connection.close()
        return worker.exitcode


def _work(answer: Answerer, connection: Connection, inherited: list[Connection]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows does not pass it on.
    for parents_end in inherited:
        parents_end.close()
    with suppress(EOFError, OSError):  # The command has been killed.
        while True:
            connection.send([line for page in connection.recv() for line in answer(page)])
