"""How files are understood, for the Data page and for `grn-dash inspect`."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.core.text import shortened
from grn_dash.data import layers
from grn_dash.data.assembly import Assembly
from grn_dash.data.file_record import FileReport, NeedsCompanion, Question
from grn_dash.data.matching import Mismatch
from grn_dash.data.model import Study
from grn_dash.data.readers import series
from grn_dash.data.roles import LAYERS
from grn_dash.data.sources import Item, Source, opened
from grn_dash.data.study import assemble

PREVIEW_ROWS, PREVIEW_COLUMNS = 6, 7
_KINDS = dict.fromkeys(LAYERS, "matrix") | {"gold": "network"}


def review(sources: Sequence[Source], context: Context) -> tuple[Study, list[FileReport]]:
    """As much of a study as can be read, and a report on every file."""
    with opened(sources) as items:
        study = assemble(Assembly(items, context, lenient=True))
        return study, [_report(item) for item in items if item.ready is None]


def inspect(path: Path | str, choices: Mapping[str, str] | None = None) -> dict[str, Any]:
    """`kind`, counts and `notes` for a file; for a folder or archive, also each of its `files`.

    The counts are of what the file holds, before normal tissue and uninformative genes are left
    out. A file that waits only for a companion, such as a probe map, is described all the same.
    """
    with opened([Source(Path(path), None, choices or {})]) as items:
        assembly = Assembly(items, Context(), lenient=True)
        study = assemble(assembly)
        for item in items:
            _count_unread(item)
    used = [item for item in items if item.reading.role or item.error]
    failed = [item for item in used if item.error and not isinstance(item.error, NeedsCompanion)]
    if not used or (failed and not study.parts):
        reasons = [f"{item.reading.name}: {item.error}" for item in failed] or study.notes
        raise InputError(" ".join(reasons[:3]))
    problems = [f"{item.reading.name}: {item.error}" for item in used if item.error]
    if len(items) == 1:
        return _described(items[0]) | assembly.counts.get(items[0].reading.role or "", {})
    roles = {item.reading.role or "" for item in used}
    whole: dict[str, Any] = {"kind": "study"}
    if len(roles) == 1:
        (role,) = roles
        whole = _kind(used[0]) | assembly.counts.get(role, used[0].reading.counts)
    else:
        whole |= next((assembly.counts[role] for role in LAYERS if role in study.parts), {})
        if "clinical" in study.parts:
            whole["n_events"] = assembly.counts["clinical"]["n_events"]
        whole["parts"] = {role: assembly.counts[role] for role in study.parts}
    files = [{"name": item.reading.name} | _described(item) for item in used]
    for file in files:
        del file["notes"]
    return whole | {"files": files, "notes": [*problems, *assembly.notes()]}


def _count_unread(item: Item) -> None:
    """Assembly reads neither a sample sheet without its matrix, nor probes without their map."""
    reading = item.reading
    if item.table is None or reading.counts:
        return
    if reading.role == "samples" and not item.error:
        with item.blamed():
            design = series.read_sample_sheet(item.table.records(reading), set(), reading)
        reading.counts = {"n_samples": len(design), "n_series": design["series"].nunique()}
    elif isinstance(error := item.error, NeedsCompanion):
        with item.blamed():
            reading.counts = layers.counts_without_companion(item.table, reading)
        reading.note(str(error))


def _kind(item: Item) -> dict[str, Any]:
    role = item.reading.role or "unknown"
    kind = "segments" if "n_segments" in item.reading.counts else _KINDS.get(role, role)
    return {"kind": kind, "role": role}


def _described(item: Item) -> dict[str, Any]:
    reading = item.reading
    choices = {key: choice.value for key, choice in reading.choices.items()}
    return _kind(item) | dict(reading.counts) | {"choices": choices, "notes": reading.notes}


def _report(item: Item) -> FileReport:
    reading, error = item.reading, item.error
    rows = item.table.head[:PREVIEW_ROWS] if item.table else []
    preview = [[shortened(cell, 24) for cell in row.cells[:PREVIEW_COLUMNS]] for row in rows]
    return FileReport(
        reading.name,
        item.source,
        reading.role,
        reading.counts,
        list(reading.choices.values()),
        reading.notes,
        preview,
        *_problem(error),
    )


def _problem(error: InputError | None) -> tuple[str, str]:
    """Without the advice on flags, since the page offers buttons."""
    if isinstance(error, NeedsCompanion):
        return error.need, error.role
    if isinstance(error, Mismatch):
        return str(error), error.needs
    return error.doubt if isinstance(error, Question) else str(error or ""), ""
