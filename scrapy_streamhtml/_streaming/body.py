"""What a streamed response has in the place of its body."""

from typing import NoReturn

from scrapy.exceptions import NotSupported


def refuse(what: str, response: object) -> NoReturn:
    raise NotSupported(
        f"response.{what} needs the whole body, but {response} is streamed. Read it with "
        "response.aiter_rows() or response.aiter_chunks(), or take streamhtml_stream out of "
        "the request's meta."
    )


class StreamedBody:
    """Has a length, which Scrapy and middlewares ask of every body, and no content.

    It is no subclass of bytes, since a file or a hash would take that for the page.
    """

    def __init__(self, length: int, response: str) -> None:
        self._length = length
        self._response = response

    def __len__(self) -> int:
        return self._length

    def __repr__(self) -> str:
        return f"<the streamed body of {self._response}>"

    def __getattr__(self, name: str) -> NoReturn:
        if hasattr(bytes, name):
            self._refuse()
        raise AttributeError(name)

    def _refuse(self, *arguments: object) -> NoReturn:
        refuse("body", self._response)

    __add__ = __radd__ = __buffer__ = __bytes__ = __contains__ = __getitem__ = _refuse
    __eq__ = __hash__ = __iter__ = __reduce_ex__ = __str__ = _refuse
