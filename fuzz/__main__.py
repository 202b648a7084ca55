"""Fuzzes one target: python -m fuzz TARGET [libFuzzer's options, or an input to replay]."""

import importlib
import random
import sys
from pathlib import Path

import atheris

from fuzz import TARGETS

OUTPUT = Path("build", "fuzz")
SEEDS = 300
# The Python packages whose coverage guides the fuzzer: those that compile queries. Clang has
# already instrumented the compiled modules.
INSTRUMENTED = ["streamhtml._xpath", "streamhtml._stream"]


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        raise SystemExit(f"{__doc__}\nThe targets: {', '.join(TARGETS)}")
    program, name, *arguments = sys.argv
    with atheris.instrument_imports(include=INSTRUMENTED, enable_loader_override=False):
        target = importlib.import_module(f"fuzz.targets.{name}")

    corpus, findings = OUTPUT / "corpus" / name, OUTPUT / "findings"
    findings.mkdir(parents=True, exist_ok=True)
    corpus.mkdir(parents=True, exist_ok=True)
    for number in range(SEEDS):
        (corpus / f"seed-{number}").write_bytes(target.example(random.Random(number)))
    if all(argument.startswith("-") for argument in arguments):
        arguments.append(str(corpus))
    options = [
        f"-dict={Path(__file__).with_name(target.DICTIONARY)}",
        f"-artifact_prefix={findings / name}-",
        *("-max_len=1024", "-timeout=25", "-print_final_stats=1"),
    ]
    atheris.Setup([program, *options, *arguments], target.check)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
