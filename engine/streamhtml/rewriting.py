"""Scanner reads a page through handlers as it streams by, and Rewriter edits it."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from copy import copy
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
    """Cached here and not on the Scanner or Rewriter, so that those can be copied and pickled."""
    return compile_start_tags(selectors)


class _Handlers:
    _as_lxml = False

    def __init__(self, *, scripting: bool = False, limits: Limits | None = None) -> None:
        """With `scripting`, the content of `<noscript>` is read as text."""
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
        whole_text: bool = False,
    ) -> Self:
        """Registers handlers for the elements that match a CSS selector, and returns `self`.

        Each handler is called as `handler(part, state)`. `element` receives an `Element` at its
        start tag, and `end` receives one where it ends. `text` receives each `TextFragment`, and
        `comment` each `SourceComment`, anywhere inside the element. With `collect_text`, the `end`
        handler can read `Element.text`. With `whole_text`, a long text node is not split: `text`
        gets it in one call, provided that it is within `max_token`.

        The selector `None` means the whole page, and takes only `text` and `comment`. A selector
        that cannot be decided at the start tag, such as `:last-child`, raises `ValueError`.
        """
        rule = Rule(selector, element, text, end, comment, collect_text, whole_text)
        rule.check()
        if selector is not None:
            start_tag_routes(selector)
        self._rules += (rule,)
        return self

    def _new_pass(self, state: Any, encoding_at: Callable[[int], str | None] | None = None) -> Pass:
        rules = self._rules
        program = _program(tuple([rule.selector for rule in rules if rule.selector is not None]))
        return Pass(program, rules, state, self._scripting, self.limits, encoding_at, self._as_lxml)

    def __getstate__(self) -> dict[str, Any]:
        """A pickle has the arguments of each on(), and not the private class that holds them."""
        return {**vars(self), "_rules": [tuple(rule) for rule in self._rules]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _rules=tuple(Rule(*rule) for rule in state["_rules"]))


class Scanner(_Handlers):
    """Calls handlers for the parts of a page as it is read, without keeping the page.

    Register the handlers with `on()`. Any number of threads may share a scanner.
    """

    def scan(self, body: Chunk, state: Any = None, *, encoding: str | None = None) -> Any:
        """Reads a whole page, passing `state` to each handler, and returns `state`."""
        session = self.session(state, encoding=encoding)
        session.feed(body)
        session.close()
        return state

    def session(self, state: Any = None, *, encoding: str | None = None) -> ScanSession:
        """Starts a session, which scans one page that arrives in chunks."""
        return ScanSession(Transcoder(encoding, drops_str_mark=True), self._new_pass(state))


class Rewriter(_Handlers):
    """Copies a page to the output, with the edits that its handlers make.

    Register the handlers with `on()`. The output is bytes in the input's encoding, or UTF-8 for a
    `str`. Any number of threads may share a rewriter. It is not a sanitizer.
    """

    def rewrite(self, body: Chunk, state: Any = None, *, encoding: str | None = None) -> bytes:
        """Rewrites a whole page, passing `state` to each handler, and returns the output."""
        source = OriginalBytes(encoding)
        data = source.whole(body)
        return rewritten(source, self._new_pass(state, source.encoding_at), data, final=True)

    def session(self, state: Any = None, *, encoding: str | None = None) -> RewriteSession:
        """Starts a session, which rewrites one page that arrives in chunks."""
        source = OriginalBytes(encoding)
        return RewriteSession(source, self._new_pass(state, source.encoding_at))

    def iter_rewrite(
        self, chunks: Iterable[Chunk], state: Any = None, *, encoding: str | None = None
    ) -> Iterator[bytes]:
        """Rewrites a page that arrives in chunks, and yields the output as it becomes ready.

        The next chunk is read only after the output so far has been consumed.
        """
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
        """Like `iter_rewrite()`, but for an async iterable. It works with any event loop."""
        session = self.session(state, encoding=encoding)
        async for chunk in chunks:
            if output := session.feed(chunk):
                yield output
        if output := session.close():
            yield output


def adapted_to_tree(rewriter: Rewriter, tree: str, *, scripting: bool, limits: Limits) -> Rewriter:
    """A copy that tells text from markup as that tree does. Its own limits come first."""
    adapted = copy(rewriter)
    adapted._as_lxml = tree == "lxml"
    adapted._scripting = scripting and not adapted._as_lxml
    adapted.limits = rewriter.limits or limits
    return adapted
