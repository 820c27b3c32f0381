"""Progress, threads and array storage for one run."""

import functools
import importlib
import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.lib import format as npy
from threadpoolctl import ThreadpoolController

# Called with the current stage and the finished fraction of the whole job.
Progress = Callable[[str, float], None]


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def one_blas_thread() -> AbstractContextManager[Any]:
    """Blocks already fill the cores, and BLAS sums in another order on more threads."""
    return _thread_pools().limit(limits=1)


@functools.cache
def _thread_pools() -> ThreadpoolController:
    # Only loaded libraries are found, and SciPy has a BLAS of its own.
    importlib.import_module("scipy.linalg")
    return ThreadpoolController()


@dataclass(frozen=True)
class Context:
    """`Context()` reports to nobody and keeps arrays in memory."""

    progress: Progress | None = None
    folder: Path | None = None
    threads: int = field(default_factory=available_cores)
    stage: str = "Starting"
    start: float = 0.0
    end: float = 1.0

    def report(self, fraction: float) -> None:
        """Say how much of this context's stage is done."""
        if self.progress:
            self.progress(self.stage, self._overall(fraction))

    def part(self, start: float, end: float, stage: str | None = None) -> Self:
        """Begin a stage that takes the share from `start` to `end` of this context's time."""
        part = replace(
            self, stage=stage or self.stage, start=self._overall(start), end=self._overall(end)
        )
        part.report(0)
        return part

    def map[Block, Value](
        self, function: Callable[[Block], Value], blocks: Sequence[Block]
    ) -> list[Value]:
        """Apply `function` to each block on threads, in order, and report progress.

        Blocks must not depend on the thread count, and `function` should release the GIL.
        """
        values = []
        with one_blas_thread(), ThreadPoolExecutor(self.threads) as executor:
            for value in executor.map(function, blocks):
                values.append(value)
                self.report(len(values) / len(blocks))
        return values

    def array(self, name: str, shape: tuple[int, ...], dtype: Any) -> np.ndarray:
        """Zeros to fill block by block and return under `name`; on disk if the run is stored."""
        if self.folder is None or 0 in shape:
            return np.zeros(shape, dtype)
        path, zeros = self.folder / f"{name}.npy", np.zeros(shape, dtype)
        # The zeros are written, since filling a sparse map on a full disk kills the process.
        with path.open("wb") as file:
            npy.write_array_header_1_0(file, npy.header_data_from_array_1_0(zeros))
            file.write(zeros.data)
        return np.load(path, mmap_mode="r+")

    def _overall(self, fraction: float) -> float:
        return self.start + fraction * (self.end - self.start)
