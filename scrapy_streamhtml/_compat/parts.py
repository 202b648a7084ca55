"""The list of what the plugin takes from the insides of Scrapy, parsel and w3lib.

To rely on something new, add it to a part here, try it in that part's function in probes.py, and
run tools/record_originals.py. `make lint` fails on a private name that is not listed.
"""

from dataclasses import dataclass

PARTS: list["Part"] = []
#: Of Twisted's, in connections.py. If one is gone, only an abort is lost, which a test would show.
TWISTED_NAMES = {"_bodyProtocol", "_parser", "_wrappedProtocol"}


@dataclass(kw_only=True, eq=False)
class Part:
    """One job that the plugin can give back to the library, without affecting the others."""

    name: str
    #: What happens when the part fails its check. It completes the warning.
    instead: str
    #: The private names that we use, by the module that has them.
    private: dict[str, list[str]]
    #: The definitions whose logic we copy or skip, by module. No names means the whole module.
    copied: dict[str, list[str]]
    works: bool = True

    def __post_init__(self) -> None:
        PARTS.append(self)


def _members(owner: str, names: str) -> list[str]:
    return [f"{owner}.{name}" for name in names.split()]


SELECTOR = Part(
    name="Selector",
    instead="selectors run on lxml",
    private={"parsel.selector": "_css2xpath _expr _huge_tree _lxml_smart_strings _text".split()},
    copied={
        "parsel.selector": [
            *_members("Selector", "__slots__ _default_namespaces __init__ __bool__ _css2xpath"),
            *_members("Selector", "attrib css drop get jmespath remove_namespaces xpath"),
            *_members("SelectorList", "__getitem__ css get getall xpath"),
        ],
        "parsel.xpathfuncs": ["has_class"],
        "scrapy.selector.unified": ["Selector", "SelectorList"],
    },
)

RESPONSE_SELECTOR = Part(
    name="response.selector",
    instead="response.css() and response.xpath() run on lxml",
    private={"scrapy.http.response.text": ["_cached_selector"]},
    copied={"scrapy.http.response.text": ["TextResponse.selector"]},
)

RESPONSE_TEXT = Part(
    name="response.text",
    instead="Scrapy decodes each page before the engine reads it",
    private={"scrapy.http.response.text": ["_encoding"]},
    copied={"scrapy.http.response.text": ["TextResponse.text"]},
)

BASE_URL = Part(
    name="urljoin",
    instead="Scrapy finds the base URL and joins URLs itself",
    private={},
    copied={
        "scrapy.utils.response": ["get_base_url"],
        "scrapy.http.response.text": ["TextResponse.urljoin"],
    },
)

FOLLOW = Part(
    name="follow",
    instead="following an <a> element has lxml parse its page",
    private={},
    copied={"scrapy.http.response.text": _members("TextResponse", "follow follow_all")},
)

META_REFRESH = Part(
    name="MetaRefreshMiddleware",
    instead="Scrapy decodes each page to look for a meta refresh",
    private={},
    copied={
        "scrapy.utils.response": ["get_meta_refresh"],
        "scrapy.downloadermiddlewares.redirect": _members(
            "MetaRefreshMiddleware", "__init__ process_response"
        ),
    },
)

GUNZIP = Part(
    name="HttpCompressionMiddleware",
    instead="Scrapy's own middleware decompresses responses",
    private={"scrapy.downloadermiddlewares.httpcompression": ["_decode"]},
    copied={
        "scrapy.downloadermiddlewares.httpcompression": ["HttpCompressionMiddleware._decode"],
        "scrapy.utils.gz": ["gunzip"],
    },
)

LINKS = Part(
    name="LinkExtractor",
    instead="Scrapy's own code extracts links, from lxml's tree",
    private={
        "scrapy.linkextractors.lxmlhtml": (
            "_csstranslator _extract_links _link_allowed _process_links".split()
        )
    },
    copied={
        "scrapy.link": ["Link.__slots__", "Link.__init__"],
        "scrapy.linkextractors": ["_is_valid_url", "_matches"],
        "scrapy.linkextractors.lxmlhtml": ["LxmlLinkExtractor", "LxmlParserLinkExtractor"],
        "scrapy.utils.python": ["unique"],
        "scrapy.utils.url": ["url_has_any_extension", "url_is_from_any_domain"],
    },
)

URL_ESCAPING = Part(
    name="safe_url_string",
    instead="w3lib escapes every link itself",
    private={},
    copied={"w3lib.url": ["canonicalize_url", "safe_url_string"], "w3lib._url": []},
)

LOADER = Part(
    name="ItemLoader",
    instead="a StreamLoader reads its fields one by one from the loader's selector",
    private={},
    copied={"scrapy.loader": ["ItemLoader.__init__"]},
)

STOPPING = Part(
    name="streamhtml_stop_after",
    instead="pages are downloaded whole and then cut",
    private={
        "scrapy.http.response": ["_set_body"],
        "scrapy.downloadermiddlewares.httpcache": ["_dont_cache"],
    },
    copied={},
)

CONNECTIONS = Part(
    name="HTTP11DownloadHandler",
    instead="downloads are neither drained nor streamed",
    private={"scrapy.core.downloader.handlers.http11": ["_pool", "_request"]},
    copied={},
)

STREAMING = Part(
    name="streamhtml_stream",
    instead="a callback starts only once the whole body has come",
    private={
        "scrapy.core.downloader": ["_process_queue"],
        "scrapy.core.engine": ["_slot"],
    },
    # We copy none of these, but rely on what they count.
    copied={
        "scrapy.core.downloader": _members("Downloader", "_download _process_queue needs_backout"),
        "scrapy.core.downloader.middleware": ["DownloaderMiddlewareManager.download_async"],
        "scrapy.core.engine": ["_Slot"],
        "scrapy.core.scraper": ["Slot"],
        "scrapy.downloadermiddlewares.stats": ["DownloaderStats.process_response"],
    },
)
