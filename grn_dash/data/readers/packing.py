"""A file's bytes, compressed or not, and the ways in which reading them fails."""

import bz2
import csv
import gzip
import io
import lzma
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import pyarrow as pa
from python_calamine import CalamineError

from grn_dash.core.errors import InputError

COMPRESSIONS: dict[bytes, Callable[..., IO[bytes]]] = {
    b"\x1f\x8b": gzip.open,  # type: ignore[dict-item]
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}


class Damaged(InputError):
    """A packed file is corrupt or cut short."""


@contextmanager
def damage_reported() -> Iterator[None]:
    """Turn the complaints of decompressors and parsers into a message for the user."""
    try:
        yield
    except (EOFError, zlib.error, lzma.LZMAError, gzip.BadGzipFile, zipfile.BadZipFile) as error:
        raise Damaged(f"The file is damaged or was cut short ({error}).") from None
    except (
        CalamineError,
        pa.ArrowException,
        csv.Error,
        UnicodeError,
        NotImplementedError,
    ) as error:
        raise InputError(f"The file cannot be read ({error}).") from None
    except OSError as error:
        raise InputError(f"The file cannot be read ({error.strerror or error}).") from None


def open_bytes(path: Path) -> tuple[IO[bytes], Callable[[], float]]:
    """A file's content, unpacked if it is compressed, and the share of it that has been read."""
    file, size = path.open("rb"), max(1, path.stat().st_size)
    unpack = next((f for magic, f in COMPRESSIONS.items() if file.peek().startswith(magic)), None)
    return (_Unpacked(unpack(file), file) if unpack else file), lambda: file.tell() / size


class _Unpacked(io.BufferedReader):
    """A decompressed stream that closes the file beneath it."""

    def __init__(self, stream: IO[bytes], file: IO[bytes]) -> None:
        super().__init__(stream, 2**20)  # type: ignore[arg-type]
        self.file = file

    def close(self) -> None:
        super().close()
        self.file.close()
