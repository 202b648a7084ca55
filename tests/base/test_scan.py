import platform
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.support.effort import LONG, QUICK
from tests.support.shared import PROJECT

SOURCE = Path(__file__).with_name("check_scans.c")
HEADERS = PROJECT / "engine" / "streamhtml" / "_base"
CPU_INFO = Path("/proc/cpuinfo")


def passed_kernels(folder, compiler, emulator=()):
    for tool in (compiler[0], *emulator):
        if shutil.which(tool) is None:
            pytest.skip(f"{tool} is not installed")
    program = folder / "check_scans"
    options = ["-O2", "-Wall", "-Werror", *(["-DQUICK"] if QUICK else []), f"-DLONG={LONG:d}"]
    subprocess.run([*compiler, *options, "-I", HEADERS, SOURCE, "-o", program], check=True)
    result = subprocess.run([*emulator, program], capture_output=True, text=True)
    assert result.returncode == 0, result.stdout + result.stderr
    return set(result.stdout.split())


def test_this_machines_kernels_agree_with_the_portable_loops(tmp_path):
    expected = {"x86_64": {"sse2"}, "aarch64": {"neon"}, "arm64": {"neon"}}.get(
        platform.machine(), set()
    )
    features = CPU_INFO.read_text().split() if CPU_INFO.exists() else []
    if "avx2" in features:
        expected.add("avx2")
    if "avx512_vbmi2" in features:
        expected.add("avx512")
    assert passed_kernels(tmp_path, ["cc"]) >= {"sh", *expected}


def test_neon_agrees_with_the_portable_loops_under_emulation(tmp_path):
    compiler = ["aarch64-linux-gnu-gcc", "-static"]
    assert passed_kernels(tmp_path, compiler, ["qemu-aarch64"]) == {"sh", "neon"}
