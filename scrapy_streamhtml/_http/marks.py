"""How a response says that its body is only the start of a page."""

from scrapy.http import Response

PARTIAL_FLAG = "streamhtml_partial"
#: Before Scrapy 2.19 the HTTP cache stores no flags, so this header stands for ours there.
_PARTIAL_HEADER = "X-Streamhtml-Partial"


def flag_to_header(response: Response) -> None:
    response.headers[_PARTIAL_HEADER] = "1"


def header_to_flag(response: Response) -> None:
    had_header = response.headers.pop(_PARTIAL_HEADER.encode(), None)
    if had_header and "cached" in response.flags and PARTIAL_FLAG not in response.flags:
        response.flags.append(PARTIAL_FLAG)
