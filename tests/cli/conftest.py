import json
import shlex
from pathlib import Path
from typing import NamedTuple

import pytest

from streamhtml._cli.main import main


class Outcome(NamedTuple):
    status: int
    lines: list[str]
    errors: list[str]

    @property
    def objects(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.lines]


@pytest.fixture
def command(tmp_path, monkeypatch, capfd):
    """Writes the files into an empty folder, and runs the command line there."""
    monkeypatch.chdir(tmp_path)

    def run(line, files=()):
        for name, content in dict(files).items():
            Path(name).parent.mkdir(parents=True, exist_ok=True)
            Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        status = main(shlex.split(line))
        output = capfd.readouterr()
        errors = [error.removeprefix("streamhtml: ") for error in output.err.splitlines()]
        return Outcome(status, output.out.splitlines(), errors)

    return run
