"""From the files, tables and runs that a caller gives to a request."""

import os
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from grn_dash.api.command import command_for
from grn_dash.api.runner import Request
from grn_dash.core.analysis import Analysis, Input
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.options import Options
from grn_dash.core.result import Run
from grn_dash.core.text import examples
from grn_dash.data import inspection
from grn_dash.data.model import Part, Study
from grn_dash.data.public.catalogue import Entry, find_entry
from grn_dash.data.roles import ROLES
from grn_dash.data.sources import Source
from grn_dash.data.study import load_study
from grn_dash.workspace import datasets
from grn_dash.workspace.files import Lazy
from grn_dash.workspace.runs import open_run
from grn_dash.workspace.store import default_root

Choices = Mapping[str, Mapping[str, str]]


def request_for(
    analysis: Analysis,
    options: Options,
    given: Mapping[str, Any],
    context: Context,
    *,
    choices: Choices,
    without: Sequence[str],
    expect: Mapping[str, str] = {},
) -> Request:
    """`given` maps input names, and "study" for files of any role, to one value or a list."""
    if unknown := {*choices, *without} - set(ROLES):
        raise InputError(f"Not a role: {examples(unknown)}. Roles are {', '.join(ROLES)}.")
    typed = {name: _items(name, value) for name, value in given.items() if value is not None}
    items = {name: [_fetched(item, context) for item in values] for name, values in typed.items()}
    opened = {
        wanted: [_earlier(wanted, item, choices, expect) for item in items.get(wanted.name, ())]
        for wanted in analysis.inputs
        if wanted.runs
    }
    earlier: dict[str, list[Run | Part]] = {
        wanted.name: [o if isinstance(o, Run) else o.parts[str(wanted.or_role)] for o in found]
        for wanted, found in opened.items()
    }
    of_study = {name: values for name, values in items.items() if name not in earlier}
    study = leave_out(study_from(of_study, choices, context, expect), without)
    entries = [item for values in typed.values() for item in values if isinstance(item, Entry)]
    credits = [f"{entry.title} is public data. Cite: {entry.citation}" for entry in entries]
    study = replace(study, notes=[*study.notes, *credits])
    if any(item.simulated for found in opened.values() for item in found):
        study = replace(study, simulated=True)
    flags = {name: [_as_typed(name, item) for item in values] for name, values in typed.items()}
    flags["choose"] = [f"{key}={value}" for key, value in _qualified(choices).items()]
    flags["without"] = list(without)
    command = command_for(analysis, options, flags)
    read = (item for values in of_study.values() for item in values)
    paths = [item for item in read if isinstance(item, Path) and not _is_dataset(item)]
    return Request(analysis, options, study, earlier, command=command, paths=paths)


def study_from(
    items: Mapping[str, list[Any]], choices: Choices, context: Context, expect: Mapping[str, str]
) -> Study:
    """With `expect`, only those roles; a stored dataset gives them from whichever version."""
    study = _read(items, choices, context, {n: key for n, key in expect.items() if n in ROLES})
    return leave_out(study, [role for role in study.parts if expect and role not in expect])


def require_expected(found: Mapping[str, str], expect: Mapping[str, str]) -> None:
    if differing := [name for name, start in expect.items() if found.get(name) != start]:
        names = examples(ROLES[n].label.lower() if n in ROLES else n for n in differing)
        raise InputError(
            f"The {names} that this command was written for is gone: the files give something "
            "else now. To use them as they are, leave out --expect."
        )


def inspect(path: str | Path, choices: Choices | None = None) -> dict[str, Any]:
    """How a file, folder or archive is understood, given `{"role": {"key": "value"}}` choices."""
    return inspection.inspect(path, _qualified(choices or {}))


def leave_out(study: Study, roles: Sequence[str]) -> Study:
    kept = [role for role in study.parts if role not in roles]
    return replace(study, parts=Lazy(kept, study.parts.__getitem__))


def _items(name: str, value: Any) -> list[Any]:
    is_list = isinstance(value, list | tuple)
    if name == "genes" and is_list and all(isinstance(gene, str) for gene in value):
        return [list(value)]
    return [
        _path_or_entry(Path(item)) if isinstance(item, str | os.PathLike) else item
        for item in (value if is_list else [value])
    ]


def _path_or_entry(path: Path) -> Path | Entry:
    """A name that is no file's may be a key of the public catalogue."""
    if not path.exists():
        with suppress(InputError):
            return find_entry(str(path))
    return path.expanduser()


def _fetched(item: Any, context: Context) -> Any:
    """Public data is kept with the default workspace's downloads, and so is fetched once."""
    if not isinstance(item, Entry):
        return item
    from grn_dash.api.public_data import download

    return download(item.key, default_root() / "downloads", context.part(0, 0))


def _earlier(wanted: Input, item: Any, choices: Choices, expect: Mapping[str, str]) -> Run | Study:
    if isinstance(item, Run):
        return item
    if wanted.or_role and _is_dataset(item):
        version = {wanted.or_role: expect[wanted.name]} if wanted.name in expect else {}
        study = datasets.open_dataset(item).study_with(version)
        if wanted.or_role not in study.parts:
            raise InputError(f"{item} has no {ROLES[wanted.or_role].label.lower()}.")
        return study
    if isinstance(item, Path) and (item.is_dir() or not wanted.or_role):
        return open_run(item)
    if not wanted.or_role:
        raise InputError(f"{wanted.name} must be a run or its folder, not {type(item).__name__}.")
    return _read({wanted.or_role: [item]}, choices, Context(), {})


def _read(
    items: Mapping[str, list[Any]], choices: Choices, context: Context, version: Mapping[str, str]
) -> Study:
    if stored := list(filter(_is_dataset, items.get("study", ()))):
        if sum(map(len, items.values())) > 1:
            raise InputError(f"{stored[0]} is a whole stored dataset; give no other file with it.")
        study = datasets.open_dataset(stored[0]).study_with(version)
        if choices.keys() & study.parts.keys():
            raise InputError(f"{stored[0]} is already read. Correct its files on the Data page.")
        return study
    # A folder's files get their roles only on reading, so it is handed every role's choices.
    sources = [
        Source(item, None, _qualified(choices))
        if name == "study"
        else Source(item, name, choices.get(name, {}))
        for name, values in items.items()
        for item in values
    ]
    return load_study(sources, context) if sources else Study({})


def _is_dataset(item: Any) -> bool:
    return isinstance(item, Path) and (item / datasets.MANIFEST).is_file()


def _qualified(choices: Choices) -> dict[str, str]:
    return {f"{role}.{key}": value for role, made in choices.items() for key, value in made.items()}


def _as_typed(name: str, item: Any) -> str:
    """An input as a command names it; one that was passed in memory gets a placeholder."""
    if isinstance(item, Entry):
        return item.key
    path = item.folder if isinstance(item, Run) else item
    return str(path.resolve()) if isinstance(path, Path) else name.upper()
