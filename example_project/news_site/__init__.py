"""The fictional news site that the samples use unless they are given another."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from corpus.server import Reply, Route, Site, Visit
from example_project.news_site import pages
from example_project.news_site.pictures import picture
from example_project.news_site.stories import STORIES

FIRST_ARTICLE = f"/articles/{STORIES[0].slug}"
_PER_PAGE = 12


def routes(pause: float = 0.04) -> dict[str, Route]:
    """A list page waits `pause` seconds after each row, so that one can watch it stream."""
    found: dict[str, Route] = {}
    for first in range(0, len(STORIES), _PER_PAGE):
        end = first + _PER_PAGE
        more = f"/from/{end}" if end < len(STORIES) else None
        parts = list(pages.listing(STORIES[first:end], first + 1, more))
        found[f"/from/{first}" if first else "/"] = partial(_slowly, parts, pause)
    for number, story in enumerate(STORIES):
        if story.summary:
            found[f"/articles/{story.slug}"] = pages.article(story).encode()
            found[f"/pictures/{story.slug}.svg"] = Reply(
                picture(number).encode(), content_type="image/svg+xml"
            )
    return found


@contextmanager
def site_or_bundled(url: str | None, path: str = "/") -> Iterator[str]:
    """Gives `url`, or else serves the bundled site on loopback and gives that of `path`."""
    if url:
        yield url
    else:
        with Site(routes()).running() as site:
            yield site.url(path)


def _slowly(parts: list[str], pause: float, visit: Visit) -> Reply:
    def chunks() -> Iterator[bytes]:
        for part in parts:
            yield part.encode()
            time.sleep(pause)

    return Reply(chunks())
