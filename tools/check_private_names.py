"""Fails if the plugin uses a private name of another library outside `_compat`, or an unlisted one.

A private name is another library's if the plugin does not define it, or if it belongs to one of
the classes of Scrapy's that the plugin handles.
"""

import re
import sys
from collections.abc import Iterator
from inspect import getsource
from pathlib import Path

import scrapy
from scrapy.downloadermiddlewares.httpcompression import HttpCompressionMiddleware
from scrapy.downloadermiddlewares.redirect import MetaRefreshMiddleware
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor
from scrapy.loader import ItemLoader

from scrapy_streamhtml._compat.parts import OPTIONAL_NAMES, PARTS

PROJECT = Path(__file__).resolve().parents[1]
HANDLED = (
    HtmlResponse,
    HttpCompressionMiddleware,
    ItemLoader,
    LinkExtractor,
    MetaRefreshMiddleware,
    scrapy.Request,
    scrapy.Selector,
)

#: Documented despite their spelling: lxml's element class, zlib's type, and a key of to_dict().
PUBLIC = {"_Decompress", "_Element", "_class"}
#: These list names without using them.
LISTS = ("parts.py", "recorded.py")

_NAME = r"(_[a-zA-Z]\w*)\b"
#: An attribute, a whole string, an imported name, or a method that may override one.
_USE = re.compile(rf"""\.{_NAME}|["']{_NAME}["']|import .*?\b{_NAME}|    def {_NAME}\(self""")
_MODULE_PATH = re.compile(r"from (scrapy_)?streamhtml[\w.]*")
_DEFINITION = re.compile(rf"(?:def|class) {_NAME}|^\s*(?:self\.)?{_NAME}(?::.*| = .*)$", re.M)


def names(pattern: re.Pattern[str], text: str) -> set[str]:
    return {name for groups in pattern.findall(text) for name in groups if name}


def sources(folder: Path) -> dict[Path, str]:
    paths = (path for path in folder.rglob("*") if path.suffix in (".py", ".pyx", ".pxi"))
    return {path: _MODULE_PATH.sub("", path.read_text(encoding="utf-8")) for path in paths}


def violations(plugin: Path) -> Iterator[str]:
    files = sources(plugin)
    engine = sources(PROJECT / "engine")
    ours = names(_DEFINITION, "\n".join([*files.values(), *engine.values()]))
    ours |= {part.partition(".")[0] for path in (*files, *engine) for part in path.parts}
    classes = {base for cls in HANDLED for base in cls.__mro__[:-1]}
    theirs = names(_DEFINITION, "\n".join(map(getsource, classes)))
    listed = {name for part in PARTS for each in part.private.values() for name in each}
    listed |= OPTIONAL_NAMES
    for path, text in files.items():
        is_compat = "_compat" in path.relative_to(plugin).parts
        for name in sorted(names(_USE, text) - PUBLIC if path.name not in LISTS else ()):
            is_ours = name.lower().startswith("_streamhtml") or name in ours - theirs - listed
            if not is_ours and not (is_compat and name in listed):
                fix = "list it in parts.py" if is_compat else "use it through _compat"
                yield f"{path}: {name} is private to another library; {fix}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(PROJECT / "scrapy_streamhtml")) or None)
