"""Makes an environment with the versions in a lock file, in which the checkout can be tested.

pip resolves the lock together with our requirements, so a conflict between them fails here. The
environment uses the modules that are compiled in the checkout. Run this script with the Python
that they were compiled for, in the environment that `make build` made.
"""

import argparse
import shutil
import subprocess
import sys
import sysconfig
import venv
from importlib import metadata
from pathlib import Path

import tomllib

PROJECT = Path(__file__).resolve().parents[1]
#: All that the tests of parity, links and stopping early need.
TEST_RUNNER = ["pytest", "pytest-twisted"]
#: What Scrapy uses before 2.18, if it finds them.
OPTIONAL_IN_OLDER_SCRAPY = ["httpx", "zstandard"]


def requirements(*, bare: bool) -> list[str]:
    project = tomllib.loads((PROJECT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    everything = [*project["optional-dependencies"]["test"], *OPTIONAL_IN_OLDER_SCRAPY]
    return [*project["dependencies"], *(TEST_RUNNER if bare else everything)]


def link_checkout(environment: Path) -> None:
    """Copies our editable installation, since making another would compile everything again."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": str(environment)}))
    for file in metadata.files("scrapy-streamhtml") or ():
        if ".." not in file.parts and file.suffix != ".pyc":
            (packages / file).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file.locate(), packages / file)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lock", type=Path, help="a file in tests/locks")
    parser.add_argument("environment", type=Path, help="a folder, which is emptied first")
    parser.add_argument(
        "--bare", action="store_true", help="leave out optional packages, such as brotli"
    )
    arguments = parser.parse_args()
    venv.create(arguments.environment, clear=True, symlinks=True)
    pip = [sys.executable, "-m", "pip", "--python", arguments.environment, "install"]
    options = ["--quiet", "--disable-pip-version-check", "--no-compile"]
    wanted = ["--requirement", arguments.lock, *requirements(bare=arguments.bare)]
    subprocess.run([*pip, *options, *wanted], check=True)
    link_checkout(arguments.environment)


if __name__ == "__main__":
    main()
