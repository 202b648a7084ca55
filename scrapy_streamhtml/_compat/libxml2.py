"""Whether the installed lxml parses as the engine does, which depends on the libxml2 inside it."""

import logging

from lxml import etree

logger = logging.getLogger(__name__)


def matches_engine() -> bool:
    return tuple(etree.LIBXML_VERSION[:2]) == (2, 14)


def warn_if_different() -> None:
    if not matches_engine():
        logger.warning(
            "The installed lxml has libxml2 %s, and streamhtml gives the results of 2.14, so some "
            "items may differ from stock Scrapy's on this machine. To see whether yours do, run "
            "a crawl with -s STREAMHTML_VERIFY=1.",
            ".".join(map(str, etree.LIBXML_VERSION)),
        )
