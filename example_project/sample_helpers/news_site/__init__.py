"""The fictional news site that the samples use when they are not given a URL."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache

from aiohttp import web

from example_project.sample_helpers.news_site import pages
from example_project.sample_helpers.news_site.pictures import picture
from example_project.sample_helpers.news_site.stories import STORIES
from example_project.web import listening

FIRST_ARTICLE = f"/articles/{STORIES[0].slug}"
_PER_PAGE = 12
# List pages are sent slowly, a row at a time, so that you can watch the samples stream them.
_SECONDS_PER_ROW = 0.04


@cache
def documents() -> dict[str, list[str]]:
    """Maps each path on the site to its content, split into the parts that are sent."""
    found = {}
    for first in range(0, len(STORIES), _PER_PAGE):
        end = first + _PER_PAGE
        more = f"/from/{end}" if end < len(STORIES) else None
        path = f"/from/{first}" if first else "/"
        found[path] = list(pages.listing(STORIES[first:end], first + 1, more))
    for number, story in enumerate(STORIES):
        if story.summary:
            found[f"/articles/{story.slug}"] = [pages.article(story)]
            found[f"/pictures/{story.slug}.svg"] = [picture(number)]
    return found


@contextmanager
def site_or_bundled(url: str | None, path: str = "/") -> Iterator[str]:
    """Yields `url`. Without one, serves the bundled site on loopback and yields `path` on it."""
    if url:
        yield url
    else:
        with listening(_respond) as site:
            yield site + path


async def _respond(request: web.BaseRequest) -> web.StreamResponse:
    if request.path not in documents():
        raise web.HTTPNotFound
    parts = documents()[request.path]
    content_type = "image/svg+xml" if request.path.endswith(".svg") else "text/html"
    if len(parts) == 1 or request.method == "HEAD":
        return web.Response(text="".join(parts), content_type=content_type)
    response = web.StreamResponse(headers={"Content-Type": f"{content_type}; charset=utf-8"})
    with suppress(ConnectionError):
        await response.prepare(request)
        for part in parts:
            await response.write(part.encode())
            await asyncio.sleep(_SECONDS_PER_ROW)
    return response
