"""Picks the pages among a WARC file's records: the successful HTML and XML responses."""

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from io import BytesIO
from typing import Literal

from w3lib.encoding import http_content_type_encoding
from warcio.statusandheaders import StatusAndHeaders, StatusAndHeadersParser

from streamhtml._cli.arguments import Job
from streamhtml._cli.pages import Complaint, Page, Unreadable, reason_for, starts_with_html_tag
from streamhtml._cli.warc.bodies import Body
from streamhtml._cli.warc.members import Members
from streamhtml._cli.warc.records import END_OF_HEADER, LONGEST_HEADER, Damage, Record, Records
from streamhtml._encoding.charsets import is_ascii_compatible, look_up_encoding
from streamhtml.errors import InputTooLarge
from streamhtml.extraction._detecting import is_xml
from streamhtml.limits import DEFAULT_LIMITS

_HTML_TYPE = re.compile(r"text/html|application/(?:vnd\.wap\.)?xhtml(?:\+xml)?")
_XML_TYPE = re.compile(r"(?:text|application)/(?:[\w.-]+\+)?xml")
#: Feeds and sitemaps are also sent as these.
_VAGUE_TYPE = re.compile(r"text/plain|(?:application|binary)/(?:octet-stream|(?:x-)?gzip)")
_PROLOG_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?]")
_STATUS_LINE = re.compile(rb"\s*HTTP/[\d.]+ +(\d{3})", re.IGNORECASE)
_NO_CONTENT = (204, 205)
_RANGE_FROM_START = re.compile(r"bytes 0-(\d{1,18})/(\d{1,18})")
_HTTP_PARSER = StatusAndHeadersParser([], verify=False)


def pages_in(
    chunks: Iterator[bytes], file_name: str, job: Job, *, is_gzipped: bool
) -> Iterator[Page | Complaint]:
    limit = (job.query.limits or DEFAULT_LIMITS).max_input
    pieces = Members(chunks) if is_gzipped else chunks
    records = Records(pieces, partial(_is_page, job=job), largest_block=LONGEST_HEADER + limit)
    for number, record in enumerate(records, 1):
        name = f"{file_name}: {record.url or f'record {number}'}"
        if isinstance(record, Damage):
            yield Complaint(name, record.reason)
            continue
        try:
            if response := _page_response(record, job):
                yield from _page_of(record, *response, name)
        except (Unreadable, InputTooLarge) as error:
            yield Complaint(name, reason_for(error))


def _is_page(record: Record, job: Job) -> bool:
    with suppress(Unreadable):
        return _page_response(record, job) is not None
    return False


def _page_response(record: Record, job: Job) -> tuple[StatusAndHeaders, Body] | None:
    """None if it is no page. The start of the record's block is enough to tell."""
    if not (response := _successful_response(record)):
        return None
    headers, body_start = response
    media_type = _media_type(headers)
    is_markup = _HTML_TYPE.fullmatch(media_type) or _XML_TYPE.fullmatch(media_type)
    if media_type and not (is_markup or _VAGUE_TYPE.fullmatch(media_type)):
        return None
    declared_length = re.fullmatch("[0-9]{1,18}", headers.get_header("Content-Length", ""))
    body = Body(
        data=record.block[body_start:],
        length=record.length - body_start,
        declared_length=int(declared_length[0]) if declared_length else 0,
        codings=_values(headers, "content-encoding") + _values(headers, "transfer-encoding"),
        may_be_cut=record.headers.get_header("WARC-Truncated") is not None,
        charset=_charset(headers),
        forced_encoding=job.encoding,
        limit=(job.query.limits or DEFAULT_LIMITS).max_input,
    )
    return (headers, body) if is_markup or _starts_as_page(body, media_type) else None


def _starts_as_page(body: Body, media_type: str) -> bool:
    try:
        opening = body.opening()
    except Unreadable:
        return not media_type  # It may well have been a page, so its damage is to be reported.
    if not media_type and (_PROLOG_START.match(opening) or starts_with_html_tag(opening)):
        return True
    return is_xml(opening, body.charset)


def _page_of(
    record: Record, headers: StatusAndHeaders, body: Body, name: str
) -> Iterator[Page | Complaint]:
    if body.declared_length and not body.length:
        yield Complaint(name, "no body was saved, as after a HEAD request", is_failure=False)
        return
    if body.length > body.limit:
        raise InputTooLarge(body.length, body.limit)
    if _is_only_a_part(record, headers):
        raise Unreadable("its record has only a part of the page")
    if body.may_be_cut:
        cause = record.headers.get_header("WARC-Truncated")
        reason = f"only its start was saved (WARC-Truncated: {cause})"
        yield Complaint(name, reason, is_failure=False)
    yield Page(
        name=name,
        source=record.url,
        url=record.url,
        chunks=body,
        size=body.length,
        encoding=body.charset,
        sent_as=_sent_as(headers),
    )


def _successful_response(record: Record) -> tuple[StatusAndHeaders, int] | None:
    """Its HTTP headers, and where its body starts."""
    if record.headers.get_header("WARC-Type").lower() != "response":
        return None
    if not record.url:
        raise Unreadable("its header lacks a WARC-Target-URI")
    if not record.url.lower().startswith(("http:", "https:")):
        return None
    status, start, end = 0, 0, 0
    while status < 200:  # An interim response, such as 103 Early Hints, may come first.
        status_line = _STATUS_LINE.match(record.block, end)
        if status_line is None:
            raise Unreadable("its record has no HTTP response")
        status, start = int(status_line[1]), status_line.start(1)
        if status >= 300 or status in _NO_CONTENT:
            return None
        if not (blank_line := END_OF_HEADER.search(record.block, start, LONGEST_HEADER)):
            raise Unreadable("its HTTP header is cut short")
        end = blank_line.end()
    return _HTTP_PARSER.parse(BytesIO(b"HTTP " + record.block[start:end])), end


def _is_only_a_part(record: Record, headers: StatusAndHeaders) -> bool:
    if headers.get_statuscode() == "206":
        span = _RANGE_FROM_START.fullmatch(headers.get_header("Content-Range", ""))
        return span is None or int(span[1]) + 1 != int(span[2])
    return record.headers.get_header("WARC-Segment-Number") is not None


def _sent_as(headers: StatusAndHeaders) -> Literal["HTML", "XML"] | None:
    media_type = _media_type(headers)
    if _HTML_TYPE.fullmatch(media_type):
        return "HTML"
    return "XML" if _XML_TYPE.fullmatch(media_type) else None


def _media_type(headers: StatusAndHeaders) -> str:
    return re.split(r"[;,\s]", headers.get_header("Content-Type", ""), maxsplit=1)[0].lower()


def _charset(headers: StatusAndHeaders) -> str | None:
    """Before 2.6, w3lib misses a quoted name, and accepts any of Python's codecs, such as "hex"."""
    label = http_content_type_encoding(headers.get_header("Content-Type", "").replace('"', ""))
    charset = look_up_encoding(label) if label else None
    try:
        is_ascii_compatible(charset or "utf-8")
    except (LookupError, ValueError):
        return None
    return charset


def _values(headers: StatusAndHeaders, name: str) -> list[str]:
    lines = [value for key, value in headers.headers if key.lower() == name]
    return [value.strip().lower() for line in lines for value in line.split(",")]
