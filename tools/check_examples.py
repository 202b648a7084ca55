"""Type-checks the Python examples of the README and the manual, each page as one module."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import dedent

PROJECT = Path(__file__).resolve().parents[1]
FOLDER = PROJECT / "build" / "examples"
_EXAMPLE = re.compile(r"^ *```py(?:thon)?\n(?P<code>.*?)^ *```", re.DOTALL | re.MULTILINE)
#: Examples are written as users write code, so they need no annotations of their own.
_OPTIONS = [
    "--allow-incomplete-defs",
    "--allow-redefinition",
    "--allow-untyped-calls",
    "--allow-untyped-defs",
    "--disable-error-code=var-annotated",
]


def pages() -> Iterator[Path]:
    for page in [PROJECT / "README.md", *sorted(PROJECT.glob("docs/**/*.md"))]:
        if _EXAMPLE.search(page.read_text(encoding="utf-8")):
            yield page


def code_of(page: Path) -> str:
    """Its examples, each on the lines that it has in the page."""
    text, code = page.read_text(encoding="utf-8"), ""
    for example in _EXAMPLE.finditer(text):
        code += "\n" * (text.count("\n", 0, example.start("code")) - code.count("\n"))
        code += dedent(example["code"])
    return code


def main() -> int:
    FOLDER.mkdir(parents=True, exist_ok=True)
    modules = {FOLDER / f"{page.stem.replace('-', '_')}_md.py": page for page in pages()}
    for module, page in modules.items():
        module.write_text(code_of(page), encoding="utf-8")
    mypy = [
        sys.executable,
        "-m",
        "mypy",
        f"--cache-dir={FOLDER / 'cache'}",
        "--follow-imports=silent",
    ]
    return subprocess.run([*mypy, *_OPTIONS, *modules], cwd=PROJECT, check=False).returncode


if __name__ == "__main__":
    sys.exit(main())
