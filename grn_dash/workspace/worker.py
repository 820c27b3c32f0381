"""The process that drains the job queue."""

import os
import pkgutil
import signal
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import multiprocess

from grn_dash.core.context import Context
from grn_dash.core.errors import message_for
from grn_dash.workspace.files import scratch_folder
from grn_dash.workspace.jobs import Job
from grn_dash.workspace.store import Workspace

REPORT_SECONDS = 0.2


def drain(root: Path, idle_seconds: float, preload: Sequence[str] = ()) -> None:
    """Run queued jobs one at a time, until none has come for `idle_seconds`.

    While it waits it imports the "module:name"s of `preload`, so that a job starts at once.
    """
    workspace = Workspace(root)
    if not workspace.jobs.enlist():
        return
    # Ctrl-C reaches every process of a terminal; this one follows the server instead.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_with_server, daemon=True).start()
    workspace.tidy()
    # Unpacked archives are patient data too, and a killed job cannot delete them itself.
    tempfile.tempdir = str(scratch_folder(workspace.root))
    last_busy = time.monotonic()
    unloaded = list(preload)
    while True:
        bored = time.monotonic() - last_busy >= idle_seconds
        if job := workspace.jobs.take(or_retire=bored):
            perform(workspace, job)
            last_busy = time.monotonic()
        elif bored or not workspace.jobs.has_worker():
            return
        elif unloaded:
            pkgutil.resolve_name(unloaded.pop())
        else:
            time.sleep(0.05)


def perform(workspace: Workspace, job: Job) -> None:
    last_stage, last_time = "", 0.0

    def report(stage: str, fraction: float) -> None:
        nonlocal last_stage, last_time
        if stage != last_stage or time.monotonic() - last_time > REPORT_SECONDS:
            last_stage, last_time = stage, time.monotonic()
            workspace.jobs.update(job.id, stage=stage, fraction=float(fraction))

    ending: dict[str, Any]
    try:
        function, arguments = job.function_and_arguments()
        outcome = function(workspace, Context(report), **arguments)
    except Exception as error:
        ending = {"state": "failed", "error": message_for(error)}
    else:
        ending = {"state": "done", "fraction": 1.0, "outcome": outcome or {}}
    workspace.jobs.finish(job.id, **ending)
    workspace.tidy()


def _exit_with_server() -> None:
    multiprocess.parent_process().join()
    os._exit(1)
