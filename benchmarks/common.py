"""What the benchmarks share."""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

PROJECT = Path(__file__).parent.parent
REAL_DATA = Path(os.environ.get("GRN_DASH_REAL_DATA", PROJECT.parent / "shared" / "data"))


class Timing(NamedTuple):
    value: object
    wall: float
    cpu: float


def timed(function: Callable[[], object]) -> Timing:
    wall, cpu = time.perf_counter(), time.process_time()
    value = function()
    return Timing(value, time.perf_counter() - wall, time.process_time() - cpu)
