"""The reader's routes.

A browser cannot ask the reader to fetch a URL of its choice. The reader gives each link that it
lists a path with a random-looking token, and fetches only the links behind those paths.

- /stories and /stories/TOKEN give NDJSON: a {"story": ...} line for each story, then {"end": ...}
  with the title and the path of the next page.
- /preview/TOKEN gives JSON with the title, the description, the site and the path of the image.
- /image/TOKEN relays an image, so that a page cannot make the browser request a private address.

A failure is reported as {"error": "..."}, after any stories that have been sent.
"""

import hmac
import json
import secrets
from collections import OrderedDict
from dataclasses import asdict
from pathlib import Path
from typing import Any

from example_project.reader.previews import fetch_preview
from example_project.reader.stories import Story, StoryList
from example_project.sample_helpers.fetching import Fetcher, FetchError
from example_project.sample_helpers.serving import Answer, StreamingHandler
from streamhtml import LimitExceeded

_STATIC = Path(__file__).with_name("static")
_FILES = {
    "/": ("index.html", "text/html"),
    "/reader.css": ("reader.css", "text/css"),
    "/reader.js": ("reader.js", "text/javascript"),
}
_OWN_FILES_ONLY = "default-src 'self'; img-src 'self' data:; base-uri 'none'; form-action 'none'"
_IMAGES = {f"image/{kind}" for kind in ("avif", "gif", "jpeg", "png", "svg+xml", "webp")}
_LINKS_KEPT = 5000


class Reader(StreamingHandler):
    """Serves the reader's own files, the stories, their previews and their images."""

    def __init__(self, fetcher: Fetcher) -> None:
        super().__init__(fetcher)
        self._key = secrets.token_bytes()
        #: Maps each path that was sent to a browser to the URL that it stands for, oldest first.
        self._listed: OrderedDict[str, str] = OrderedDict()

    async def respond(self, answer: Answer) -> None:
        """Sends a static file, or fetches the URL that the request's path stands for."""
        path = answer.request.rel_url.raw_path or "/"
        if path in _FILES:
            name, media_type = _FILES[path]
            answer.describe(f"{media_type}; charset=utf-8", policy=_OWN_FILES_ONLY)
            await answer.write((_STATIC / name).read_bytes())
            return
        try:
            url = self.fetcher.site if path == "/stories" else self._listed.get(path)
            if url is None:
                raise FetchError("The reader has not listed this link. Reload the page.", 404)
            routes = {"stories": self._stories, "preview": self._preview, "image": self._image}
            await routes[path.split("/")[1]](url, answer)
        except (FetchError, LimitExceeded) as error:
            if not answer.has_started:
                status = error.status if isinstance(error, FetchError) else 502
                answer.describe("application/json", status=status)
            elif path.startswith("/image/"):
                answer.break_off()
                return
            await _send(answer, {"error": str(error)})

    def _list(self, route: str, url: str) -> str | None:
        """Remembers `url`, and returns the path under `route` at which a browser can ask for it."""
        if not url:
            return None
        path = f"/{route}/{hmac.digest(self._key, url.encode(), 'sha256')[:12].hex()}"
        self._listed[path] = url
        self._listed.move_to_end(path)
        if len(self._listed) > _LINKS_KEPT:
            self._listed.popitem(last=False)
        return path

    async def _stories(self, url: str, answer: Answer) -> None:
        async def send(stories: list[Story]) -> None:
            for story in stories:
                preview = self._list("preview", story.url)
                await _send(answer, {"story": {**asdict(story), "preview": preview}})

        answer.describe("application/x-ndjson")
        async with self.fetcher.open(url) as download:
            page = StoryList(download.url, download.encoding)
            async for chunk in download:
                await send(page.feed(chunk))
        await send(page.close())
        if not answer.has_started:
            raise FetchError(f"{url} has no stories in the markup of Hacker News.")
        more = self._list("stories", page.next_page)
        await _send(answer, {"end": {"title": page.title, "more": more}})

    async def _preview(self, url: str, answer: Answer) -> None:
        preview = await fetch_preview(self.fetcher, url)
        answer.describe("application/json")
        await _send(answer, {**asdict(preview), "image": self._list("image", preview.image)})

    async def _image(self, url: str, answer: Answer) -> None:
        """Relays an image. If the browser loaded it, a page could point it at a private address."""
        async with self.fetcher.open(url) as download:
            if download.media_type not in _IMAGES:
                raise FetchError("The link is not an image.")
            answer.describe(download.media_type)
            async for chunk in download:
                await answer.write(chunk)


async def _send(answer: Answer, message: dict[str, Any]) -> None:
    await answer.write(json.dumps(message) + "\n")
