"""Stock Scrapy, parsel and lxml as the source of right answers."""

import pytest
from lxml import etree

needs_libxml2_2_14 = pytest.mark.skipif(
    etree.LIBXML_VERSION[:2] != (2, 14),
    reason=f"the lxml tree is libxml2 2.14's, and this lxml has {etree.LIBXML_VERSION}",
)
