"""Compiles every Cython module. The rest of the package's metadata is in pyproject.toml."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

ENGINE = Path("engine")
PLUGIN = Path("scrapy_streamhtml")
VECTOR_SCANS = ENGINE / "streamhtml" / "_base"

# A sanitizer build sets its own optimization level, and keeps debug information for its reports.
TUNING = [] if "-fsanitize" in os.environ.get("CFLAGS", "") else ["-O3", "-g0"]
# Fused multiply-add would change the last digit of XPath's numbers.
FLAGS = [] if sys.platform == "win32" else [*TUNING, "-ffp-contract=off", "-Wno-unused-function"]
DIRECTIVES = {"language_level": 3, "auto_pickle": False, "cdivision": True}


class BuildOnce(build_ext):
    """Makes `build_ext --inplace` and `pip install --editable` build into the same folder.

    pip would otherwise compile everything a second time, in a temporary folder.
    """

    def finalize_options(self) -> None:
        super().finalize_options()
        if self.inplace:
            self.build_lib = "build/in-place"


def extension(source: Path, root: Path) -> Extension:
    return Extension(
        ".".join(source.relative_to(root).with_suffix("").parts),
        [source.as_posix()],
        include_dirs=[VECTOR_SCANS.as_posix()],
        depends=[header.as_posix() for header in VECTOR_SCANS.glob("*.h")],
        extra_compile_args=FLAGS,
    )


# Cython's worker processes may import this file, and must not start a build of their own.
if __name__ == "__main__":
    setup(
        packages=find_packages(str(ENGINE)) + find_packages(include=[f"{PLUGIN}*"]),
        ext_modules=cythonize(
            [extension(source, ENGINE) for source in sorted(ENGINE.rglob("*.pyx"))]
            + [extension(source, Path()) for source in sorted(PLUGIN.rglob("*.pyx"))],
            build_dir="build/cython",
            include_path=[str(ENGINE)],
            compiler_directives=DIRECTIVES,
            nthreads=os.cpu_count() if sys.platform == "linux" else 0,
        ),
        cmdclass={"build_ext": BuildOnce},
        options={"build_ext": {"parallel": os.cpu_count()}},
    )
