import re

import pytest

from streamhtml import TextMode
from streamhtml._tokenizer import tokens
from tests.support import shared
from tests.support.tokens import Collector, ErrorCollector, read

MODES = {
    "Data state": TextMode.DATA,
    "PLAINTEXT state": TextMode.PLAINTEXT,
    "RCDATA state": TextMode.RCDATA,
    "RAWTEXT state": TextMode.RAWTEXT,
    "Script data state": TextMode.SCRIPT_DATA,
    "CDATA section state": TextMode.CDATA_SECTION,
}

# The suite predates processing instructions. These are its cases' results today.
SUPERSEDED = {
    "Simili processing instruction": [["Instruction", "namespace", ""]],
    "A bogus comment stops at >, even if preceded by two dashes": [["Instruction", "foo--", ""]],
    **{f"<?{letter}": [] for letter in ["", "A", "B", "Y", "Z", "a", "b", "y", "z"]},
}


def as_html5lib(found):
    output = []
    for token in found:
        match token:
            case tokens.Text(data) if output and output[-1][0] == "Character":
                output[-1][1] += data
            case tokens.Text(data):
                output.append(["Character", data])
            case tokens.StartTag(name, attrs, self_closing):
                output.append(["StartTag", name, attrs] + [True] * self_closing)
            case tokens.EndTag(name):
                output.append(["EndTag", name])
            case tokens.Comment(data):
                output.append(["Comment", data])
            case tokens.ProcessingInstruction(target, data):
                output.append(["Instruction", target, data])
            case tokens.Doctype(name, public_id, system_id, force_quirks):
                output.append(["DOCTYPE", name, public_id, system_id, not force_quirks])
    return output


def ways_to_split(page):
    yield [page]
    # Only a str can hold a lone surrogate, and only in bytes is U+FEFF a byte order mark.
    data = page if re.search("[\ud800-\udfff\ufeff]", page) else page.encode()
    yield [data[index : index + 1] for index in range(len(data))]
    for index in range(1, len(data)):
        yield [data[:index], data[index:]]


def is_superseded(case):
    return re.match(r"<\?([A-Za-z_]|\Z)", case["input"])


def run(case, state, sink, chunks):
    return read(
        sink, chunks, mode=MODES[state], last_start_tag=case.get("lastStartTag"), encoding="utf-8"
    )


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tokenizer/*.test"))
def test_every_case_passes_whole_and_split_at_every_byte(path):
    for case in shared.tokenizer_cases(path):
        expected = SUPERSEDED[case["description"]] if is_superseded(case) else case["output"]
        for state in case.get("initialStates", ["Data state"]):
            for chunks in ways_to_split(case["input"]):
                found = run(case, state, Collector(), chunks).tokens
                assert as_html5lib(found) == expected, (case["description"], state, chunks)


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tokenizer/*.test"))
def test_errors_have_the_suites_names_and_positions(path):
    for case in shared.tokenizer_cases(path):
        page = case["input"]
        expected = [
            (error["line"], error["col"], error["code"]) for error in case.get("errors", [])
        ]
        if is_superseded(case):
            unfinished = [(1, len(page) + 1, "eof-in-processing-instruction")]
            expected = [] if SUPERSEDED[case["description"]] else unfinished
        for state in case.get("initialStates", ["Data state"]):
            for chunks in ([page], list(page)):
                errors = run(case, state, ErrorCollector(), chunks).errors
                found = [(error.line, error.column, error.name) for error in errors]
                assert found == expected, (page, state, chunks)
