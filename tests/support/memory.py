"""The process's memory as Linux and glibc account for it."""

import ctypes
import gc
import mmap
import platform
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.sanitizer import SANITIZED

_LIBC, _VERSION = platform.libc_ver()
CAN_MEASURE = _LIBC == "glibc" and tuple(map(int, _VERSION.split("."))) >= (2, 33) and not SANITIZED

needs_glibc = pytest.mark.skipif(not CAN_MEASURE, reason="needs glibc's own allocator, from 2.33")


class _Mallinfo(ctypes.Structure):
    _NAMES = "arena ordblks smblks hblks hblkhd usmblks fsmblks uordblks fordblks keepcost"
    _fields_ = tuple((name, ctypes.c_size_t) for name in _NAMES.split())


def allocated():
    """The bytes that malloc has given out. Unlike resident memory, it falls with each free."""
    gc.collect()
    mallinfo = ctypes.CDLL(None).mallinfo2
    mallinfo.restype = _Mallinfo
    info = mallinfo()
    return info.uordblks + info.hblkhd


@contextmanager
def at_most(size):
    """Lets the address space grow by no more than `size` bytes, where that can be arranged."""
    if not CAN_MEASURE:
        yield
        return
    import resource

    used = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
    before = resource.getrlimit(resource.RLIMIT_AS)
    resource.setrlimit(resource.RLIMIT_AS, (used + size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_AS, before)
