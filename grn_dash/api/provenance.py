"""A run in words: its label and methods, the runs behind it, and whether it is out of date."""

import pkgutil
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import chain, pairwise
from pathlib import Path

from grn_dash.api.catalogue import ANALYSES
from grn_dash.core.errors import StorageError
from grn_dash.core.options import Parameter
from grn_dash.core.result import Run
from grn_dash.core.text import examples, uncapitalised
from grn_dash.data.roles import LAYERS, MEASURED, ROLES
from grn_dash.workspace.datasets import Dataset
from grn_dash.workspace.runs import shared_run
from grn_dash.workspace.store import Workspace


def input_runs(run: Run) -> dict[str, Run]:
    """Those that can be found: where they were, or beside the run under their name or id."""
    found = {earlier.id: earlier for earlier in run.held_runs}
    for run_id, folder in run.input_runs.items():
        beside = [run.folder.parent / n for n in (run_id, Path(folder).name)] if run.folder else []
        for place in [*beside, Path(folder)]:
            with suppress(StorageError):
                if run_id not in found and (earlier := shared_run(place)).id == run_id:
                    found[run_id] = earlier
    return found


def lineage(runs: Iterable[Run]) -> list[Run]:
    """The runs, each after all that it was made from."""
    ordered = (made for run in runs for made in (*lineage(input_runs(run).values()), run))
    return list(dict.fromkeys(ordered))


def parts_read(run: Run) -> dict[str, str]:
    """The content hash of each role that the run read."""
    return {name: keys[0] for name, keys in run.inputs.items() if name in ROLES}


def methods_of(run: Run, *, as_input: bool = False) -> str:
    text = pkgutil.resolve_name(ANALYSES[run.analysis].methods)(run)
    paragraphs = text.split("\n\n")[: 1 if as_input else None]
    origin = " The data were simulated." if run.simulated else ""
    return f"{' '.join(paragraphs)} Computed with GRN Dash {run.package_version}.{origin}"


def has_earlier_algorithm(run: Run) -> bool:
    return run.algorithm_version < ANALYSES[run.analysis].version


def changed_roles(run: Run, dataset: Dataset) -> list[str]:
    """The roles that the run, or one behind it, read from an earlier version of the dataset."""
    own = set(dataset.run_ids())
    held = {key: role for version in dataset.versions for role, key in version.hashes.items()}
    keys = (key for r in lineage([run]) if r.id in own for ks in r.inputs.values() for key in ks)
    return list(
        dict.fromkeys(held[k] for k in keys if k in held and dataset.hashes.get(held[k]) != k)
    )


def staleness(run: Run, dataset: Dataset) -> list[str]:
    """Why running it again would give another result."""
    roles = [ROLES[role].label.lower() for role in changed_roles(run, dataset)]
    changed = [f"The dataset's {role} has changed since this run was made." for role in roles]
    is_earlier = any(map(has_earlier_algorithm, lineage([run])))
    return changed + ["This run was made by an earlier version of the method."] * is_earlier


def run_labels(runs: Sequence[Run], dataset: Dataset) -> dict[str, str]:
    """By id, the user's name for each run, or else what tells it from others of its analysis."""
    names, labels = dataset.run_names(), {}
    for run in runs:
        peers = [peer for peer in runs if peer.analysis == run.analysis]
        differences = list(_differences(run, peers, dataset))
        labels[run.id] = names.get(run.id) or run_label(run, differences, names)
    repeats = Counter((run.analysis, labels[run.id]) for run in runs)
    return {
        run.id: labels[run.id] + f" · {run.id[:6]}" * (repeats[run.analysis, labels[run.id]] > 1)
        for run in runs
    }


def run_label(run: Run, differences: Sequence[str] = (), names: Mapping[str, str] = {}) -> str:
    """A run's settings that are not the defaults, its layers and its time."""
    layers = [ROLES[role].label.lower() for role in LAYERS if role in run.inputs]
    made = datetime.fromisoformat(run.created).astimezone()
    settings = "; ".join([*differences, *_settings(run, names)]) or "default settings"
    text = " · ".join(filter(None, [settings, " + ".join(layers), f"{made.day} {made:%b %H:%M}"]))
    return text[0].upper() + text[1:]


def _settings(run: Run, names: Mapping[str, str]) -> Iterator[str]:
    analysis = ANALYSES[run.analysis]
    if has_earlier_algorithm(run):
        yield "earlier version"
    for parameter in analysis.parameters:
        value = run.parameters.get(parameter.name, parameter.default)
        if (tuple(value) if isinstance(value, list) else value) != parameter.default:
            yield _setting(parameter, value)
    for wanted in analysis.inputs:
        if wanted.runs and wanted.name not in ("run", "made_from") and wanted.name in run.inputs:
            file = ROLES[wanted.or_role].label.lower() if wanted.or_role else ""
            given = [_input_name(run, key, names) or file for key in run.inputs[wanted.name]]
            yield f"{wanted.name}: {' and '.join(name or 'a deleted run' for name in given)}"


def _input_name(run: Run, key: str, names: Mapping[str, str]) -> str:
    if (earlier := input_runs(run).get(key)) is None:
        return ""
    layers = " + ".join(ROLES[role].label.lower() for role in LAYERS if role in earlier.inputs)
    facts = "; ".join(filter(None, [*_settings(earlier, names), layers]))
    return names.get(key) or ANALYSES[earlier.analysis].title + f" ({facts})" * bool(facts)


def _differences(run: Run, peers: Sequence[Run], dataset: Dataset) -> Iterator[str]:
    """The inputs in which a run is not like all its peers."""
    if len({peer.parent for peer in peers}) > 1 and run.parent:
        yield f"from {_input_name(run, run.parent, dataset.run_names()) or 'a deleted run'}"
    measured = {role: key for role, key in parts_read(run).items() if role in MEASURED}
    if run.parent and measured and not dataset.version_with(measured):
        yield f"in {_second_study(run, measured, dataset)}"
    roles = {role for peer in peers for role in parts_read(peer)} - {*LAYERS, *run.inputs}
    yield from (f"without {ROLES[role].label.lower()}" for role in sorted(roles))
    is_current = [not changed_roles(peer, dataset) for peer in peers]
    if not all(is_current) and (number := _version_read(run, dataset)):
        yield f"data version {number}"


def _second_study(run: Run, measured: Mapping[str, str], beside: Dataset) -> str:
    """The name of the dataset that a run read, or else of the first file in its command."""
    others = Workspace(beside.folder.parent.parent).datasets()
    names = [other.name for other in others if other.version_with(measured)]
    files = (path for flag, path in pairwise(run.command) if flag in ("--study", "--expression"))
    return next(chain(names, (Path(path).name for path in files)), "another dataset")


def _version_read(run: Run, dataset: Dataset) -> int:
    return max(dataset.version_with(parts_read(made)) or 0 for made in lineage([run]))


def _setting(parameter: Parameter, value: object) -> str:
    shown = examples(value, 3) or "none" if isinstance(value, list) else value
    if isinstance(value, bool):
        shown = "yes" if value else "no"
    elif parameter.choices:
        shown = str(shown).replace("_", " ")
    return f"{uncapitalised(parameter.label)}: {shown}"
