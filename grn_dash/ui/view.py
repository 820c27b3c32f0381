"""What a tab is showing. The URL holds all of it, so the server keeps nothing about a tab."""

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import parse_qs

import flask

from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.errors import GrnDashError, InputError
from grn_dash.core.result import Run
from grn_dash.data.model import Clinical
from grn_dash.data.roles import ROLES
from grn_dash.data.traits import with_traits
from grn_dash.figures.groups import Grouping
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.store import Workspace

# New values for keys of the view; None removes a key.
Changes = Mapping[str, str | Sequence[str] | None]

# The page on which an analysis that others build on is started.
_STARTED_ON = {"paradigm": "links", "cca": "inference", "dbn": "inference", "cluster": "patients"}


class Missing(GrnDashError):
    """Something has to be loaded or run first; `button` leads to where that is done."""

    def __init__(self, message: str, button: str = "", changes: Changes | None = None) -> None:
        super().__init__(message)
        self.button = button
        self.changes = changes or {}


class Setting(NamedTuple):
    """A control's value, as the URL would hold it and as it is shown."""

    values: list[str]
    label: str
    text: str


class View:
    """The URL's keys, as one panel sees them.

    Every key that is read is noted in `reads`, and the browser redraws the panel when one of them
    changes. `extra` holds what only the browser knows, such as dragged positions.
    """

    def __init__(self, query: str, panel: str = "", extra: Mapping[str, Any] | None = None) -> None:
        self.query = query
        self.panel = panel
        self.extra = extra or {}
        self.workspace: Workspace = flask.current_app.config["WORKSPACE"]
        self.reads: dict[str, list[str]] = {}
        # The latest dataset and runs go into the URL, so that newer ones do not displace them.
        self.pins: dict[str, str] = {}
        # What an export records: the runs that were used, and the controls that were set.
        self.used_runs: dict[str, Run] = {}
        self.settings: dict[str, Setting] = {}
        self.groupings: dict[str, Grouping] = {}
        self.is_export = False
        self._values = parse_qs(query, keep_blank_values=True)

    def peek(self, key: str) -> list[str]:
        """A key's raw values, without coming to depend on them."""
        return self._values.get(key, [])

    def raw(self, key: str) -> list[str]:
        return self.reads.setdefault(key, self.peek(key))

    def many(self, key: str) -> list[str]:
        return [value for value in self.raw(key) if value]

    def get(self, key: str, default: str = "") -> str:
        return next(iter(self.many(key)), default)

    def number(self, key: str, default: float) -> float:
        return number_or(self.get(key), default)

    def watch(self, kind: str) -> None:
        """Redraw when the workspace's "datasets", "runs", "groups" or "board" change."""
        self.raw(f"~{kind}")

    @property
    def dark(self) -> bool:
        return self.get("~theme") == "dark"

    @property
    def may_read_paths(self) -> bool:
        """False when the server is reachable from other machines."""
        return not flask.current_app.config["TOKEN"]

    def typed_path(self, text: str) -> Path:
        """A path as it is pasted, perhaps in quotes."""
        if not self.may_read_paths:
            raise InputError("Loading by path is off while other machines can reach the dashboard.")
        if not (typed := text.strip().strip("\"'")):
            raise InputError("Type or paste a path first.")
        path = Path(typed).expanduser().resolve()
        if not path.exists():
            raise InputError(f"There is no file or folder at {path}.")
        return path

    @property
    def dataset(self) -> Dataset:
        self.watch("datasets")
        datasets = _per_request("datasets", self.workspace.datasets)
        wanted = self.get("dataset")
        if found := [dataset for dataset in datasets if dataset.id == wanted]:
            return found[0]
        if not datasets:
            raise Missing("There is no dataset yet.", "Load data", {"page": "data"})
        if wanted:
            raise Missing("That dataset is no longer here.", "Open another", {"dataset": None})
        latest = max(datasets, key=lambda dataset: dataset.folder.stat().st_mtime)
        self._pin("dataset", latest.id)
        return latest

    def part(self, role: str) -> Any:
        """The dataset's part in this role, or None."""
        return self.dataset.study.parts.get(role)

    def require_part(self, role: str) -> Any:
        if (part := self.part(role)) is None:
            needed = ROLES[role].label.lower()
            raise Missing(f"This dataset has no {needed}.", f"Add {needed}", {"page": "data"})
        return part

    @property
    def clinical(self) -> Clinical | None:
        return self.part("clinical")

    def described(self, run: Run | None) -> Clinical | None:
        """The clinical table, with the traits that this PARADIGM run scored."""
        return with_traits(self.clinical, run) if run else self.clinical

    def runs(self, analysis: str, parent: Run | None = None) -> list[Run]:
        """The dataset's runs of an analysis, latest first."""
        self.watch("runs")
        return self._runs(analysis, parent)

    def run(self, analysis: str, parent: Run | None = None) -> Run | None:
        """The run that the key named after the analysis chooses, or else the latest.

        It enters the record of whatever is drawn. To learn only if there is one, use `runs`.
        """
        runs, wanted = self._runs(analysis, parent), self.get(analysis)
        chosen = next((run for run in runs if run.id == wanted), None)
        if chosen is None:
            if wanted or not runs:
                self.watch("runs")
            if not runs:
                return None
            chosen = runs[0]
            self._pin(analysis, chosen.id)
        return self.used_runs.setdefault(chosen.id, chosen)

    def require_run(self, analysis: str, parent: Run | None = None) -> Run:
        if run := self.run(analysis, parent):
            return run
        message = f"This needs a result of “{ANALYSES[analysis].title}”."
        page = _STARTED_ON.get(analysis)
        if page and page != self.get("page"):
            raise Missing(message, "Go there to run it", {"page": page})
        raise Missing(message + " It will appear here when the run is done.")

    def _runs(self, analysis: str, parent: Run | None) -> list[Run]:
        dataset = self.dataset
        runs = _per_request(f"runs of {dataset.id}", lambda: self.workspace.runs(dataset))
        return [r for r in runs if r.analysis == analysis and (not parent or r.parent == parent.id)]

    def _pin(self, key: str, value: str) -> None:
        if not self.peek(key):
            self.pins[key] = value
            self.reads[key] = [value]


def number_or(text: str, default: float) -> float:
    try:
        number = float(text)
    except ValueError:
        return default
    return number if math.isfinite(number) else default


def _per_request(name: str, load: Any) -> Any:
    """Panels drawn together list the workspace once, and so agree on what is latest."""
    return flask.g.get(name) if name in flask.g else flask.g.setdefault(name, load())
