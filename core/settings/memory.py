"""Keeping a long-running app's memory near what it really uses."""

import ctypes
import platform

_M_ARENA_MAX = -8


def share_one_heap() -> None:
    """glibc gives each thread a heap and keeps its peak, and every click runs in a new thread."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)
