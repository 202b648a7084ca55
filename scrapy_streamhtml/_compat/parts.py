"""The list of what the plugin takes from the insides of Scrapy, parsel and w3lib.

To rely on something new, add it to a part here, try it in that part's function in probes.py, and
run tools/record_originals.py. `make lint` fails on a private name that is not listed.
"""

from dataclasses import dataclass

PARTS: list["Part"] = []
#: Names that not every release has. The code that uses one does without it.
OPTIONAL_NAMES = {
    *("_bodyProtocol", "_parser", "_wrappedProtocol"),  # Twisted's
    *("_fingerprint", "_fingerprints"),  # RFPDupeFilter's, from Scrapy 2.19 on
}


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

REQUEST_URLS = Part(
    name="Request",
    instead="w3lib escapes the URL of every request",
    private={},
    copied={"scrapy.http.request": ["Request._set_url"]},
)

FINGERPRINTS = Part(
    name="RequestFingerprinter",
    instead="Scrapy's own code makes every fingerprint",
    private={},
    copied={"scrapy.utils.request": ["RequestFingerprinter", "fingerprint"]},
)

REFERER = Part(
    name="RefererMiddleware",
    instead="Scrapy's own middleware sets the Referer header",
    private={},
    copied={
        "scrapy.spidermiddlewares.referer": [
            *"ReferrerPolicy DefaultReferrerPolicy NoReferrerPolicy OriginPolicy".split(),
            *"NoReferrerWhenDowngradePolicy OriginWhenCrossOriginPolicy SameOriginPolicy".split(),
            *"StrictOriginPolicy StrictOriginWhenCrossOriginPolicy UnsafeUrlPolicy".split(),
            *_members("RefererMiddleware", "get_processed_request policy"),
        ],
    },
)

SPIDER_CHAIN = Part(
    name="BaseSpiderMiddleware",
    instead="each of Scrapy's spider middlewares runs on its own",
    private={"scrapy.spidermiddlewares.base": ["_get_processed"]},
    copied={
        "scrapy.core.spidermw": ["SpiderMiddlewareManager._process_spider_output"],
        "scrapy.spidermiddlewares.base": ["BaseSpiderMiddleware"],
        "scrapy.spidermiddlewares.depth": _members(
            "DepthMiddleware", "process_spider_output process_spider_output_async"
        ),
    },
)

OUTPUTS = Part(
    name="Scraper",
    instead="Scrapy starts CONCURRENT_ITEMS tasks for each response, and drops requests itself",
    private={"scrapy.core.scraper": ["_process_spidermw_output", "_process_spidermw_output_async"]},
    copied={
        "scrapy.core.scraper": _members(
            "Scraper",
            "handle_spider_output_async _process_spidermw_output _process_spidermw_output_async",
        ),
        "scrapy.utils.asyncio": ["_parallel_asyncio"],
    },
)

DROPPING = Part(
    name="Scheduler",
    instead="Scrapy drops every duplicate and off-site request itself",
    private={"scrapy.core.engine": ["_schedule_request", "_slot"]},
    copied={
        "scrapy.core.engine": _members("ExecutionEngine", "crawl _schedule_request"),
        "scrapy.core.scheduler": ["Scheduler.enqueue_request"],
        "scrapy.downloadermiddlewares.offsite": ["OffsiteMiddleware"],
        "scrapy.dupefilters": ["RFPDupeFilter"],
    },
)

FOLLOWING = Part(
    name="CrawlSpider",
    instead="every link becomes a request",
    private={
        "scrapy.spiders.crawl": (
            "_build_request _callback _follow_links _requests_to_follow _rules".split()
        )
    },
    copied={
        "scrapy.core.scraper": ["Scraper.call_spider_async"],
        "scrapy.http.request": _members("Request", "__init__ _set_url"),
        "scrapy.http.response": _members("Response", "follow follow_all"),
        "scrapy.spidermiddlewares.depth": ["DepthMiddleware.get_processed_request"],
        "scrapy.spidermiddlewares.metacopy": ["MetaCopyDetectionMiddleware"],
        "scrapy.spidermiddlewares.start": ["StartSpiderMiddleware"],
        "scrapy.spidermiddlewares.urllength": ["UrlLengthMiddleware.get_processed_request"],
        "scrapy.spiders.crawl": _members(
            "CrawlSpider", "_build_request _callback _requests_to_follow parse_with_rules"
        ),
    },
)

UNHEARD = Part(
    name="SignalManager",
    instead="Scrapy sends every signal and makes every debug line",
    private={},
    copied={
        "scrapy.logformatter": _members("LogFormatter", "crawled scraped"),
        "scrapy.signalmanager": ["SignalManager.send_catch_log"],
        "scrapy.utils.signal": ["send_catch_log"],
    },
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
