"""Fetching a catalogue entry's files."""

import os
import ssl
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import truststore
from requests.adapters import HTTPAdapter

from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError, InputError
from grn_dash.data import limits
from grn_dash.data.assembly import Assembly
from grn_dash.data.file_record import NeedsCompanion, Question
from grn_dash.data.public.catalogue import Entry, Remote
from grn_dash.data.readers.table import Table
from grn_dash.data.sources import Source, opened
from grn_dash.data.study import assemble

# If set, https://HOST/PATH is fetched from $GRN_DASH_MIRROR/HOST/PATH instead.
MIRROR_VARIABLE = "GRN_DASH_MIRROR"
CHUNK_BYTES = 2**18
# Shared among a file's addresses.
SECONDS_OF_SILENCE = 24
_FEWEST_NAMES = 20


class DownloadError(GrnDashError):
    """A public file could not be fetched whole."""


def fetch(entry: Entry, folder: Path, context: Context) -> None:
    """Download every file of an entry into `folder`, which the caller discards on an error."""
    folder.mkdir(parents=True, exist_ok=True)
    for index, remote in enumerate(entry.files):
        span = (index / len(entry.files), (index + 1) / len(entry.files))
        _fetch_file(remote, folder, context.part(*span, f"Downloading {remote.name}"))


def _fetch_file(remote: Remote, folder: Path, context: Context) -> None:
    reasons, path = [], folder / remote.name
    for url in remote.urls:
        try:
            _save(_mirrored(url), path, SECONDS_OF_SILENCE / len(remote.urls), context.part(0, 0.8))
            _require_readable(remote, path, context.part(0.8, 1))
            context.report(1)
            return
        except (requests.RequestException, InputError) as error:
            path.unlink(missing_ok=True)
            reasons.append(_reason(error, urlsplit(url).netloc))
    raise DownloadError(
        f"{remote.name} was not downloaded: {reasons[0]} Nothing was kept. Try again, or fetch "
        f"{remote.urls[0]} in a browser and load it like any other file."
    )


def _save(url: str, path: Path, patience: float, context: Context) -> None:
    with requests.Session() as session, path.open("wb") as file:
        session.mount("https://", _SystemTrust())
        # Connecting waits once for each of a host's addresses, of which there are often several.
        timeout = patience / 4, patience
        response = session.get(
            url, headers={"User-Agent": "grn-dash"}, timeout=timeout, stream=True
        )
        response.raise_for_status()
        total = int(response.headers.get("Content-Length", 0))
        chunk = b""
        for chunk in response.iter_content(CHUNK_BYTES):
            file.write(chunk)
            limits.require_within(max(total, file.tell()), limits.FILE_BYTES, "size of the file")
            if total:
                context.report(min(file.tell() / total, 1))
    # Only its last line tells whether such text is whole; a packed file checks itself.
    is_unframed = not total and "chunked" not in response.headers.get("Transfer-Encoding", "")
    is_packed = path.suffix in (".gz", ".tgz", ".zip")
    if is_unframed and not (is_packed or chunk.endswith(b"\n")):
        raise requests.RequestException


def _mirrored(url: str) -> str:
    mirror = os.environ.get(MIRROR_VARIABLE)
    return f"{mirror.rstrip('/')}/{url.removeprefix('https://')}" if mirror else url


def _require_readable(remote: Remote, path: Path, context: Context) -> None:
    """Public files change, so there is no checksum: a file must read as what it should be."""
    with path.open("rb") as file:
        start = file.read(200).lstrip().lower()
    if not start or start.startswith((b"<!doctype", b"<html", b"version https://git-lfs")):
        raise InputError("The server sent a web page or nothing, in place of the data.")
    with opened([Source(path, remote.role)]) as items:
        assemble(Assembly(items, context, lenient=True))
        # A question, or the need for another file, is about the data and so shows that it came.
        waiting = [item for item in items if isinstance(item.error, Question | NeedsCompanion)]
        read = [item for item in items if item.reading.role and not item.error]
        if waiting or any(item.table is None or _is_tabular(item.table) for item in read):
            return
        reason = next((str(item.error) for item in items if item.error), "It holds no table.")
    raise InputError(f"What the server sent is not the data. {reason}")


def _is_tabular(table: Table) -> bool:
    """An error message is no table, yet would pass for a short list of names."""
    widths = [len(row.cells) for row in table.head]
    return len(widths) >= _FEWEST_NAMES or (len(widths) > 1 and min(widths) > 1)


def _reason(error: Exception, host: str) -> str:
    if isinstance(error, requests.HTTPError) and error.response is not None:
        status = error.response.status_code
        if status in (403, 404):
            return f"{host} has no such file ({status}); the name may be wrong, or it has moved."
        return f"{host} is busy or failing ({status}); it may recover in a few minutes."
    if isinstance(error, requests.exceptions.SSLError):
        return (
            f"the secure connection to {host} failed, as it does if this computer does not trust "
            "its certificate. If your network has a proxy, have the proxy's certificate added to "
            "the system's trust store."
        )
    if isinstance(error, requests.ConnectionError | requests.Timeout):
        return f"{host} does not answer; check the connection, and any proxy (HTTPS_PROXY)."
    if isinstance(error, InputError):
        return str(error)[0].lower() + str(error)[1:]
    return f"the connection to {host} broke off."


class _SystemTrust(HTTPAdapter):
    """Trusts the system's certificates, among which hospitals install that of their proxy."""

    def build_connection_pool_key_attributes(self, *arguments: Any, **named: Any) -> Any:
        host, pool = super().build_connection_pool_key_attributes(*arguments, **named)
        return host, pool | {"ssl_context": truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)}
