"""Fetching a catalogue entry's files."""

import gzip
import os
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests

from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError, InputError
from grn_dash.data import limits
from grn_dash.data.public.catalogue import Entry, Remote
from grn_dash.data.readers.opening import damage_reported

# If set, https://HOST/PATH is fetched from $GRN_DASH_MIRROR/HOST/PATH instead.
MIRROR_VARIABLE = "GRN_DASH_MIRROR"
CHUNK_BYTES = 2**18
SECONDS_OF_SILENCE = 60


class DownloadError(GrnDashError):
    """A public file could not be fetched whole."""


def fetch(entry: Entry, folder: Path, context: Context) -> None:
    """Download every file of an entry into `folder`, which the caller discards on an error."""
    pooch.get_logger().setLevel("WARNING")
    for index, remote in enumerate(entry.files):
        span = (index / len(entry.files), (index + 1) / len(entry.files))
        _fetch_file(remote, folder, context.part(*span, f"Downloading {remote.name}"))


def _fetch_file(remote: Remote, folder: Path, context: Context) -> None:
    reasons = []
    for url in remote.urls:
        downloader = pooch.HTTPDownloader(
            _Progress(context),
            CHUNK_BYTES,
            timeout=SECONDS_OF_SILENCE,
            headers={"User-Agent": "grn-dash"},
        )
        try:
            pooch.retrieve(_mirrored(url), None, remote.name, folder, downloader=downloader)
            _require_whole(folder / remote.name)
            return
        except (requests.RequestException, InputError) as error:
            (folder / remote.name).unlink(missing_ok=True)
            reasons.append(_reason(error, urlsplit(url).netloc))
    raise DownloadError(
        f"{remote.name} was not downloaded: {reasons[0]} Nothing was kept. Try again, or fetch "
        f"{remote.urls[0]} in a browser and load it like any other file."
    )


def _mirrored(url: str) -> str:
    mirror = os.environ.get(MIRROR_VARIABLE)
    return f"{mirror.rstrip('/')}/{url.removeprefix('https://')}" if mirror else url


def _require_whole(path: Path) -> None:
    """Public files change, so there is no checksum; but a sign-in page must not be cached."""
    with path.open("rb") as file:
        start = file.read(200).lstrip().lower()
    if not start or start.startswith((b"<", b"version https://git-lfs")):
        raise InputError("The server sent a web page or nothing, in place of the data.")
    if start.startswith(b"\x1f\x8b"):
        with damage_reported(), gzip.open(path) as unpacked:
            while unpacked.read(2**24):
                limits.require_within(unpacked.tell(), limits.UNPACKED_BYTES, "unpacked size")


def _reason(error: Exception, host: str) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        if status in (403, 404):
            return f"{host} has no such file ({status}); the name may be wrong, or it has moved."
        return f"{host} is busy or failing ({status}); it may recover in a few minutes."
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return f"{host} does not answer; check the connection, and any proxy (HTTPS_PROXY)."
    if isinstance(error, InputError):
        return str(error)[0].lower() + str(error)[1:]
    return f"the connection to {host} broke off."


class _Progress:
    """The part of tqdm's interface that pooch calls."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.total = self.received = 0

    def update(self, size: int) -> None:
        self.received += size
        limits.require_within(max(self.total, self.received), limits.FILE_BYTES, "size of the file")
        if self.total:
            self.context.report(min(self.received / self.total, 1))

    def reset(self) -> None:
        self.received = 0

    def close(self) -> None:
        self.context.report(1)
