"""`grn-dash figure`: a figure of the dashboard, drawn by the same code without a browser."""

import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlencode

import flask

from grn_dash.api.command import expectation
from grn_dash.api.inputs import require_expected, study_from
from grn_dash.api.provenance import lineage
from grn_dash.api.report import figure_html
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.figures.tables import to_tsv
from grn_dash.ui import shell  # noqa: F401 (its pages declare the figures)
from grn_dash.ui.components.figure import DRAWINGS
from grn_dash.ui.snapshots import record_of
from grn_dash.ui.view import View
from grn_dash.workspace.files import staged
from grn_dash.workspace.runs import open_run
from grn_dash.workspace.store import Workspace


class _Borrowing(Workspace):
    """Its runs stay in their own folders."""

    def __init__(self, root: Path, runs: Sequence[Run]) -> None:
        super().__init__(root)
        self._runs = {run.id: run for run in runs}

    def run(self, run_id: str) -> Run:
        return self._runs.get(run_id) or super().run(run_id)


def write_figure(
    name: str,
    runs: Sequence[Path],
    study: Sequence[Path],
    expect: Mapping[str, str],
    *,
    settings: Sequence[str],
    out: Path,
) -> None:
    if name not in DRAWINGS:
        raise InputError(f"There is no figure {name!r}. There are {examples(DRAWINGS, 200)}.")
    if out.suffix not in (".tsv", ".html"):
        raise InputError(f"--out must end in .tsv or .html, unlike {out}.")
    query = urlencode([setting.partition("=")[::2] for setting in settings])
    with _dashboard_of([open_run(folder) for folder in runs], study, expect):
        drawing = DRAWINGS[name](view := View(query))
        is_table = out.suffix == ".tsv"
        content = (
            to_tsv(drawing.data) if is_table else figure_html(drawing, record_of(view, drawing, {}))
        )
    with staged(out) as temporary:
        temporary.write_bytes(content)


@contextmanager
def _dashboard_of(
    runs: Sequence[Run], paths: Sequence[Path], expect: Mapping[str, str]
) -> Iterator[None]:
    """A temporary workspace whose one dataset has these files, and these runs, the latest last."""
    study = study_from({"study": list(paths)}, {}, Context(), expect)
    ordered = [*(run for run in lineage(runs) if run not in runs), *runs]
    with tempfile.TemporaryDirectory(prefix="grn-dash-") as root:
        workspace = _Borrowing(Path(root), ordered)
        dataset = workspace.create_dataset("Study", study)
        require_expected(expectation({role: [key] for role, key in dataset.hashes.items()}), expect)
        for position, run in enumerate(ordered):
            dataset.attach(run.id)
            os.utime(dataset.folder / "runs" / run.id, (1e9, 1e9 + 2 * position))
        server = flask.Flask(__name__)
        server.config["WORKSPACE"] = workspace
        with server.app_context():
            yield
