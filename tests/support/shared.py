"""Third-party pages and suites, which live outside the project in $STREAMHTML_DATA."""

import gzip
import json
import os
import re
from functools import cache
from pathlib import Path

import pytest

from tests.support.sanitizer import SANITIZED

PROJECT = Path(__file__).resolve().parents[2]
DATA = Path(os.environ.get("STREAMHTML_DATA", PROJECT.parent / "shared" / "data"))


def needs(part):
    return pytest.mark.skipif(
        not (DATA / part).exists(), reason=f"no {part} in {DATA}; set STREAMHTML_DATA"
    )


def files(pattern):
    """Parameters for each matching file, or one that is skipped without that part of the data."""
    part = pattern.partition("/")[0]
    if not (DATA / part).exists():
        return [pytest.param(None, marks=needs(part))]
    found = sorted(DATA.glob(pattern))
    assert found, f"{DATA} has no {pattern}"
    if SANITIZED and part == "pages":
        found = found[::8]
    return [pytest.param(path, id=path.name.removesuffix(".gz")) for path in found]


def unzip(path):
    return gzip.decompress(path.read_bytes())


def reports():
    lines = (DATA / "reports.jsonl").read_text(encoding="utf-8").splitlines()
    return [json.loads(line) for line in lines]


def tokenizer_cases(path):
    """The cases of one html5lib tokenizer file, with their second layer of escapes undone."""
    cases = json.loads(path.read_text(encoding="utf-8"))["tests"]
    return [_unescape(case) if case.get("doubleEscaped") else case for case in cases]


def _unescape(value):
    if isinstance(value, str):
        return re.sub(r"\\u([0-9A-Fa-f]{4})", lambda match: chr(int(match[1], 16)), value)
    if isinstance(value, list):
        return [_unescape(item) for item in value]
    if isinstance(value, dict):
        return {_unescape(key): _unescape(item) for key, item in value.items()}
    return value


def tree_cases(path):
    """The cases of one html5lib tree-construction file, each a dict of its sections."""
    text = path.read_bytes().decode("utf-8")
    headings = "errors|new-errors|document-fragment|script-off|script-on|document"
    cases = []
    for block in re.split(r"(?:\A|\n\n)#data\n", text)[1:]:
        data, *rest = re.split(rf"(?:\A|\n)#({headings})(?=\n|\Z)", block)
        sections = [section.strip("\n") for section in rest[1::2]]
        cases.append({"data": data, **dict(zip(rest[::2], sections, strict=True))})
    return cases


@cache
def html5lib_inputs():
    suite = DATA / "html5lib-tests"
    return [
        *(case["input"] for path in suite.glob("*/*.test") for case in tokenizer_cases(path)),
        *(case["data"] for path in suite.glob("*/*.dat") for case in tree_cases(path)),
    ]
