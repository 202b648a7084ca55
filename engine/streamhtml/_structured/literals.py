"""The value of a JavaScript literal. Those that JSON5 lacks are first rewritten into it."""

import json
import re
import sys
from contextlib import suppress
from functools import partial
from typing import Any

from streamhtml._structured.json_shape import measure
from streamhtml._structured.lenient_json import MAX_DEPTH, check_depth
from streamhtml._structured.markup import Markup

if sys.version_info >= (3, 15):  # pyjson5 has no wheels for it. json5 is pure Python, and slower.
    from json5 import loads as _load_json5

    _INVALID = (ValueError, RecursionError)
else:
    from pyjson5 import Json5Exception, decode

    _load_json5 = partial(decode, maxdepth=MAX_DEPTH)
    _INVALID = (Json5Exception,)

_STRING = "|".join(rf"{quote}[^{quote}\\]*(?:\\.[^{quote}\\]*)*{quote}" for quote in "\"'`")
_JSON_PARSE = rf"JSON\s*\.\s*parse\s*\(\s*(?P<json>{_STRING})\s*\)"
_WHOLE_JSON_PARSE = re.compile(_JSON_PARSE, re.DOTALL)
_TOKEN = re.compile(
    rf"""
    (?P<string>{_STRING}) | (?P<comment>(?://|<!--)[^\n]*|/\*.*?\*/) | (?P<unended>["'`]|/\*)
    | {_JSON_PARSE}
    | (?P<true>!\s*0\b | !!1\b | !!\[\]) | (?P<false>!\s*1\b | !!0\b | !\[\])
    | (?P<null>void\s+0\b | void\s*\(\s*0\s*\) | undefined\b(?!\s*:) | (?<=[\[,])\s*(?=,))
    | (?P<number>\.?\d(?:[eE][+-]|[\w.])*)(?P<colon>(?:\s|/\*[^*]*\*/|//[^\n]*\n)*:)? | [\w$]+
    """,
    re.DOTALL | re.VERBOSE,
)
#: The escapes that JSON5 lacks or is stricter about, and what only a template may hold.
_IN_STRING = re.compile(
    r"\\u\{(?P<hex>[0-9a-fA-F]+)\}|\\u(?P<unit>[dD][89a-fA-F][0-9a-fA-F]{2})"
    r"|\\(?P<octal>[0-3][0-7]{0,2}|[4-7][0-7]?)|\\.|[\"\n]",
    re.DOTALL,
)
_SURROGATE = re.compile("[\ud800-\udfff]")


class NotALiteral(ValueError):
    pass


def parse_literal(markup: Markup, source: str) -> Any:
    """Its depth must be within the limit."""
    with suppress(ValueError):
        return json.loads(source)
    source = source.strip()
    while source.startswith("(") and source.endswith(")"):
        source = source[1:-1].strip()
    if call := _WHOLE_JSON_PARSE.fullmatch(source):
        return _parse_json_in(markup, call["json"])
    with suppress(NotALiteral):
        return _parse_json5(source)
    return _parse_json5(_TOKEN.sub(partial(_rewrite, markup), source))


def _parse_json5(source: str) -> Any:
    try:
        return _load_json5(source)
    except _INVALID:
        raise NotALiteral from None


def _parse_json_in(markup: Markup, string: str) -> Any:
    text = _parse_json5(_rewrite_string(string))
    depth, values, _ = measure(text)
    check_depth(depth)
    markup.charge(0, values)
    try:
        return json.loads(text)
    except ValueError:
        raise NotALiteral from None


def _rewrite(markup: Markup, token: re.Match[str]) -> str:
    markup.charge(0, 0)
    match token.lastgroup:
        case "string":
            return _rewrite_string(token[0])
        case "comment":
            return " "
        case "unended":
            raise NotALiteral
        case "json":
            return json.dumps(_parse_json_in(markup, token["json"]), ensure_ascii=False)
        case "true" | "false" | "null":
            return token.lastgroup
        case "number":
            return json.dumps(_parse_number(token["number"]))
        case "colon":
            return '"{}":'.format(str(_parse_number(token["number"])).removesuffix(".0"))
    return token[0]


def _parse_number(source: str) -> int | float:
    with suppress(ValueError):
        return int(source.removesuffix("n"), 0)
    if source.isdigit():  # with a leading zero, which makes it octal if it can be
        return int(source, 8 if max(source) < "8" else 10)
    try:
        return float(source)
    except ValueError:
        raise NotALiteral from None


def _rewrite_string(string: str) -> str:
    content = _IN_STRING.sub(_rewrite_in_string, string[1:-1])
    if _SURROGATE.search(content):  # Pairs are joined, and a lone one stays as it is.
        content = content.encode("utf-16", "surrogatepass").decode("utf-16", "surrogatepass")
    return f'"{content}"'


def _rewrite_in_string(found: re.Match[str]) -> str:
    if found.lastgroup is None:
        return found[0] if found[0].startswith("\\") else json.dumps(found[0])[1:-1]
    code = int(found[found.lastgroup], 8 if found.lastgroup == "octal" else 16)
    if code > sys.maxunicode:
        raise NotALiteral
    return json.dumps(chr(code), ensure_ascii=False)[1:-1]
