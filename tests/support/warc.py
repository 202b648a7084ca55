"""WARC records, byte by byte, so that a test can also write what no library would."""

import gzip

HTML = "Content-Type: text/html"


def url_of(name):
    return f"http://shop.test/{name}"


def record(kind, block, url=None, *, fields=(), length=None):
    lines = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Date: 2026-03-02T10:00:00Z", *fields]
    lines += [f"WARC-Target-URI: {url}"] if url else []
    lines += [f"Content-Length: {len(block) if length is None else length}"]
    return "\r\n".join([*lines, "", ""]).encode() + block + b"\r\n\r\n"


def response(name, body=None, headers=(HTML,), *, status="200 OK", **options):
    """By default, the page's title is its name."""
    body = f"<title>{name}</title>".encode() if body is None else body
    head = "\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode()
    return record("response", head + body, url_of(name), **options)


def zipped(data):
    return gzip.compress(data, mtime=0)


def chunked(body, size=7):
    pieces = [body[start : start + size] for start in range(0, len(body), size)]
    return b"".join(b"%x\r\n%s\r\n" % (len(piece), piece) for piece in [*pieces, b""])
