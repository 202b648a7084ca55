"""Where a long text is cut into fragments. That depends on the text alone, never on its chunks."""

import re

from streamhtml._encoding.decoders import decode_whole_characters

_UNFINISHED_REFERENCE = re.compile(rb"&(?:#[xX]?[0-9a-fA-F]*|[0-9a-zA-Z]{0,32})\Z")


def fragment_length(text: bytes, legacy_encoding: str | None, has_references: bool) -> int:
    """How many bytes of `text` make the next fragment. At least one byte is always left over.

    A fragment ends between words if it can, and never inside a character, a character reference or
    a CRLF. The result is 0 if the text is all one numeric reference.
    """
    length = len(text) - 1
    space = max(text.rfind(b" ", length // 2, length), text.rfind(b"\n", length // 2, length))
    if space >= 0:
        return space + 1
    if legacy_encoding:
        _, length = decode_whole_characters(text[:length], legacy_encoding)
    else:
        starts = (index for index in range(length, length - 4, -1) if text[index] & 0xC0 != 0x80)
        length = next(starts, length)
    if has_references and (reference := _UNFINISHED_REFERENCE.search(text, 0, length)):
        return reference.start()
    return length - text.endswith(b"\r", 0, length)
