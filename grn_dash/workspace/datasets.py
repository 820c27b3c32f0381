"""A dataset: a study as it was read, its earlier versions, and the runs made on it."""

import functools
import secrets
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError, StorageError
from grn_dash.core.result import Run
from grn_dash.data.changes import described_change
from grn_dash.data.file_record import Choice, FileReport
from grn_dash.data.model import Part, Study
from grn_dash.data.overview import Overview, overview_of
from grn_dash.data.roles import ROLES
from grn_dash.workspace.edits import Edit, Offer, Origin
from grn_dash.workspace.files import Lazy, child, read_manifest, reading, remove, write_manifest
from grn_dash.workspace.migration import upgraded_dataset
from grn_dash.workspace.originals import File
from grn_dash.workspace.parts import part_hash, read_part, write_part

MANIFEST = "dataset.json"


@dataclass(frozen=True)
class Version:
    """`hashes` names the content of each role, and `changes` says what made this version.

    `files` is empty unless reading just those, with no correction, gives the version.
    """

    hashes: Mapping[str, str]
    changes: Sequence[str]
    files: Sequence[File] = field(default_factory=list)

    def has(self, hashes: Mapping[str, str]) -> bool:
        return hashes.items() <= self.hashes.items()


@dataclass(frozen=True, eq=False)
class Dataset:
    """`study` and `hashes` are of the latest version. `is_named` once the user has typed a name."""

    folder: Path
    name: str
    is_named: bool
    study: Study
    hashes: Mapping[str, str]
    origin: Origin
    versions: Sequence[Version]
    details: str

    @property
    def id(self) -> str:
        return self.folder.name

    def run_ids(self) -> list[str]:
        """The runs made on this dataset, the most recently requested first."""
        marks = sorted(self.folder.glob("runs/*"), key=lambda mark: -mark.stat().st_mtime_ns)
        return [mark.name for mark in marks]

    def attach(self, run_id: str) -> None:
        with reading(self.folder):
            (self.folder / "runs").mkdir(exist_ok=True)
        child(self.folder / "runs", run_id).touch()

    def detach(self, run_id: str) -> None:
        child(self.folder / "runs", run_id).unlink(missing_ok=True)
        self.name_run(run_id, "")

    def name_run(self, run_id: str, name: str) -> None:
        if name != (names := self.run_names()).get(run_id, ""):
            kept = {key: text for key, text in (names | {run_id: name}).items() if text}
            write_manifest(self.folder / "names.json", {"runs": kept})

    def run_names(self) -> dict[str, str]:
        return read_manifest(path)["runs"] if (path := self.folder / "names.json").exists() else {}

    def style_groups(self, grouping: str, style: Mapping[str, Any]) -> None:
        """Keep the names, colours and order that the user has given a grouping's levels."""
        styles = self.group_styles() | {grouping: style}
        write_manifest(self.folder / "groups.json", {"styles": styles})

    def group_styles(self) -> dict[str, Any]:
        path = self.folder / "groups.json"
        return read_manifest(path)["styles"] if path.exists() else {}

    def tested_clusterings(self, runs: Iterable[Run]) -> set[str]:
        """The ids of the clusterings whose survival was tested: among `runs`, or since deleted."""
        path = self.folder / "tested.json"
        noted = read_manifest(path)["clusterings"] if path.exists() else []
        clusterings = (run for run in runs if run.analysis == "cluster")
        return {*noted, *(run.id for run in clusterings if run.summary["logrank_p"] is not None)}

    def note_tested(self, runs: Iterable[Run]) -> None:
        """Deleting a clustering does not undo the chance of a small p that it gave."""
        if tested := self.tested_clusterings(runs):
            write_manifest(self.folder / "tested.json", {"clusterings": sorted(tested)})

    def rename(self, name: str, *, by_user: bool = True) -> None:
        if by_user or not _manifest(self.folder)["is_named"]:
            self._update({"name": name, "is_named": by_user})

    def version_with(self, hashes: Mapping[str, str]) -> int | None:
        """The number of the first version that had this content."""
        return next((n for n, old in enumerate(self.versions, 1) if old.has(hashes)), None)

    def study_with(self, hashes: Mapping[str, str]) -> Study:
        """The study with the stored parts whose hashes begin so, of whichever version."""
        keys = dict(self.hashes)
        for role, start in hashes.items():
            found = [p.name for p in self.folder.glob("parts/*") if p.name.startswith(start)]
            if not found:
                wanted = ROLES[role].label.lower()
                raise InputError(f"That version of the {wanted} is gone from {self.folder}.")
            keys[role] = found[0]
        return replace(self.study, parts=_parts(self.folder, keys))

    def edit(self, edit: Edit, context: Context) -> None:
        """Apply an edit and read the files anew; `reports` then says why any was left out."""
        from grn_dash.data.inspection import review
        from grn_dash.data.sources import Source

        origin, done = edit.applied(self.origin, self.reports)
        if not done:
            self._update({"offers": origin.offers})
            return
        self._require_originals(origin.files)
        origin = replace(origin, files=[file.hashed() for file in origin.files])
        base = Source(Study(dict(_parts(self.folder, origin.derived))))
        sources = [*(file.source for file in origin.files), base]
        study, reports = review(sources, context.part(0, 0.9, "Reading"))
        context.part(0.9, 1, "Saving")
        study = replace(
            study,
            notes=[*_manifest(self.folder)["origin"], *study.notes],
            simulated=study.simulated or (bool(origin.derived) and self.study.simulated),
        )
        stored = _store(study, reports, self.folder)
        corrected = any(file.role or file.choices for file in origin.files)
        is_plain = not (origin.derived or corrected or any(report.problem for report in reports))
        changes = [done, *self._changes(study, stored["hashes"])]
        version = Version(stored["hashes"], changes, origin.files if is_plain else [])
        self._update(stored | vars(origin) | {"versions": [*self.versions, version]})

    def _changes(self, study: Study, hashes: Mapping[str, str]) -> list[str]:
        changed = [role for role in ROLES if hashes.get(role) != self.hashes.get(role)]
        return [
            described_change(role, _if_readable(self.study, role), study.parts.get(role))
            for role in changed
        ] or ["The data did not change."]

    def _update(self, changes: Mapping[str, Any]) -> None:
        write_manifest(self.folder / MANIFEST, _manifest(self.folder) | dict(changes))

    def _require_originals(self, files: Sequence[File]) -> None:
        """Reading anew drops what came from a file that has gone, which may be the only copy."""
        gone = [file.path for file in self.origin.files if not file.exists]
        is_giving_one_up = not set(gone) <= {file.path for file in files}
        if gone and not is_giving_one_up:
            raise InputError(
                f"The dataset was left as it is, because {gone[0]} is no longer there to be read "
                "again. Put it back, load it from its new place, or remove it from the dataset."
            )

    @property
    def reports(self) -> list[FileReport]:
        return _details(self.folder / "details" / self.details)[0]

    @property
    def overview(self) -> Overview:
        return _details(self.folder / "details" / self.details)[1]


def write_dataset(folder: Path, name: str, study: Study) -> None:
    stored = _store(study, [], folder)
    versions = [Version(stored["hashes"], [])] if study.parts else []
    own = {"name": name, "is_named": False, "origin": stored["notes"], "versions": versions}
    write_manifest(folder / MANIFEST, stored | own | vars(Origin(derived=stored["hashes"])))


def open_dataset(folder: Path) -> Dataset:
    manifest = _manifest(folder)
    with reading(folder / MANIFEST):
        facts = {key: manifest[key] for key in ("notes", "sources", "simulated")}
        offers = [Offer(File(**offer["file"]), offer["roles"]) for offer in manifest["offers"]]
        return Dataset(
            folder=folder,
            study=Study(_parts(folder, manifest["hashes"]), **facts),
            origin=Origin(_files(manifest), manifest["derived"], offers),
            versions=[Version(**old | {"files": _files(old)}) for old in manifest["versions"]],
            **{key: manifest[key] for key in ("name", "is_named", "hashes", "details")},
        )


def _manifest(folder: Path) -> dict[str, Any]:
    manifest = read_manifest(folder / MANIFEST)
    with reading(folder / MANIFEST):
        return upgraded_dataset(manifest)


def _files(holder: Mapping[str, Any]) -> list[File]:
    return [File(**file) for file in holder["files"]]


def _parts(folder: Path, hashes: Mapping[str, str]) -> Mapping[str, Part]:
    return Lazy(hashes, lambda role: _stored_part(folder, hashes[role]))


def _if_readable(study: Study, role: str) -> Part | None:
    """Reading again must be able to mend a damaged part."""
    try:
        return study.parts.get(role)
    except StorageError:
        return None


# Parts are named by their content, so a cached one is never out of date.
@functools.lru_cache(maxsize=12)
def _stored_part(folder: Path, key: str) -> Part:
    return read_part(child(folder / "parts", key))


@functools.lru_cache(maxsize=4)
def _details(path: Path) -> tuple[list[FileReport], Overview]:
    """Kept apart from the manifest, which is read on every click."""
    details = read_manifest(path)
    with reading(path):
        reports = [
            FileReport(**report | {"choices": [Choice(**choice) for choice in report["choices"]]})
            for report in details["reports"]
        ]
        return reports, Overview(**{k: pd.DataFrame(v) for k, v in details["overview"].items()})


def _store(study: Study, reports: Sequence[FileReport], folder: Path) -> dict[str, Any]:
    tables = {name: table.to_dict("list") for name, table in vars(overview_of(study)).items()}
    details = f"{secrets.token_hex(4)}.json"
    write_manifest(folder / "details" / details, {"reports": reports, "overview": tables})
    hashes = {role: part_hash(part) for role, part in study.parts.items()}
    for role, key in hashes.items():
        try:
            read_part(target := folder / "parts" / key)
        except StorageError:
            remove(target)
            write_part(study.parts[role], target)
    return {
        "hashes": hashes,
        "notes": list(study.notes),
        "sources": {role: list(names) for role, names in study.sources.items()},
        "simulated": study.simulated,
        "details": details,
    }
