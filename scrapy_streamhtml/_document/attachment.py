"""What the plugin keeps on a response. No other module knows where."""

from dataclasses import dataclass

from scrapy.http import Response, TextResponse

from scrapy_streamhtml._crawl.page_options import DEFAULT_OPTIONS, PageOptions
from scrapy_streamhtml._document.document import Document
from scrapy_streamhtml._document.source import Source

#: Other plugins' responses get it too, so it has a prefix and is no slot.
ATTRIBUTE = "_streamhtml"


@dataclass(slots=True)
class Attachment:
    """Everything but the options is made when it is first needed."""

    options: PageOptions
    source: Source | None = None
    document: Document | None = None
    base_url: str | None = None


def attach(response: Response, options: PageOptions) -> Attachment:
    attachment = vars(response)[ATTRIBUTE] = Attachment(options)
    return attachment


def detach(response: Response) -> None:
    getattr(response, "__dict__", {}).pop(ATTRIBUTE, None)


def attached_options(response: object) -> PageOptions | None:
    attachment = getattr(response, "__dict__", {}).get(ATTRIBUTE)
    return None if attachment is None else attachment.options


def of(response: Response) -> Attachment:
    """For a response of one of our classes."""
    return vars(response).get(ATTRIBUTE) or attach(response, DEFAULT_OPTIONS)


def options_of(response: Response) -> PageOptions:
    return of(response).options


def source_of(response: TextResponse, options: PageOptions) -> Source:
    """Under the response's own options, all who ask share one source and so one parse."""
    if options is not attached_options(response):
        return Source.of_response(response, options)
    attachment = of(response)
    attachment.source = attachment.source or Source.of_response(response, options)
    return attachment.source


def own_document(response: TextResponse) -> Document:
    attachment = of(response)
    if attachment.document is None:
        attachment.document = Document.open(source_of(response, attachment.options), response)
    return attachment.document
