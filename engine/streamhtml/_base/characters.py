"""Classes of characters that both CSS and XPath need."""

import re

HTML_SPACES = re.compile("[ \t\n\r\f]+")
#: What XML 1.0 forbids, and so lxml refuses in a query.
NOT_XML = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\\ud800-\\udfff\ufffe\uffff]")
