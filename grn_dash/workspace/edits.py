"""Changes to what a dataset is read from.

An edit names only what it changes, and is applied to the dataset as it is when its turn comes. So
edits that wait in the queue never undo one another.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Protocol

from grn_dash.core.errors import InputError
from grn_dash.core.text import examples
from grn_dash.data.file_record import FileReport
from grn_dash.data.roles import SKIP
from grn_dash.workspace.originals import File

# Answers that were about another column, once one of these choices is changed.
_OUTDATED_BY = {"event_column": ("event_value",), "time_column": ("time_unit", "long_times")}
_AS_UPDATE = {"clinical.shared_columns": "update"}


@dataclass(frozen=True)
class Offer:
    """A file that waits for the user's choice, since the dataset already has these `roles`."""

    file: File
    roles: Sequence[str]


@dataclass(frozen=True)
class Origin:
    """What a dataset is read from.

    `derived` has the hashes of parts that came from another dataset, by filtering or combining.
    """

    files: Sequence[File] = ()
    derived: Mapping[str, str] = field(default_factory=dict)
    offers: Sequence[Offer] = ()


class Edit(Protocol):
    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        """The new origin, and what was done; if that is empty, nothing needs reading again."""


@dataclass(frozen=True)
class Add:
    files: Sequence[File]

    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        taken = {*origin.derived, *(report.role for report in reports)}
        files, offers, done = list(origin.files), list(origin.offers), []
        new = [_with_namesakes_role(file.hashed(), files) for file in self.files]
        brought = _roles_beside(files, new) if taken else [set() for _ in new]
        for file, roles in zip(new, brought, strict=True):
            same = [n for n, old in enumerate(origin.files) if _is_same(old, file)]
            if same:
                old = files[same[0]]
                path = old.path if old.is_unchanged else file.path
                files[same[0]] = replace(old, path=path, role=file.role or old.role)
                done.append(f"Read {old.name} again, as the dataset already had it.")
            elif rivals := sorted(roles & taken):
                offers = [offer for offer in offers if not _is_same(offer.file, file)]
                offers.append(Offer(file, rivals))
            else:
                files.append(file)
        if added := files[len(origin.files) :]:
            done.append(f"Added {examples(file.name for file in added)}.")
        return replace(origin, files=files, offers=offers), " ".join(done)


@dataclass(frozen=True)
class Accept:
    """Take offered files, either in place of what had their roles or beside it."""

    paths: Sequence[str]
    is_replacement: bool

    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        offers = [offer for offer in origin.offers if offer.file.path in self.paths]
        if not offers:
            return origin, ""
        new, names = [offer.file for offer in offers], examples(o.file.name for o in offers)
        origin = Decline(self.paths).applied(origin, reports)[0]
        if not self.is_replacement:
            newer = [replace(file, choices={**file.choices, **_AS_UPDATE}) for file in new]
            return replace(origin, files=[*origin.files, *newer]), f"Added {names}."
        roles = {role for offer in offers for role in offer.roles}
        kept = []
        for position, file in enumerate(_without_choices(origin.files, ":file")):
            used = [report for report in reports if report.source == position and report.role]
            ousted = {f"{report.name}:role": SKIP for report in used if report.role in roles}
            if not used or len(ousted) < len(used):
                kept.append(replace(file, choices={**file.choices, **ousted}))
        derived = {role: key for role, key in origin.derived.items() if role not in roles}
        old = examples(report.name for report in reports if report.role in roles)
        done = f"Replaced {old or 'the stored data'} with the newer {names}."
        return replace(origin, files=[*kept, *new], derived=derived), done


@dataclass(frozen=True)
class Decline:
    paths: Sequence[str]

    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        offers = [offer for offer in origin.offers if offer.file.path not in self.paths]
        return replace(origin, offers=offers), ""


@dataclass(frozen=True)
class Remove:
    path: str

    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        files = _without_choices(origin.files, ":file")
        removed = files.pop(_position(origin, self.path))
        return replace(origin, files=files), f"Removed {removed.name}."


@dataclass(frozen=True)
class Correct:
    """Set a choice, or the role, of the tables `names` in one file or folder."""

    path: str
    names: Sequence[str]
    key: str
    value: str

    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        files, position = list(origin.files), _position(origin, self.path)
        # An earlier choice among files may name one that is no longer on offer.
        if self.key in ("role", "file"):
            files = _without_choices(files, ":file")
        choices = dict(files[position].choices)
        for name in self.names:
            if self.key == "role":
                choices = {k: v for k, v in choices.items() if not k.startswith(f"{name}:")}
            for kind in _OUTDATED_BY.get(self.key, ()):
                choices.pop(f"{name}:{kind}", None)
                choices.pop(f"{name}:os_{kind}", None)
            choices[f"{name}:{self.key}"] = self.value
        if self.key == "role" and any(
            r.role == self.value and r.source < position for r in reports
        ):
            choices |= _AS_UPDATE
        files[position] = replace(files[position], choices=choices)
        done = f"Set {self.key.replace('_', ' ')} of {examples(self.names, 2)} to “{self.value}”."
        return replace(origin, files=files), done


@dataclass(frozen=True)
class ReadAgain:
    def applied(self, origin: Origin, reports: Sequence[FileReport]) -> tuple[Origin, str]:
        return origin, "Read the files again."


def _roles_beside(old: Sequence[File], new: Sequence[File]) -> list[set[str]]:
    """Each new file's roles. A table of samples may be known for one only beside their matrix."""
    from grn_dash.data.sources import opened

    roles: list[set[str]] = [set() for _ in (*old, *new)]
    with opened([file.source for file in (*old, *new)]) as items:
        for item in items:
            roles[item.source] |= {item.reading.role} if item.reading.role else set()
    return roles[len(old) :]


def _with_namesakes_role(file: File, old: Sequence[File]) -> File:
    """A corrected file keeps the role that the user gave to the one of its name."""
    key = f"{file.name}:role"
    given = [own.choices[key] for own in old if own.choices.get(key, SKIP) != SKIP]
    return replace(file, choices={key: given[-1]}) if given else file


def _is_same(old: File, new: File) -> bool:
    is_copy = bool(new.content) and (old.content, old.role) == (new.content, new.role)
    return is_copy or old.path == new.path


def _position(origin: Origin, path: str) -> int:
    paths = [file.path for file in origin.files]
    if path not in paths:
        raise InputError(f"{File(path).name} has meanwhile been taken out of the dataset.")
    return paths.index(path)


def _without_choices(files: Sequence[File], ending: str) -> list[File]:
    return [
        replace(file, choices={k: v for k, v in file.choices.items() if not k.endswith(ending)})
        for file in files
    ]
