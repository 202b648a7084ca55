"""A project whose requests carry our objects in their meta. Format 2 is the first to have it.

The stored data names the classes and functions of this module, so keep their names and meanings.
"""

from scrapy import Request

from scrapy_streamhtml import LinkExtractor
from streamhtml import Limits, Rewriter
from tests.released import objects, project
from tests.released.project import SITE

SETTINGS = {"STREAMHTML_STREAMING": True}
ROUTES = {f"{SITE}/{name}": project.PAGE for name in ("index", "objects", "metadata", "stream")}


def metas():
    """The meta of each request, by the path of its URL."""
    rewriter = Rewriter(limits=Limits(max_result=10**6, budget=None))
    return {
        "objects": {
            "streamhtml_rewriter": rewriter.on("title", text=project.shout, whole_text=True),
            "values": objects.values(),
            "errors": objects.errors(),
            "tools": objects.tools(),
            "extractor": LinkExtractor(restrict_css="li:not(:first-child, .sold)"),
        },
        "metadata": {"streamhtml_stop_after": ":metadata"},
        "stream": {"streamhtml_stream": True},
    }


class CarryingSpider(project.PausingSpider):
    """Queues its requests and pauses. When it resumes, the duplicate filter drops its index."""

    def requests(self):
        return [Request(f"{SITE}/{name}", meta=meta) for name, meta in metas().items()]

    async def parse(self, response):
        body = b"".join([chunk async for chunk in response.aiter_chunks()])
        yield {"page": response.url.rpartition("/")[2], "body": body, "response": response}
