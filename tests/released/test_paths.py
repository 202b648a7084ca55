"""The import paths and the command that the manual shows."""

import subprocess
import sys
from importlib import metadata

import pytest
from scrapy.utils.misc import load_object

import scrapy_streamhtml
import streamhtml

#: Those that are not simply a name in a package's `__all__`.
DOCUMENTED_PATHS = ["scrapy_streamhtml.meta_refresh.MetaRefreshMiddleware"]


@pytest.mark.parametrize("path", DOCUMENTED_PATHS)
def test_a_documented_path_loads(path):
    assert load_object(path).__name__ == path.rpartition(".")[2]


def test_the_command_runs_as_a_module_and_as_the_installed_script(tmp_path):
    (tmp_path / "page.html").write_bytes(b"<title>Tea</title>")
    script = metadata.distribution("scrapy-streamhtml").entry_points["streamhtml"]
    program = f"import sys, {script.module} as it; sys.exit(it.{script.attr}())"
    for start in (["-m", "streamhtml"], ["-c", program]):
        command = [sys.executable, *start, "title::text", "page.html"]
        assert subprocess.check_output(command, cwd=tmp_path, encoding="utf-8") == "Tea\n"


@pytest.mark.parametrize("package", [streamhtml, scrapy_streamhtml], ids=lambda each: each.__name__)
def test_the_version_is_the_installed_one(package):
    assert package.__version__ == metadata.version("scrapy-streamhtml")
