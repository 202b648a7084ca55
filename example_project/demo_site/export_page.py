"""The shop's export: one table of offers, as long as you ask for, written while it is sent."""

import asyncio

from aiohttp import web

_ROWS_PER_WRITE = 500


async def send_export(request: web.BaseRequest) -> web.StreamResponse:
    """Answers /export?rows=N."""
    try:
        rows = int(request.query.get("rows", "1000"))
    except ValueError:
        raise web.HTTPBadRequest(text="rows must be a whole number") from None
    response = web.StreamResponse(headers={"Content-Type": "text/html; charset=utf-8"})
    response.enable_compression()
    await response.prepare(request)
    await response.write(b'<!DOCTYPE html>\n<title>All offers</title>\n<table id="offers">\n')
    for start in range(0, rows, _ROWS_PER_WRITE):
        numbers = range(start, min(start + _ROWS_PER_WRITE, rows))
        await response.write("".join(map(_row, numbers)).encode())
        await asyncio.sleep(0)  # Other requests get a turn.
    await response.write(b"</table>\n")
    return response


def _row(number: int) -> str:
    return (
        f'<tr><td><a href="/products/{number}">Product {number}</a></td>'
        f'<td class="price">{5 + number % 90}.{number % 100:02}</td></tr>\n'
    )
