"""Checks the parts against a Scrapy, parsel or w3lib that the tests have not covered.

It also turns off the parts whose originals a project has replaced.
"""

import logging
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import parsel
import scrapy
import w3lib

from scrapy_streamhtml._compat import recorded
from scrapy_streamhtml._compat.originals import Library
from scrapy_streamhtml._compat.parts import PARTS, RESPONSE_SELECTOR, SELECTOR, Part
from scrapy_streamhtml._compat.replacements import find_replacement

logger = logging.getLogger(__name__)

VERSIONS = {package.__name__: package.__version__ for package in (scrapy, parsel, w3lib)}


def check_untested_releases() -> None:
    """Turns off each part that fails its check, with one warning."""
    libraries = installed_libraries()
    if all(_is_tested(name, library) for name, library in libraries.items()):
        return
    for part in PARTS:
        if problem := next(problems_of(part, libraries), None):
            part.works = False
            logger.warning(
                "scrapy-streamhtml cannot rely on %s with %s, because %s. So %s, which is slower "
                "and gives the same results. A newer scrapy-streamhtml may support these versions.",
                part.name,
                ", ".join(f"{name} {version}" for name, version in VERSIONS.items()),
                problem,
                part.instead,
            )


def check_replacements() -> None:
    """Runs again when a crawl starts, since spiders' modules are imported after the plugin."""
    libraries = installed_libraries()
    for part in PARTS:
        if part.works and (problem := find_replacement(part, libraries)):
            part.works = False
            if part is SELECTOR:
                # Only Scrapy's own selector is sure to call the replacement.
                RESPONSE_SELECTOR.works = False
            logger.warning(
                "scrapy-streamhtml cannot rely on %s, because %s. So %s, which is slower and "
                "keeps that replacement in effect.",
                part.name,
                problem,
                part.instead,
            )


def installed_libraries() -> dict[str, Library]:
    return {each.__name__: Library(Path(each.__path__[0])) for each in (scrapy, parsel, w3lib)}


def watched_modules(library: str) -> set[str]:
    modules = (module for part in PARTS for module in (*part.private, *part.copied))
    return {module for module in modules if _library_of(module) == library}


def problems_of(part: Part, libraries: dict[str, Library]) -> Iterator[str]:
    for module, names in part.private.items():
        source = libraries[_library_of(module)].source(module)
        for name in names:
            if not re.search(rf"\b{name}\b", source):
                yield f"{module} has no {name}"
    for module, names in part.copied.items():
        for name in names or [""]:
            original = f"{module}.{name}".rstrip(".")
            digest = libraries[_library_of(module)].digest_of_logic(module, name)
            if digest not in recorded.ORIGINALS.get(original, "").split():
                yield f"{original} has changed"
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            # Tested releases never need the probes, and what those import may have moved.
            from scrapy_streamhtml._compat.probes import PROBES

            is_same = part not in PROBES or PROBES[part]()
    except Exception as error:
        yield f"trying it raised {error!r}"
    else:
        if not is_same:
            yield "it behaves differently"


def _is_tested(name: str, library: Library) -> bool:
    """A fork or an edited copy keeps its version number, so the files are compared too."""
    digest = recorded.TESTED_RELEASES.get(f"{name} {VERSIONS[name]}")
    # A frozen application has no source files, and only the version can tell.
    if digest is None or not library.source(name):
        return digest is not None
    return library.digest_of_files(watched_modules(name)) == digest


def _library_of(module: str) -> str:
    return module.partition(".")[0]
