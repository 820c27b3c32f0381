"""Running an analysis, or reusing the stored run of an identical request."""

import functools
import hashlib
import importlib.metadata
import pkgutil
import time
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

import grn_dash
from grn_dash.api.command import flag
from grn_dash.core.analysis import Analysis
from grn_dash.core.context import Context, one_blas_thread
from grn_dash.core.errors import InputError, StorageError
from grn_dash.core.options import Options
from grn_dash.core.result import Run
from grn_dash.data.model import Part, Study
from grn_dash.data.public.catalogue import usual_advice
from grn_dash.workspace import files, runs
from grn_dash.workspace.parts import part_hash


@dataclass(frozen=True)
class Request:
    """An analysis with all that decides its result.

    `earlier` holds the runs, or files in their place, for the inputs that take runs. `hashes` may
    hold the study's content hashes if they are known, so that a reused run reads no data.
    """

    analysis: Analysis
    options: Options
    study: Study
    earlier: Mapping[str, Sequence[Run | Part]] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    command: Sequence[str] = ()

    def __post_init__(self) -> None:
        for wanted in self.analysis.inputs:
            given = self.earlier.get(wanted.name, ())
            if wanted.required and not (given or wanted.name in self._roles):
                needs = f"{self.analysis.title} needs {flag(wanted.name)}. {wanted.help}"
                raise InputError(needs + usual_advice(wanted.name))
            if len(given) > 1 and not wanted.many:
                raise InputError(
                    f"{self.analysis.title} takes one {flag(wanted.name)}, not {len(given)}."
                )
            for run in given:
                if isinstance(run, Run) and run.analysis not in wanted.runs:
                    raise InputError(
                        f"{self.analysis.title} needs a {' or '.join(wanted.runs)} run, "
                        f"but {run.folder or run.id} is a {run.analysis} run."
                    )

    @functools.cached_property
    def input_hashes(self) -> dict[str, list[str]]:
        of_runs = {
            name: [item.id if isinstance(item, Run) else part_hash(item) for item in items]
            for name, items in self.earlier.items()
            if items
        }
        return of_runs | {
            role: [self.hashes.get(role) or part_hash(self.study.parts[role])]
            for role in self._roles
        }

    @property
    def simulated(self) -> bool:
        earlier = [item for items in self.earlier.values() for item in items]
        return self.study.simulated or any(isinstance(r, Run) and r.simulated for r in earlier)

    @functools.cached_property
    def id(self) -> str:
        code = _code_digest(self.analysis.function.split(".")[1])
        parameters = asdict(self.options)
        return files.digest(
            [self.analysis.name, parameters, self.input_hashes, self.simulated, code]
        )

    def arguments(self) -> dict[str, Any]:
        values = {role: [self.study.parts[role]] for role in self._roles} | {**self.earlier}
        return {
            wanted.name: list(values[wanted.name]) if wanted.many else values[wanted.name][0]
            for wanted in self.analysis.inputs
            if values.get(wanted.name)
        }

    @property
    def _roles(self) -> list[str]:
        return [i.name for i in self.analysis.inputs if not i.runs and i.name in self.study.parts]


def compute(request: Request, context: Context) -> Run:
    """Run in memory, or with large arrays in `context.folder`."""
    started = time.perf_counter()
    function = pkgutil.resolve_name(request.analysis.function)
    with one_blas_thread():
        result = function(request.options, context, **request.arguments())
    # A run in memory holds the same plain values as one read from its folder.
    summary, parameters = orjson.loads(files.to_json([result.summary, asdict(request.options)]))
    return Run(
        tables=result.tables,
        arrays=result.arrays,
        summary=summary,
        warnings=list(result.warnings),
        id=request.id,
        analysis=request.analysis.name,
        parameters=parameters,
        inputs=request.input_hashes,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.perf_counter() - started, 2),
        package_version=importlib.metadata.version("grn-dash"),
        simulated=request.simulated,
        notes=list(request.study.notes),
        command=list(request.command),
    )


def run_or_reuse(request: Request, target: Path, context: Context, *, overwrite: bool) -> Run:
    """The run at `target`. A different or damaged run there is replaced only with `overwrite`."""
    target = target.expanduser().resolve()
    if is_stored(request, target):
        return runs.open_run(target)
    _require_replaceable(target)
    if (target / runs.MANIFEST).exists() and not overwrite:
        raise InputError(f"{target} holds another run. Choose another folder, or use --overwrite.")
    files.sweep(target.parent, shared=True)
    with files.staged(target) as folder:
        folder.mkdir()
        run = compute(request, replace(context.part(0, 0.97), folder=folder))
        context.part(0.97, 1, "Saving")
        runs.write_run(run, folder)
        # Windows cannot rename a folder while its arrays are mapped.
        del run
        # A file may have been saved there while the analysis ran.
        _require_replaceable(target)
        files.remove(target)
    return runs.open_run(target)


def is_stored(request: Request, folder: Path) -> bool:
    try:
        return runs.open_run(folder).id == request.id
    except StorageError:
        return False


def _require_replaceable(target: Path) -> None:
    if target.is_file() or runs.foreign_files(target):
        raise InputError(
            f"{target} holds files that are not a run's. Choose a new or empty folder."
        )


@functools.cache
def _code_digest(package: str) -> str:
    """Part of a run's identity, so that a corrected algorithm never reuses an earlier result."""
    root = Path(grn_dash.__file__).parent
    # Analyses match samples and open complexes with code from `data`.
    patterns = (f"{package}/**/*.py", "core/*.py", "data/*.py")
    sources = sorted(source for pattern in patterns for source in root.glob(pattern))
    return hashlib.sha256(b"".join(source.read_bytes() for source in sources)).hexdigest()
