"""From the command line to a query."""

import argparse
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, fields
from enum import Enum, auto
from functools import cached_property, partial
from typing import Any, NoReturn
from urllib.parse import urlsplit

from streamhtml import Limits, Query, count, every, first, rows
from streamhtml._encoding.charsets import check_encoding
from streamhtml._tree import TREES
from streamhtml._xpath.contents import without_content
from streamhtml.extraction._selectors import xpath_of
from streamhtml.extraction.fields import Field

#: Matches how only XPath can start: with a path, a group, an attribute, a function call, or a step
#: followed by "/".
_XPATH_START = re.compile(r"\s*(?:[/(@]|\.(?:[./]|\s*$)|[\w-]+\(|[\w*-]+/)")
_NAMED_SELECTOR = re.compile(r"([^=\[(]+)=(.*)", re.DOTALL)
_LIMIT_NAMES = [field.name for field in fields(Limits)]

_USAGE = """\
streamhtml [options] SELECTOR [FILE ...]
       streamhtml [options] [--rows SELECTOR] --field NAME=SELECTOR ... [FILE ...]
       streamhtml [options] --structured-data | --article [FILE ...]"""
_DESCRIPTION = """\
Prints what selectors find in HTML or XML, as Scrapy would find it. A FILE is a page, a folder of
pages or a WARC file. With none, standard input is read.
A selector is CSS, unless it starts as only XPath can."""
_EXAMPLES = """\
examples:
  streamhtml 'a::attr(href)' page.html
  streamhtml article::markdown --url https://example.com/ page.html
  streamhtml --field name=h1::text --list images=//img/@src page.html
  streamhtml --rows li.offer --field price=.price::text list.html.gz
  streamhtml --rows item --field url=link::text --field 'price=g|price::text' feed.xml
  streamhtml --article --jobs 4 crawl.warc.gz"""


class UsageError(Exception):
    """The command line is invalid."""


class Shape(Enum):
    """What is printed for a page."""

    ITEMS = auto()  # each item of the only field, as soon as it is complete
    VALUE = auto()  # the value of the only field
    OBJECT = auto()


@dataclass(frozen=True)
class Job:
    query: Query
    shape: Shape
    paths: list[str]
    encoding: str | None
    as_json: bool
    explain: bool
    url: str | None
    #: A method of Node to call on each match, in place of printing the match.
    method: str | None
    #: Whether --source was given.
    shows_source: bool
    has_field_named_source: bool
    #: Whether values are printed with their line breaks, as those of ::markdown are.
    has_paragraphs: bool
    processes: int

    @cached_property
    def html_query(self) -> Query:
        """For a job that names no tree, the query for pages that are known to be HTML."""
        return Query(self.query.fields, tree="lxml", limits=self.query.limits)

    @cached_property
    def xml_query(self) -> Query | None:
        """The query for pages that are known to be XML, or None if the job reads only HTML."""
        with suppress(ValueError):
            if self.method is None:
                return Query(self.query.fields, tree="xml", limits=self.query.limits)
        return None


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(message)


def job_of(arguments: Sequence[str] | None) -> Job:
    options = _parser().parse_intermixed_args(arguments)
    paths = list(options.operands)
    if options.method in ("structured_data", "article"):
        if options.fields or options.rows is not None or options.text or options.kind:
            flag = options.method.replace("_", "-")
            raise UsageError(f"--{flag} reads whole pages, and takes no selector or field")
        paths.insert(0, "/*[1]")
    if options.method and (options.fields or options.text or options.kind is count):
        raise UsageError(f"--{options.method} takes a lone selector, and no --text or --count")
    if options.fields:
        shape = Shape.OBJECT if options.rows is None else Shape.ITEMS
        declared = _named_fields(options)
    elif options.rows is not None:
        raise UsageError("--rows needs at least one --field or --list")
    elif paths:
        shape = Shape.VALUE if options.kind else Shape.ITEMS
        declared = {"values": _field(options.kind or every, paths.pop(0), options)}
    else:
        raise UsageError("give a selector or a --field; --help has examples")
    query = Query(declared, tree=options.tree, limits=_limits(options.limit))
    as_json = options.json or options.source or bool(options.fields or options.method)
    has_field_named_source = any(name == "source" for name, *_ in options.fields or ())
    if options.source and has_field_named_source:
        raise UsageError("--source adds a field named 'source'; rename yours")
    return Job(
        query=query,
        shape=shape,
        paths=paths,
        encoding=options.encoding,
        as_json=as_json,
        explain=options.explain,
        url=options.url,
        method=options.method,
        shows_source=options.source,
        has_field_named_source=has_field_named_source,
        has_paragraphs=not as_json and options.kind is not count and _reads_content(query),
        processes=options.jobs,
    )


def _reads_content(query: Query) -> bool:
    """Whether its only field has ::markdown or ::inner-text."""
    [field] = query.fields.values()
    xpath = xpath_of(field, None, is_xml=query.tree == "xml", in_row=False)
    return without_content(xpath) != xpath


def _parser() -> argparse.ArgumentParser:
    parser = _Parser(
        prog="streamhtml",
        usage=_USAGE,
        description=_DESCRIPTION,
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    option = parser.add_argument
    option("operands", nargs="*", help=argparse.SUPPRESS)
    kind = partial(parser.add_mutually_exclusive_group().add_argument, action="store_const")
    kind("--first", dest="kind", const=first, help="print only the first value")
    kind("--count", dest="kind", const=count, help="print the number of matches")
    add_field = partial(option, dest="fields", action="append", metavar="NAME=SELECTOR")
    add_field(
        "--field", type=partial(_parse_field, first), help="a JSON field with the first match"
    )
    add_field("--list", type=partial(_parse_field, every), help="a JSON field with all matches")
    option("--rows", metavar="SELECTOR", help="print the fields of each such element as it ends")
    option("--text", action="store_true", help="give the text of elements, not their HTML")
    method = partial(parser.add_mutually_exclusive_group().add_argument, action="store_const")
    method("--table", dest="method", const="table", help="print each table as JSON rows")
    method("--records", dest="method", const="records", help="the same, keyed by its header")
    method(
        "--structured-data",
        dest="method",
        const="structured_data",
        help="print each page's JSON-LD, microdata and meta tags; takes no selector",
    )
    method(
        "--article",
        dest="method",
        const="article",
        help="print each page's main content, title, authors and date; takes no selector",
    )
    option("--url", type=_url, help="the page's address, to make links absolute")
    option("--json", action="store_true", help="print each value as JSON")
    option("--source", action="store_true", help="print JSON with each page's path or URL")
    option("--jobs", type=_processes, default=1, metavar="N", help="read pages in N processes")
    option("--xpath", action="store_true", help="read every selector as XPath")
    option("--explain", action="store_true", help="say whether the query streams; read nothing")
    option("--encoding", type=_encoding, help="overrule what the page declares")
    option("--tree", choices=TREES, help="by default, xml for XML and otherwise lxml")
    option(
        "--limit",
        action="append",
        default=[],
        metavar="NAME=NUMBER",
        help=f"set one of {', '.join(_LIMIT_NAMES)}",
    )
    return parser


def _parse_field(
    kind: Callable[..., Field], argument: str
) -> tuple[str, Callable[..., Field], str]:
    if parts := _NAMED_SELECTOR.fullmatch(argument):
        return parts[1].strip(), kind, parts[2]
    raise argparse.ArgumentTypeError(f"expected NAME=SELECTOR, not {argument!r}")


def _encoding(label: str) -> str:
    try:
        check_encoding(label)
    except LookupError:
        raise argparse.ArgumentTypeError(f"{label!r} is no encoding that browsers read") from None
    return label


def _processes(text: str) -> int:
    if text.isdecimal() and int(text) > 0:
        return int(text)
    raise argparse.ArgumentTypeError(f"expected a number of processes from 1, not {text!r}")


def _url(text: str) -> str:
    with suppress(ValueError):
        if urlsplit(text).scheme:
            return text
    raise argparse.ArgumentTypeError(f"{text!r} is not a full address, such as https://example.com")


def _named_fields(options: argparse.Namespace) -> dict[str, Field]:
    if options.kind:
        raise UsageError("--first and --count are for a lone selector, not for named fields")
    declared: dict[str, Field] = {}
    for name, kind, selector in options.fields:
        if name in declared:
            raise UsageError(f"two fields are named {name!r}")
        declared[name] = _field(kind, selector, options)
    if options.rows is None:
        return declared
    return {"rows": _field(partial(rows, fields=declared), options.rows, options)}


def _field(kind: Callable[..., Field], selector: str, options: argparse.Namespace) -> Field:
    is_xpath = options.xpath or _XPATH_START.match(selector)
    text = {"text": options.text} if kind in (first, every) else {}
    field = kind(xpath=selector, **text) if is_xpath else kind(selector, **text)
    try:
        Query({"": field}, tree="xml" if options.tree == "xml" else None)
    except ValueError as error:
        language = "XPath" if is_xpath else "CSS (for XPath, add --xpath)"
        raise UsageError(f"cannot use {selector!r} as {language}: {error.__cause__}") from None
    return field


def _limits(arguments: list[str]) -> Limits | None:
    given: dict[str, Any] = {}
    for argument in arguments:
        name, _, number = argument.partition("=")
        if name not in _LIMIT_NAMES:
            raise UsageError(f"--limit sets one of {', '.join(_LIMIT_NAMES)}, not {name!r}")
        try:
            given[name] = float(number) if name == "budget" else int(number)
            Limits(**given)
        except ValueError as error:
            raise UsageError(f"--limit {argument}: {error}") from None
    return Limits(**given) if given else None
