"""Compiling numba kernels into a cache that cannot go stale."""

import functools
import hashlib
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import njit

_IMPORT = re.compile(r"^from ([\w.]+) import (\([^)]*\)|.*)", re.MULTILINE)


def cached_kernel(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`njit` with these options, cached on disk and releasing the GIL.

    numba watches only a kernel's own file, yet compiles in the functions and constants that it
    imports. It names a cache file after the kernel, so their digest goes into that name.
    """

    def declare(function: Callable[..., Any]) -> Any:
        function.__qualname__ += f"_{_digest_with_imports(function.__module__)}"
        return njit(cache=True, nogil=True, **options)(function)

    return declare


@functools.cache
def _digest_with_imports(module: str) -> str:
    """Of a module's source and that of all that it imports from its package, at any depth."""
    package = module.partition(".")[0]
    sources, pending = {}, [module]
    while pending:
        name = pending.pop()
        if name not in sources and name in sys.modules and name.partition(".")[0] == package:
            sources[name] = Path(str(sys.modules[name].__file__)).read_text(encoding="utf-8")
            for origin, names in _IMPORT.findall(sources[name]):
                pending += [origin, *(f"{origin}.{word}" for word in re.findall(r"\w+", names))]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:8]
