"""Manifests of earlier formats, in the present one.

They are upgraded as they are read. Nothing is rewritten, so a run on a read-only disk opens, and
there is no half-migrated state. The constants are facts of those formats, and never change.
"""

from itertools import chain, pairwise, repeat
from typing import Any

Manifest = dict[str, Any]

_RUN_INPUTS = ("run", "prior", "learned", "clusters")
_LAYERS = ["copy_number", "expression", "protein"]
_TABLE_STARTS = {
    "copy_number": 0,
    "expression": 9,
    "protein": 18,
    "genome": 27,
    "unregulated transcription": 30,
    "transcription": 39,
    "translation": 66,
    "activation": 93,
    "regulation": 120,
}
_CAVEATS = {
    "accuracy proves nothing": "Circular: the prior holds the known edges",
    "the series' own samples": "The prior is from the same samples",
    "no better than chance (C": "The lasso predicts no better than chance",
    "could fall on either side": "The lasso's p is borderline",
}
_EARLIER_DEFAULTS = (
    "This run was made by the earlier defaults, under which a hub's activity can be reversed, and "
    "cell mixture, sample level or missing values can pose as links. Run it again before "
    "publishing from it."
)


def upgraded_run(run: Manifest) -> Manifest:
    if run["format_version"] > 1:
        return run
    caveats = [
        brief for key, brief in _CAVEATS.items() if any(key in text for text in run["warnings"])
    ]
    run = run | {"algorithm_version": 0, "input_runs": _input_runs(run), "caveats": caveats}
    run["input_files"] = []
    if expected := [f"{n}={k[0][:6]}" for n, k in run["inputs"].items() if n not in _RUN_INPUTS]:
        words = run["command"]
        run["command"] = words and [*words[:-2], "--expect", ",".join(expected), *words[-2:]]
    if run["analysis"] in ("paradigm", "compare"):
        run["warnings"] = [_EARLIER_DEFAULTS, *run["warnings"]]
        run["caveats"] = ["Made by the earlier defaults"]
    if run["analysis"] == "paradigm":
        used = {name: run["summary"][name] for name in ("model", "start", "chain_start")}
        run["parameters"] = run["parameters"] | used
        run["summary"] = run["summary"] | {"state_layers": _LAYERS, "table_starts": _TABLE_STARTS}
    return run


def _input_runs(run: Manifest) -> dict[str, str]:
    """The command holds their folders. A file that stood in for a run has a hash like an id."""
    words = run["command"]
    found: dict[str, str] = {}
    for name in _RUN_INPUTS:
        typed = [word for flag, word in pairwise(words) if flag == f"--{name}"]
        folders = chain(words[2:3] if name == "run" else typed, repeat(""))
        found |= dict(zip(run["inputs"].get(name, ()), folders, strict=False))
    return found


def upgraded_dataset(dataset: Manifest) -> Manifest:
    if dataset["format_version"] > 1:
        return dataset
    first = {"hashes": dataset["hashes"], "changes": [], "files": []}
    kept = {key: value for key, value in dataset.items() if key != "is_complete"}
    return kept | {"versions": [first], "is_named": True, "offers": []}
