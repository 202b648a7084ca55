"""Scanner reads a page through handlers as it streams by, and Rewriter edits it."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from functools import lru_cache
from typing import Any, TypeVar

from streamhtml._encoding.transcoding import Chunk, Transcoder
from streamhtml._rewriting.dispatcher import Pass
from streamhtml._rewriting.original_bytes import OriginalBytes
from streamhtml._rewriting.rules import CommentHandler, ElementHandler, Rule, TextHandler
from streamhtml._rewriting.sessions import RewriteSession, ScanSession, rewritten
from streamhtml._stream.program import Program
from streamhtml._stream.start_tags import compile_start_tags, start_tag_routes
from streamhtml.limits import Limits, check_limits

Self = TypeVar("Self", bound="_Handlers")


@lru_cache(maxsize=256)
def _program(selectors: tuple[str, ...]) -> Program:
    """Kept apart from the handlers, so that those are copied and pickled as their definition."""
    return compile_start_tags(selectors)


class _Handlers:
    def __init__(self, *, scripting: bool = False, limits: Limits | None = None) -> None:
        """With `scripting`, the content of ``<noscript>`` is text."""
        self._scripting = scripting
        self.limits = check_limits(limits)
        self._rules: tuple[Rule, ...] = ()

    def on(
        self: Self,
        selector: str | None,
        *,
        element: ElementHandler | None = None,
        text: TextHandler | None = None,
        end: ElementHandler | None = None,
        comment: CommentHandler | None = None,
        collect_text: bool = False,
    ) -> Self:
        """Registers handlers for the elements that a CSS selector matches, and returns self.

        Each is called with a part of the page and the caller's state: `element` at the start tag,
        `end` where the element ends, `text` and `comment` for those anywhere inside it. With
        `collect_text`, the element has its whole ``text`` at its end. The selector None stands
        for the whole page.
        """
        rule = Rule(selector, element, text, end, comment, collect_text)
        rule.check()
        if selector is not None:
            start_tag_routes(selector)
        self._rules += (rule,)
        return self

    def _new_pass(self, state: Any, encoding_at: Callable[[int], str | None] | None = None) -> Pass:
        rules = self._rules
        program = _program(tuple([rule.selector for rule in rules if rule.selector is not None]))
        return Pass(program, rules, state, self._scripting, self.limits, encoding_at)


class Scanner(_Handlers):
    """Calls handlers for the parts of a page, without keeping it. Threads may share one."""

    def scan(self, body: Chunk, state: Any = None, *, encoding: str | None = None) -> Any:
        """Reads a whole page, and returns `state`."""
        session = self.session(state, encoding=encoding)
        session.feed(body)
        session.close()
        return state

    def session(self, state: Any = None, *, encoding: str | None = None) -> ScanSession:
        """For one page that arrives in chunks."""
        return ScanSession(Transcoder(encoding, drops_str_mark=True), self._new_pass(state))


class Rewriter(_Handlers):
    """Passes a page on with the edits that its handlers make. Threads may share one.

    The output has the input's encoding, which for a str is UTF-8. This is not a sanitizer.
    """

    def rewrite(self, body: Chunk, state: Any = None, *, encoding: str | None = None) -> bytes:
        source = OriginalBytes(encoding)
        data = source.whole(body)
        return rewritten(source, self._new_pass(state, source.encoding_at), data, final=True)

    def session(self, state: Any = None, *, encoding: str | None = None) -> RewriteSession:
        """For one page that arrives in chunks."""
        source = OriginalBytes(encoding)
        return RewriteSession(source, self._new_pass(state, source.encoding_at))

    def iter_rewrite(
        self, chunks: Iterable[Chunk], state: Any = None, *, encoding: str | None = None
    ) -> Iterator[bytes]:
        """Takes a chunk only when the output so far has been taken."""
        if isinstance(chunks, bytes | bytearray | memoryview):
            raise TypeError("iter_rewrite() takes an iterable of chunks; for one, use rewrite()")
        session = self.session(state, encoding=encoding)
        for chunk in chunks:
            if output := session.feed(chunk):
                yield output
        if output := session.close():
            yield output

    async def aiter_rewrite(
        self, chunks: AsyncIterable[Chunk], state: Any = None, *, encoding: str | None = None
    ) -> AsyncIterator[bytes]:
        """As iter_rewrite(), under any event loop."""
        session = self.session(state, encoding=encoding)
        async for chunk in chunks:
            if output := session.feed(chunk):
                yield output
        if output := session.close():
            yield output
