"""Turns a value into text that gives a terminal no orders."""

import json
import re

from streamhtml._cli.arguments import Job
from streamhtml._cli.pages import Page

#: Control characters, which would break a line in two or be interpreted by the terminal.
_CONTROL = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029]")
_CONTROL_BUT_NEWLINE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029]")


class Formatter:
    def __init__(self, job: Job, *, is_utf8: bool) -> None:
        self._job = job
        # Unless the output is UTF-8, let JSON do the escaping: backslashreplace is not valid JSON.
        self._encoder = json.JSONEncoder(ensure_ascii=not is_utf8, allow_nan=False)

    def format(self, value: object, page: Page) -> str:
        job = self._job
        if job.has_paragraphs:
            return _CONTROL_BUT_NEWLINE.sub(_escape, str(value))
        if not job.as_json:
            return one_line(str(value))
        if isinstance(value, dict) and (job.shows_source or page.number is not None):
            value = {"source": page.source, **value}
        elif job.shows_source:
            value = {"source": page.source, "value": value}
        return one_line(self._as_json(value))

    def _as_json(self, value: object) -> str:
        """JSON has no NaN or Infinity, so they are written as null, as JavaScript writes them."""
        try:
            return self._encoder.encode(value)
        except ValueError:
            finite = json.loads(json.dumps(value), parse_constant=lambda _: None)
            return self._encoder.encode(finite)


def one_line(text: str) -> str:
    return _CONTROL.sub(_escape, text)


def _escape(control: re.Match[str]) -> str:
    return json.dumps(control[0])[1:-1]
