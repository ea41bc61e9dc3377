"""Keeps a process small, though its work makes many objects and a few large arrays."""

import ctypes
import gc
import platform

# At Python's default, a tenth of a run goes to looking for cycles.
_OBJECTS_BETWEEN_COLLECTIONS = 20_000
_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
# By default glibc keeps a heap for each thread, and hands back little of any.
_GLIBC = {_M_ARENA_MAX: 1, _M_MMAP_THRESHOLD: 2**21, _M_TRIM_THRESHOLD: 2**24}
_libc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def tune() -> None:
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    if _libc:
        for option, value in _GLIBC.items():
            _libc.mallopt(option, value)


def release() -> None:
    """Give back what reading pages has left behind."""
    from crawler.read import workers

    workers.rest()
    if _libc:
        _libc.malloc_trim(0)
