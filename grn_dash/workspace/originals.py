"""The user's own files, known by their content."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from grn_dash.workspace.files import digest

if TYPE_CHECKING:
    from grn_dash.data.sources import Source


@dataclass(frozen=True)
class File:
    """A file, folder or archive of a dataset, with the user's corrections to how it is read.

    `content` is a hash of what it held when last read, and `stamp` one of its sizes and times
    then, which tells without reading whether that still holds.
    """

    path: str
    role: str | None = None
    choices: Mapping[str, str] = field(default_factory=dict)
    content: str = ""
    stamp: str = ""

    @property
    def name(self) -> str:
        return Path(self.path).name

    @property
    def source(self) -> Source:
        from grn_dash.data.sources import Source

        return Source(Path(self.path), self.role, self.choices)

    @property
    def exists(self) -> bool:
        return Path(self.path).exists()

    @property
    def is_unchanged(self) -> bool:
        return self.exists and self.stamp == _stamp(self._members())

    def hashed(self) -> Self:
        """With the content that it has now."""
        if not self.exists or self.is_unchanged:
            return self
        return replace(self, content=digest(self.hashes()), stamp=_stamp(self._members()))

    def hashes(self) -> dict[str, str]:
        """Of each file in a folder by its path there, or of a lone file under "."."""
        return {name: _hash(member) for name, member in self._members().items()}

    def _members(self) -> dict[str, Path]:
        from grn_dash.data.files import files_in

        path = Path(self.path)
        found = files_in(path)[0] if path.is_dir() else [path]
        return {member.relative_to(path).as_posix(): member for member in found}


def _hash(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def _stamp(members: Mapping[str, Path]) -> str:
    facts = {name: member.stat() for name, member in members.items()}
    return digest({name: (stat.st_size, stat.st_mtime_ns) for name, stat in facts.items()})
