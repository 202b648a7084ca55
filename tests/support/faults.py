"""Replies that break off or fall silent, and a middleware that notes what passes it."""

import threading

from corpus.server import Reply

#: The second stands for a flag in the cache of an older Scrapy.
_IGNORED_HEADERS = (b"Date", b"X-Streamhtml-Partial")


def faulty(body, sent, fault, *, chunked, headers=None, **options):
    """Sends `body[:sent]`. The connection then has the fault "drop" or "stall", or none."""

    def chunks():
        yield body[:sent]
        if fault == "stall":
            threading.Event().wait(10)
        if fault:
            raise OSError
        yield body[sent:]

    length = {} if chunked else {"Content-Length": str(len(body))}
    return Reply(chunks(), headers={**length, **(headers or {})}, **options)


class Witness:
    """Appends what it sees to `seen`, as (priority, URL, hook, value)."""

    seen: list
    priority: int

    def process_request(self, request):
        self._note(request, "request", sorted(request.headers.items()))

    def process_response(self, request, response):
        headers = {k: v for k, v in response.headers.items() if k not in _IGNORED_HEADERS}
        self._note(request, "response", (response.status, headers))
        return response

    def process_exception(self, request, exception):
        self._note(request, "exception", type(exception))

    def _note(self, request, hook, value):
        self.seen.append((self.priority, request.url, hook, value))


def witnesses(seen, priorities=(100, 560, 595, 999)):
    """Entries for DOWNLOADER_MIDDLEWARES, on both sides of the plugin's and of Scrapy's."""
    return {
        type(f"Witness{each}", (Witness,), {"seen": seen, "priority": each}): each
        for each in priorities
    }
