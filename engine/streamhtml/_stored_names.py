"""The names by which pickles find our classes and functions.

A pickle names the module of each. So a request in JOBDIR or Redis can be read only while the
modules that its meta came from can still be imported under those names.
"""

import sys
from importlib import import_module

#: The modules that formats 1 and 2 name and that are gone, and where their contents are now.
STORED_MODULES = {
    "streamhtml.document": "streamhtml._api.document",
    "streamhtml.handlers.handles": "streamhtml._rewriting.handles",
    "streamhtml.handlers.rules": "streamhtml._rewriting.rules",
    "streamhtml.parsing": "streamhtml._api.parsing",
    "streamhtml.tokenizer.parse_errors": "streamhtml._tokenizer.parse_errors",
    "streamhtml.tokenizer.positions": "streamhtml._tokenizer.positions",
    "streamhtml.tokenizer.tokens": "streamhtml._tokenizer.tokens",
    "streamhtml.tokenizing": "streamhtml._api.tokenizer",
    "scrapy_streamhtml._selector.handover": "scrapy_streamhtml.errors",
    "scrapy_streamhtml.links.extractor": "scrapy_streamhtml._links.extractor",
    "scrapy_streamhtml.selector.handover": "scrapy_streamhtml.errors",
    "scrapy_streamhtml.selector.selector": "scrapy_streamhtml._selector",
}


def publish(package: str) -> None:
    """Has new pickles name only public modules, and lets old ones load. Call it last."""
    exports = sys.modules[package]
    for name in exports.__all__:
        if "._" in getattr(exports, name).__module__:
            getattr(exports, name).__module__ = package
    for stored, current in STORED_MODULES.items():
        if stored.startswith(f"{package}."):
            sys.modules[stored] = module = import_module(current)
            # Python imports a module's parent first.
            sys.modules.setdefault(stored.rpartition(".")[0], module)
