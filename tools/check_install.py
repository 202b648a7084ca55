"""Installs the last commit as a user would, and tries each installation outside the checkout.

The ways are the sdist, the wheel built from it and a git URL. Each gets a new environment with
the newest releases of the dependencies. This script needs only the standard library.
"""

import argparse
import os
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZipFile

PROJECT = Path(__file__).resolve().parents[1]
NO_COMPILER = {"CC": "false", "CXX": "false", "PIP_ONLY_BINARY": ":all:"}


def run(*command: str | Path, cwd: Path, **variables: str) -> None:
    environment = {**os.environ, "PYTHONPATH": "", **variables}
    subprocess.run(command, cwd=cwd, env=environment, check=True)


def new_environment(folder: Path, requirement: str | Path, **variables: str) -> Path:
    """Returns its interpreter."""
    venv.create(folder, with_pip=True)
    python = folder / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    install = ["install", "--quiet", "--disable-pip-version-check", "--no-cache-dir"]
    run(python, "-m", "pip", *install, requirement, cwd=folder, **variables)
    return python


def build_distributions(scratch: Path, dist: Path) -> tuple[Path, Path]:
    """Returns the sdist of a fresh clone, and the wheel built from that sdist."""
    run("git", "clone", "--quiet", PROJECT, "clone", cwd=scratch)
    python = new_environment(scratch / "builder", "build")
    run(python, "-m", "build", "--quiet", "--outdir", dist, "clone", cwd=scratch)
    return next(dist.glob("*.tar.gz")), next(dist.glob("*.whl"))


def expected_files(clone: Path) -> set[str]:
    """What a wheel holds besides its metadata."""
    listing = ["git", "ls-files", "engine/streamhtml", "scrapy_streamhtml"]
    tracked = subprocess.check_output(listing, cwd=clone, text=True).splitlines()
    extension = sysconfig.get_config_var("EXT_SUFFIX")
    return {
        name.removeprefix("engine/").replace(".pyx", extension)
        for name in tracked
        if name.endswith((".py", ".pyi", ".pyx", ".bin", "/py.typed"))
    }


def check_contents(wheel: Path, expected: set[str]) -> None:
    with ZipFile(wheel) as archive:
        found = {name for name in archive.namelist() if ".dist-info/" not in name}
    if found != expected:
        sys.exit(f"The wheel lacks {sorted(expected - found)}, and has {sorted(found - expected)}")


def try_installing(way: str, requirement: str | Path, scratch: Path, **variables: str) -> None:
    print(f"Installing from the {way}", flush=True)
    folder = scratch / way.replace(" ", "-")
    python = new_environment(folder, requirement, **variables)
    run(python, "-m", "pip", "check", cwd=folder)
    run(python, scratch / "clone" / "tools" / "smoke_test.py", cwd=folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", type=Path, help="a new folder for the sdist and the wheel")
    keep = parser.parse_args().keep
    if keep and keep.exists():
        parser.error(f"{keep} already exists")
    with TemporaryDirectory() as name:
        scratch = Path(name)
        print("Building the sdist, and a wheel from it", flush=True)
        sdist, wheel = build_distributions(scratch, keep.resolve() if keep else scratch / "dist")
        check_contents(wheel, expected_files(scratch / "clone"))
        try_installing("wheel", wheel, scratch, **NO_COMPILER)
        try_installing("sdist", sdist, scratch)
        try_installing("git URL", f"git+{(scratch / 'clone').as_uri()}", scratch)
    print("All three installations work")


if __name__ == "__main__":
    main()
