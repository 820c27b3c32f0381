"""Serving the dashboard."""

import errno
import gc
import logging
import secrets
import socket
import sys
import threading
import webbrowser
from pathlib import Path

import multiprocess
import waitress

from grn_dash.api.sample import offer_sample_study
from grn_dash.core.errors import InputError
from grn_dash.data.limits import FILE_BYTES
from grn_dash.ui.guard import LOOPBACK
from grn_dash.workspace.store import Workspace
from grn_dash.workspace.worker import drain

DEFAULT_PORT = 8050


def serve(root: Path | None, host: str, port: int | None, *, open_browser: bool) -> None:
    listener = _listen(host, port)
    # A forked child can hang or abort once its parent has used threads, numba or scikit-learn.
    multiprocess.set_start_method("spawn", force=True)
    workspace = Workspace(root)
    offer_sample_study(workspace)
    if any(job.active for job in workspace.jobs.all()) and not workspace.jobs.has_worker():
        # No page is open yet to trigger the background callback.
        multiprocess.Process(target=drain, args=(workspace.root, 60)).start()
    try:
        _run(workspace, listener, host, open_browser=open_browser)
    finally:
        for worker in multiprocess.active_children():
            worker.kill()


def _run(workspace: Workspace, listener: socket.socket, host: str, *, open_browser: bool) -> None:
    from grn_dash.ui.application import build_app
    from grn_dash.ui.shell import warm_first_page

    token = "" if host in LOOPBACK else secrets.token_urlsafe(24)
    application = build_app(workspace, token).server
    server = waitress.create_server(
        application,
        sockets=[listener],
        threads=8,
        max_request_body_size=FILE_BYTES,
    )
    # What is loaded by now stays, and going through it would stall a click now and then.
    gc.freeze()
    # A short queue of requests is normal while a page loads.
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)
    name = socket.gethostname() if host == "0.0.0.0" else host
    address = f"http://{name}:{listener.getsockname()[1]}/" + (f"?token={token}" if token else "")
    print(f"GRN Dash is at {address} (Ctrl-C stops it)", flush=True)
    print(f"Datasets and runs are kept in {workspace.root}", file=sys.stderr)
    threading.Thread(target=warm_first_page, args=(application,), daemon=True).start()
    if open_browser:
        webbrowser.open(address)
    server.run()


def _listen(host: str, port: int | None) -> socket.socket:
    if port is not None and not 0 <= port < 2**16:
        raise InputError(f"A port is a number from 0 to 65535, not {port}.")
    try:
        return socket.create_server((host, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if error.errno != errno.EADDRINUSE:
            raise
        if port is not None:
            raise InputError(
                f"Port {port} is taken. Choose another, or leave out --port."
            ) from None
        return socket.create_server((host, 0))
