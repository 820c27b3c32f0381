"""Every analysis through the API, the command and the dashboard, at three sizes.

    python -m benchmarks.everything [--sizes sample brca brca_x10] [--routes api command dashboard]
                                    [--analyses paradigm compare ...]

The API and the command read their files and save a run. The dashboard is timed in Chromium, from
the click to the drawn result, with the dataset loaded. Kernels are compiled beforehand.
"""

import argparse
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

import grn_dash
from benchmarks.common import timed
from benchmarks.studies import STUDIES, UNRELATED, Files
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.command import flag
from grn_dash.core.context import Context
from grn_dash.workspace.edits import Add
from grn_dash.workspace.originals import File
from grn_dash.workspace.store import Workspace
from tests.ui.dashboard import Tab, browsing, serving

HAS_ENDED = """(name) => new URLSearchParams(location.search).has(name)
  || document.querySelector(".job.failed, .toast.problem")"""

Times = Iterator[tuple[str, float]]


class Step(NamedTuple):
    """`view` is where the dashboard offers the analysis, by its form or else by a `button`."""

    page: str
    view: dict[str, str]
    options: dict[str, Any]
    parent: str = "paradigm"
    button: str = ""


STEPS = {
    "quality": Step("data", {}, {}),
    "regulators": Step(
        "regulators",
        {"regulators.second": "LumA"},
        {"column": "subtype", "groups": ["Basal", "LumA"]},
    ),
    "paradigm": Step("links", {}, {}),
    "controls": Step("fit", {}, {}, button="Add the paper’s G-test"),
    "compare": Step("subtypes", {}, {"column": "subtype", "groups": ["Basal", "LumA"]}),
    "landscape": Step("landscape", {}, {}),
    "enrich": Step("landscape", {"landscape.tab": "sets"}, {}),
    "cluster": Step("patients", {}, {}),
    "survival": Step("patients", {"survival.by": "column"}, {"column": ["subtype"]}),
    "cox": Step("patients", {"patients.tab": "model"}, {}),
    "cca": Step("inference", {"inference.method": "cca"}, {}),
    "dbn": Step("inference", {"inference.method": "dbn", "dbn.prior": ""}, {}),
    "evaluate": Step("evaluation", {}, {}),
    "validate": Step(
        "validation",
        {"validation.of": "regulators", "validate.way": "halves"},
        {"halves": True},
        "regulators",
    ),
    "extend": Step("extension", {"extend.from": "cca"}, {}, "cca"),
}


def _arguments(name: str, files: Files, folder: Path) -> dict[str, Any]:
    given = files | {"run": folder / STEPS[name].parent}
    if name == "dbn" and UNRELATED in files:
        given = {"series": files[UNRELATED]}
    inputs = {i.argument: given[i.name] for i in ANALYSES[name].inputs if i.name in given}
    return inputs | STEPS[name].options | {"out": folder / name}


def through_api(names: list[str], files: Files, folder: Path) -> Times:
    for name in names:
        run, arguments = getattr(grn_dash, f"run_{name}"), _arguments(name, files, folder)
        yield name, timed(lambda run=run, arguments=arguments: run(**arguments)).wall


def through_command(names: list[str], files: Files, folder: Path) -> Times:
    for name in names:
        words = [Path(sys.executable).with_name("grn-dash"), name]
        for key, value in _arguments(name, files, folder).items():
            values = value if isinstance(value, list) else [value]
            words += values if key == "run" else [flag(key), *(v for v in values if v is not True)]
        started = time.perf_counter()
        subprocess.run(words, check=True, capture_output=True)
        yield name, time.perf_counter() - started


def through_dashboard(names: list[str], files: Files, folder: Path) -> Times:
    workspace = Workspace(folder)
    workspace.save_document("settings", "sample", {"analysed": True})
    listed = [File(str(path), role) for role, path in files.items() if role != UNRELATED]
    cohort = series = workspace.create_dataset("Cohort")
    yield "loading", timed(lambda: cohort.edit(Add(listed), Context())).wall
    if UNRELATED in files:
        series = workspace.create_dataset("Series")
        series.edit(Add([File(str(files[UNRELATED]), "series")]), Context())
    with serving(workspace.root) as server, browsing() as browser:
        tab = Tab(browser, server.address).open("runs")
        # Time to read a page, in which the worker gets ready.
        tab.page.wait_for_timeout(8000)
        for name in names:
            step, dataset = STEPS[name], series if name == "dbn" else cohort
            typed = {f"{name}.{key}": value for key, value in step.options.items()}
            tab.open(step.page, dataset=dataset.id, **step.view, **typed)
            started = time.perf_counter()
            if name == "survival":
                tab.click("Survival curves")
            else:
                form = f"[data-form='{name}'] button.primary"
                tab.page.click(f"text={step.button}" if step.button else form)
                tab.page.wait_for_function(HAS_ENDED, arg=name, timeout=0, polling=50)
                assert tab.view(name), tab.page.inner_text("#jobs, #toasts")
                tab.settle()
            yield name, time.perf_counter() - started


ROUTES: dict[str, Callable[[list[str], Files, Path], Times]] = {
    "api": through_api,
    "command": through_command,
    "dashboard": through_dashboard,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sizes", nargs="+", choices=STUDIES, default=list(STUDIES))
    parser.add_argument("--routes", nargs="+", choices=ROUTES, default=list(ROUTES))
    parser.add_argument("--analyses", nargs="+", choices=STEPS, default=list(STEPS))
    arguments = parser.parse_args()
    seconds: dict[tuple[str, str], dict[str, float]] = defaultdict(dict)
    with tempfile.TemporaryDirectory() as scratch:
        list(through_api(arguments.analyses, STUDIES["sample"](Path(scratch)), Path(scratch)))
    for size in arguments.sizes:
        with tempfile.TemporaryDirectory() as scratch:
            files = STUDIES[size](Path(scratch))
            for route in arguments.routes:
                for name, taken in ROUTES[route](arguments.analyses, files, Path(scratch) / route):
                    seconds[size, route][name] = taken
                    print(f"{size} {route} {name} {taken:.1f} s", file=sys.stderr, flush=True)
    print(pd.DataFrame(seconds).round(1).to_string(na_rep=""))


if __name__ == "__main__":
    main()
