"""Stands in for Zyte API on loopback, for crawls with the real scrapy-zyte-api."""

import json
from base64 import b64encode
from collections.abc import Callable
from typing import Any

from corpus.server import HTML, Reply, Route, Visit


def routes(page_at: Callable[[str], bytes]) -> dict[str, Route]:
    """The API's one route. It answers with the page that `page_at` gives for a URL."""

    def extract(visit: Visit) -> Reply:
        asked = json.loads(visit.body)
        page = page_at(asked["url"])
        answer: dict[str, Any] = {"url": asked["url"], "statusCode": 200}
        if asked.get("browserHtml"):
            answer["browserHtml"] = page.decode()
        else:
            answer["httpResponseBody"] = b64encode(page).decode()
            answer["httpResponseHeaders"] = [{"name": "Content-Type", "value": HTML}]
        return Reply(json.dumps(answer).encode(), content_type="application/json")

    return {"/extract": extract}


def settings(api_url: str) -> dict[str, Any]:
    """For a project with scrapy-zyte-api's add-on. `api_url` ends in a slash."""
    return {"ZYTE_API_KEY": "none", "ZYTE_API_URL": api_url}
