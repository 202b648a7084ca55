import re

import pytest

from streamhtml.tokenizer import tokens
from streamhtml.tokenizer.machine import TextMode
from streamhtml.tokenizer.reader import read_tokens
from tests.support import shared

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


def ways_to_split(data):
    yield [data]
    yield [data[index : index + 1] for index in range(len(data))]
    for index in range(1, len(data)):
        yield [data[:index], data[index:]]


@pytest.mark.parametrize("path", shared.files("html5lib-tests/tokenizer/*.test"))
def test_every_case_passes_whole_and_split_at_every_byte(path):
    for case in shared.tokenizer_cases(path):
        expected = case["output"]
        if re.match(r"<\?([A-Za-z_]|\Z)", case["input"]):
            expected = SUPERSEDED[case["description"]]
        for state in case.get("initialStates", ["Data state"]):
            for chunks in ways_to_split(case["input"].encode("utf-8", "surrogatepass")):
                found = read_tokens(
                    chunks,
                    mode=MODES[state],
                    last_start_tag=case.get("lastStartTag", "").encode(),
                    from_str=True,
                )
                assert as_html5lib(found) == expected, (case["description"], state, chunks)
