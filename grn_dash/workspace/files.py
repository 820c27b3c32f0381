"""Writing so that a crash or a full disk leaves either the old thing or the whole new one."""

import hashlib
import os
import re
import secrets
import shutil
import socket
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import orjson
import psutil

from grn_dash.core.errors import StorageError

FORMAT_VERSION = 2
_JSON_STYLE = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_INDENT_2
_UNFINISHED = re.compile(r"\.([0-9a-f]+)-(\d+)-[0-9a-f]{8}\.partial")


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, option=_JSON_STYLE)


def digest(value: Any) -> str:
    """A short, stable name for a JSON value."""
    return hashlib.sha256(orjson.dumps(value, option=orjson.OPT_SORT_KEYS)).hexdigest()[:16]


def child(folder: Path, name: str) -> Path:
    """The entry `name` of a folder. Names come from URLs and others' runs, so they are checked."""
    if not re.fullmatch(r"\w[\w.-]{0,120}", name):
        raise StorageError(f"{name!r} is not the name of anything stored.")
    return folder / name


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A temporary name beside `target`, to which the file or folder is renamed once whole."""
    with unfinished(target) as temporary:
        yield temporary
        temporary.replace(target)


@contextmanager
def unfinished(target: Path) -> Iterator[Path]:
    """A temporary name beside `target`. Whatever still has it in the end is deleted."""
    target.parent.mkdir(parents=True, exist_ok=True)
    temporary = _temporary_name(target)
    try:
        yield temporary
    finally:
        _delete(temporary)


def scratch_folder(parent: Path) -> Path:
    """A folder for this process's temporary files, which `sweep` deletes once it has ended."""
    folder = _temporary_name(parent / "scratch")
    folder.mkdir(parents=True)
    return folder


def remove(path: Path) -> None:
    """Delete by renaming first, so that nobody meets half a folder."""
    temporary = _temporary_name(path)
    try:
        path.rename(temporary)
    except FileNotFoundError:
        return
    _delete(temporary)


def sweep(folder: Path, *, shared: bool = False) -> None:
    """Delete what killed processes left unfinished in a folder.

    In a `shared` folder other computers may be at work, whose processes cannot be seen from here.
    """
    for path in folder.glob(".*.partial"):
        match = _UNFINISHED.fullmatch(path.name)
        if match and (match[1] == _host() or not shared) and not psutil.pid_exists(int(match[2])):
            _delete(path)


def write_manifest(path: Path, content: Mapping[str, Any]) -> None:
    # It comes first, so that a manifest that is cut short is still known for one.
    version = {"format_version": FORMAT_VERSION}
    with staged(path) as temporary, temporary.open("wb") as file:
        file.write(to_json(version | dict(content) | version))
        file.flush()
        os.fsync(file.fileno())


def read_manifest(path: Path) -> dict[str, Any]:
    with reading(path):
        content = orjson.loads(path.read_bytes())
        if content["format_version"] > FORMAT_VERSION:
            raise StorageError(
                f"{path.parent} was saved by a newer release of GRN Dash. Upgrade to open it."
            )
    return content


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report whatever goes wrong with a stored file as that file's fault."""
    try:
        yield
    except FileNotFoundError:
        raise StorageError(f"{path} is missing; it may have been deleted.") from None
    except (ValueError, KeyError, TypeError, AttributeError, EOFError, OSError) as error:
        raise StorageError(f"{path} is damaged and cannot be read ({error}).") from error


class Lazy[T](Mapping[str, T]):
    """A mapping that loads a value whenever it is asked for."""

    def __init__(self, names: Iterable[str], load: Callable[[str], T]) -> None:
        self._names = tuple(names)
        self._load = load

    def __getitem__(self, name: str) -> T:
        if name not in self._names:
            raise KeyError(name)
        return self._load(name)

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _temporary_name(target: Path) -> Path:
    return target.with_name(f".{_host()}-{os.getpid()}-{secrets.token_hex(4)}.partial")


def _host() -> str:
    return digest(socket.gethostname())[:8]


def _delete(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)
