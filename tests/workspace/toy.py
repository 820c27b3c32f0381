"""A tiny analysis and jobs that misbehave on request."""

import os
import signal
import time
from dataclasses import dataclass

import numpy as np
import pandas as pd

from grn_dash.api.runner import Request, run_or_reuse
from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.options import Options, option
from grn_dash.core.result import Result
from grn_dash.data.model import Study

EXPRESSION = pd.DataFrame([[1.0, 2.0, 3.0], [4.0, np.nan, 6.0]], ["NA", "=A1"], ["007", "b", "c"])


@dataclass(frozen=True, kw_only=True)
class ToyOptions(Options):
    factor: int = option(2, "What to multiply by.")


def compute(options, context, *, expression, prior=None):
    context.part(0, 1, "Multiplying")
    mapped = context.array("scaled", expression.shape, float)
    mapped[:] = expression.to_numpy() * options.factor
    turned = context.array("turned", expression.shape, float)
    turned[:] = mapped
    context.array("scratch", (3,), float)
    return Result(
        tables={"genes": expression.rename_axis("gene").reset_index()},
        arrays={"scaled": mapped, "turned": turned.T},
        summary={"genes": np.int64(len(expression)), "missing": float("nan")},
    )


TOY = Analysis(
    "toy",
    "Toy",
    "",
    (Input("expression", "", required=True),),
    ToyOptions,
    f"{__name__}:compute",
    "",
)


def request(factor=2, expression=EXPRESSION):
    return Request(TOY, ToyOptions(factor=factor), Study({"expression": expression}))


def store(folder, factor=2, progress=None, overwrite=False):
    return run_or_reuse(request(factor), folder, Context(progress), overwrite=overwrite)


def store_and_die(folder, stage):
    store(folder, 3, lambda now, _: now == stage and os.kill(os.getpid(), signal.SIGTERM), True)


def wait_for(workspace, context, *, file):
    context.part(0.5, 1, "Waiting for a file")
    while not file.exists():
        time.sleep(0.02)
    return {"finished": file.name}


def refuse(workspace, context, dataset_id=None):
    raise InputError("The <b>file</b> is empty.")


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value
