"""The files inside a folder or an archive."""

import re
import shutil
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import IO

from grn_dash.core.errors import InputError
from grn_dash.data import limits
from grn_dash.data.readers.opening import is_workbook
from grn_dash.data.readers.packing import damage_reported, open_bytes

# Folders that accompany a study without being part of it.
SIDE_FOLDERS = {"truth", "case_lists", "logs", "normals", "aux_info", "libParams", "__MACOSX"}


def file_stem(name: str) -> str:
    """A file's name without its folder and its format's suffixes."""
    return re.sub(
        r"(\.(txt|tsv|csv|tab|gz|xlsx?|parquet|zip|tar|tgz|gct|gmt|sif))+$",
        "",
        PurePosixPath(name).name,
    )


def is_archive(path: Path) -> bool:
    if _is_zip(path):
        return not is_workbook(path)
    # `is_tarfile` would read a file of zeros to its end, as an endless LZMA stream.
    with (
        suppress(tarfile.HeaderError, InputError),
        damage_reported(),
        open_bytes(path)[0] as stream,
    ):
        return bool(tarfile.TarInfo.frombuf(stream.read(tarfile.BLOCKSIZE), "utf-8", "replace"))
    return False


def _is_zip(path: Path) -> bool:
    """`is_zipfile` looks only at the end, where a tar may hold a zip or a workbook."""
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06") and zipfile.is_zipfile(path)


def files_in(folder: Path) -> tuple[list[Path], list[str]]:
    """The files under a folder, and the names of the side folders that were passed over."""
    files, passed, pending, seen = [], [], [folder], 0
    while pending:
        for path in sorted(pending.pop().iterdir()):
            seen += 1
            limits.require_within(seen, limits.FILES, "number of files in the folder")
            if path.name.startswith((".", "~$")):
                continue
            if path.is_file():
                files.append(path)
            elif path.name in SIDE_FOLDERS:
                passed.append(f"{path.name}/")
            elif path.is_dir() and not path.is_symlink():
                pending.append(path)
    return sorted(files), passed


def unpack(archive: Path, folder: Path) -> None:
    """Write an archive's ordinary files into `folder`, and nothing anywhere else."""
    size = 0
    for count, (name, length, stream) in enumerate(_members(archive), 1):
        size += length
        limits.require_within(count, limits.FILES, "number of files in the archive")
        limits.require_within(size, limits.UNPACKED_BYTES, "unpacked size of the archive")
        relative = PurePosixPath(name.replace("\\", "/"))
        if relative.is_absolute() or ".." in relative.parts or ":" in name[:2] or "\0" in name:
            raise InputError(f"The archive is refused: “{name}” points outside its folder.")
        if stream is None:
            continue
        if length > shutil.disk_usage(folder).free:
            raise InputError(f"There is not enough free disk space to unpack “{name}”.")
        target = folder / relative
        target.parent.mkdir(parents=True, exist_ok=True)
        with stream, target.open("wb") as file:
            shutil.copyfileobj(stream, file)


def _members(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    """Folders, links and devices have no stream. No stream gives more than its stated size."""
    try:
        if _is_zip(archive):
            with zipfile.ZipFile(archive) as zipped:
                total = sum(member.file_size for member in zipped.infolist())
                limits.require_within(total, limits.UNPACKED_BYTES, "unpacked size of the archive")
                count = len(zipped.infolist())
                limits.require_within(count, limits.FILES, "number of files in the archive")
                for member in zipped.infolist():
                    stream = None if member.is_dir() else zipped.open(member)
                    yield member.filename, member.file_size, stream
        else:
            with tarfile.open(archive) as tarred:
                for entry in tarred:
                    yield (
                        entry.name,
                        entry.size,
                        tarred.extractfile(entry) if entry.isfile() else None,
                    )
    except (RuntimeError, NotImplementedError, tarfile.TarError) as error:
        raise InputError(f"The archive cannot be unpacked ({error}).") from None
