"""Checks the contracts in .importlinter against the Python, the Cython and the stubs.

import-linter reads only .py files. So this script copies both packages to a temporary folder, turns
every other source there into a .py file that holds only its imports, and lints the copy. Line
numbers are kept, and `arena.pxd` is reported as the module `arena_pxd`.
"""

import argparse
import re
import subprocess
import sys
import sysconfig
from pathlib import Path
from tempfile import TemporaryDirectory

PROJECT = Path(__file__).resolve().parents[1]
ENGINE, PLUGIN = "engine/streamhtml", "scrapy_streamhtml"
OTHER_SOURCES = (".pyx", ".pxd", ".pxi", ".pyi")

_NAME = r"[\w.]+(?:[ ]as[ ]\w+)?"
_NAMES = rf"{_NAME}(?:,[ ]*{_NAME})*"
IMPORT = re.compile(
    rf"""^[ ]*(?P<origin>from[ ][\w.]+[ ])?(?P<keyword>c?import)[ ]
    (?P<names>\((?:\#.*|[^)#])*\)|\*|{_NAMES})[ ]*(?:\#.*)?$""",
    re.MULTILINE | re.VERBOSE,
)


def imports_in(source: str, *, skipped_cimports: str = "") -> str:
    """The import statements of a Cython source or stub, as Python, each on its original line.

    It leaves out cimports from the package `skipped_cimports`.
    """
    python = ""
    for found in IMPORT.finditer(source):
        package = (found["origin"] or found["names"]).removeprefix("from ").partition(".")[0]
        if found["keyword"] == "import" or not package or package != skipped_cimports:
            python += "\n" * (source.count("\n", 0, found.start()) - python.count("\n"))
            python += f"{found['origin'] or ''}import {found['names']}"
    return python


def copy_as_python(package: Path, copy: Path, *, skipped_cimports: str = "") -> None:
    for source in package.rglob("*.p*"):
        target = copy / source.relative_to(package)
        if source.suffix == ".py":
            _write(target, source.read_text(encoding="utf-8"))
        elif source.suffix in OTHER_SOURCES:
            name, text = target.name.replace(".", "_"), source.read_text(encoding="utf-8")
            imports = imports_in(text, skipped_cimports=skipped_cimports)
            _write(target.with_name(f"{name}.py"), imports)
            # The module that others import. A cycle may lead through any of its sources.
            with target.with_suffix(".py").open("a", encoding="utf-8") as module:
                print(f"from . import {name}", file=module)
    # import-linter skips a folder that is not a package, such as one of .pxi files.
    for folder in [path for path in copy.rglob("*") if path.is_dir()]:
        (folder / "__init__.py").touch()


def _write(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description="Checks the contracts in .importlinter.")
    parser.add_argument("checkout", type=Path, nargs="?", default=PROJECT)
    checkout = parser.parse_args().checkout
    with TemporaryDirectory() as copy:
        copy_as_python(checkout / ENGINE, Path(copy, "streamhtml"))
        # The plugin's compiled modules may cimport any part of the engine.
        copy_as_python(checkout / PLUGIN, Path(copy, PLUGIN), skipped_cimports="streamhtml")
        linter = Path(sysconfig.get_path("scripts"), "lint-imports")
        options = ["--no-cache", "--no-logo", str(PROJECT / ".importlinter")]
        sys.exit(subprocess.call([linter, *options], cwd=copy))


if __name__ == "__main__":
    main()
