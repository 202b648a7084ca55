"""The tokenizer alone, without a tree."""

from collections.abc import Iterator

from streamhtml._api.token_reader import TokenReader
from streamhtml._base.guard import FeedGuard
from streamhtml._encoding.transcoding import STR_MARK, Chunk, Transcoder, Utf8Page, frozen, to_utf8
from streamhtml._rewriting.rules import check_callback
from streamhtml._tokenizer.positions import Position
from streamhtml._tokenizer.tokens import Text, TextMode, Token
from streamhtml.errors import LimitExceeded
from streamhtml.limits import Limits

_STEP = 16 * 1024
_SINK_METHODS = (
    "doctype start_tag end_tag comment processing_instruction text parse_error eof cdata_allowed"
).split()


class Tokenizer:
    """Calls the methods of `sink` with the tokens of a page that is fed in chunks.

    Each of the sink's methods is optional. `doctype`, `start_tag`, `end_tag`, `comment`,
    `processing_instruction`, `text` and `parse_error` take one argument, and `eof` and
    `cdata_allowed` take none.

    The sink makes the choices that a tree builder would: `start_tag` may return the `TextMode` of
    what follows, and `cdata_allowed` says whether `<![CDATA[` starts a CDATA section rather than a
    comment.

    Reading starts in `mode`. If that is RCDATA, raw text or script data, it lasts until the end tag
    of the element named by `last_start_tag`.
    """

    def __init__(
        self,
        sink: object,
        *,
        mode: TextMode | str = TextMode.DATA,
        last_start_tag: str | None = None,
        encoding: str | None = None,
        limits: Limits | None = None,
    ) -> None:
        for name in _SINK_METHODS:
            if (method := getattr(sink, name, None)) is not None:
                check_callback(f"the sink's {name}", method)
        if not isinstance(last_start_tag, str | None):
            raise TypeError(f"last_start_tag must be a str or None, not {last_start_tag!r}")
        self._guard = FeedGuard("tokenizer")
        self._transcoder = Transcoder(encoding)
        self._reader = TokenReader(sink, limits)
        self._reader.begin_in(TextMode(mode), to_utf8(last_start_tag or "").data)

    @property
    def position(self) -> Position:
        """During a call to the sink, where its token starts. Otherwise, where the next one will."""
        return self._reader.position

    def feed(self, chunk: Chunk) -> None:
        """Reads the next chunk, and calls the sink with the tokens that it completes.

        The chunks of one page must be all `str` or all bytes. A run of text may reach the sink as
        several tokens.
        """
        chunk = frozen(chunk)
        with self._guard:
            self._read(self._transcoder.feed(chunk), final=False)

    def close(self) -> None:
        """Ends the input. A second call does nothing."""
        if not self._guard.closed:
            with self._guard:
                self._guard.closed = True
                self._read(self._transcoder.close(), final=True)

    def _read(self, data: bytes, *, final: bool) -> None:
        self._reader.read(data, from_str=bool(self._transcoder.from_str), final=final)


def tokenize(
    html: Chunk,
    *,
    encoding: str | None = None,
    scripting: bool = False,
    limits: Limits | None = None,
) -> Iterator[Token]:
    """Returns an iterator over the tokens of a page, as a browser would read them.

    Each run of text is one token. With `scripting`, the content of `<noscript>` is text.
    """
    if isinstance(html, str):
        html = html.removeprefix(STR_MARK)
    queue = _Queue()
    reader = TokenReader(queue, limits, follows_page=True, scripting=scripting)
    return _drain(to_utf8(html, encoding), reader, queue)


class _Queue:
    """A sink that joins fragments of text."""

    def __init__(self) -> None:
        self.tokens: list[Token] = []
        self._fragments: list[str] = []

    def text(self, token: Text) -> None:
        self._fragments.append(token.data)

    def eof(self) -> None:
        if self._fragments:
            self.tokens.append(Text("".join(self._fragments)))
            self._fragments.clear()

    def _add(self, token: Token) -> None:
        self.eof()
        self.tokens.append(token)

    doctype = start_tag = end_tag = comment = processing_instruction = _add


def _drain(page: Utf8Page, reader: TokenReader, queue: _Queue) -> Iterator[Token]:
    for start in range(page.start, len(page.data) + 1, _STEP):
        step = page.data[start : start + _STEP]
        try:
            reader.read(step, from_str=page.encoding is None, final=len(step) < _STEP)
        except LimitExceeded:
            yield from queue.tokens
            raise
        yield from queue.tokens
        queue.tokens.clear()
