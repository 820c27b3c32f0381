"""The commands that remake runs, in order, from an empty folder."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

from grn_dash.api.provenance import has_earlier_algorithm, lineage
from grn_dash.core.result import Run
from grn_dash.workspace.datasets import Dataset


def folder_name(run: Run) -> str:
    """The same in every script, so that the scripts of several figures can be joined."""
    return f"{run.analysis}_{run.id[:6]}"


def script_for(runs: Iterable[Run], dataset: Dataset | None = None) -> list[str]:
    """A line for each run and all behind it. Each reads the folders that those above it write."""
    made = {run.id: run for run in lineage(runs) if run.command}
    lines = []
    for run in made.values():
        folders = {
            was: folder_name(made[key]) for key, was in run.input_runs.items() if key in made
        }
        words = [folders.get(word, word) for word in run.command[:-1]]
        words = _with_intact_data(words, dataset) if dataset else words
        if has_earlier_algorithm(run):
            lines.append(
                f"# {folder_name(run)} will differ: it needs GRN Dash {run.package_version}."
            )
        lines.append(shlex.join([*words, folder_name(run)]))
    return lines


def checked(lines: Sequence[str]) -> str:
    """The lines without repeats, under a comment for each input that is no longer there."""
    words = (word for line in lines for word in shlex.split(line, comments=True))
    paths = dict.fromkeys(word for word in words if Path(word).is_absolute())
    gone = [f"# This input is gone: {path!r}" for path in paths if not Path(path).exists()]
    return "\n".join([*gone, *dict.fromkeys(lines)])


def study_paths(dataset: Dataset, hashes: Mapping[str, str]) -> list[str]:
    """The user's own files where reading them anew gives this content, else the stored folder."""
    for version in reversed(dataset.versions):
        if version.has(hashes) and version.files and all(f.is_unchanged for f in version.files):
            return [file.path for file in version.files]
    return [str(dataset.folder)]


def _with_intact_data(words: list[str], dataset: Dataset) -> list[str]:
    """Where the files of a version have since changed or gone, its stored copy stands in."""
    places = [place for place, (flag, _) in enumerate(pairwise(words)) if flag == "--study"]
    paths = [words[place + 1] for place in places]
    read = (v.files for v in dataset.versions if [file.path for file in v.files] == paths)
    if not paths or "--choose" in words or all(f.is_unchanged for fs in read for f in fs):
        return words
    return [*words[: places[0] + 1], str(dataset.folder), *words[places[-1] + 2 :]]
