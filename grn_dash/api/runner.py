"""Running an analysis, or reusing the stored run of an identical request."""

import functools
import importlib.metadata
import pkgutil
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import orjson

from grn_dash.api.command import expect_flag, expectation, flag
from grn_dash.core.analysis import Analysis
from grn_dash.core.context import Context, one_blas_thread
from grn_dash.core.errors import InputError, StorageError
from grn_dash.core.options import Options
from grn_dash.core.result import Caveat, Run
from grn_dash.data.model import Part, Study
from grn_dash.data.public.catalogue import usual_advice
from grn_dash.workspace import files, runs
from grn_dash.workspace.originals import File
from grn_dash.workspace.parts import part_hash


@dataclass(frozen=True)
class Request:
    """An analysis with all that decides its result.

    `earlier` holds the runs, or files in their place, for the inputs that take runs. `hashes` may
    hold the study's content hashes if they are known, so that a reused run reads no data. `paths`
    are the files and folders that the study was read from.
    """

    analysis: Analysis
    options: Options
    study: Study
    earlier: Mapping[str, Sequence[Run | Part]] = field(default_factory=dict)
    hashes: Mapping[str, str] = field(default_factory=dict)
    command: Sequence[str] = ()
    paths: Sequence[Path] = ()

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
        return self.study.simulated or any(run.simulated for run in self.input_runs)

    @property
    def input_runs(self) -> list[Run]:
        return [item for items in self.earlier.values() for item in items if isinstance(item, Run)]

    @property
    def expectation(self) -> dict[str, str]:
        """What `--expect` must say of the inputs that are no runs."""
        ids = {run.id for run in self.input_runs}
        return expectation(
            {n: [k for k in ks if k not in ids] for n, ks in self.input_hashes.items()}
        )

    @property
    def guarded_command(self) -> list[str]:
        """The command, made to refuse changed files, unless an input was passed in memory."""
        words = list(self.command)
        is_of_files = words and not any(
            name.upper() in words for name in [*self.input_hashes, "study"]
        )
        return [*words[:-2], *(expect_flag(self.expectation) if is_of_files else ()), *words[-2:]]

    @functools.cached_property
    def id(self) -> str:
        algorithm = [self.analysis.name, self.analysis.version]
        return files.digest([*algorithm, asdict(self.options), self.input_hashes, self.simulated])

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
    used = asdict(request.options) | dict(result.parameters)
    summary, parameters = orjson.loads(files.to_json([result.summary, used]))
    caveats = [warning.brief for warning in result.warnings if isinstance(warning, Caveat)]
    inherited = [caveat for run in request.input_runs for caveat in run.caveats]
    return Run(
        tables=result.tables,
        arrays=result.arrays,
        compressed=result.compressed,
        summary=summary,
        warnings=list(map(str, result.warnings)),
        caveats=list(dict.fromkeys(inherited + caveats)),
        id=request.id,
        analysis=request.analysis.name,
        parameters=parameters,
        inputs=request.input_hashes,
        input_runs={run.id: str(run.folder or "") for run in request.input_runs},
        held_runs=[run for run in request.input_runs if run.folder is None],
        input_files=[key for path in request.paths for key in File(str(path)).hashes().values()],
        algorithm_version=request.analysis.version,
        created=datetime.now(UTC).isoformat(timespec="seconds"),
        seconds=round(time.perf_counter() - started, 2),
        package_version=importlib.metadata.version("grn-dash"),
        simulated=request.simulated,
        notes=list(request.study.notes),
        command=request.guarded_command,
    )


def run_or_reuse(request: Request, target: Path, context: Context, *, overwrite: bool) -> Run:
    """The run at `target`. A different or damaged run there is replaced only with `overwrite`."""
    target = target.expanduser().resolve()
    if is_stored(request, target):
        return runs.open_run(target)
    if target.is_file() or runs.foreign_files(target):
        raise InputError(
            f"{target} holds files that are not a run's. Choose a new or empty folder."
        )
    if (replaced := _manifest_in(target)) and not overwrite:
        raise InputError(f"{target} holds another run. Choose another folder, or use --overwrite.")
    files.sweep(target.parent, shared=True)
    with files.unfinished(target) as folder:
        folder.mkdir()
        run = compute(request, replace(context.part(0, 0.97), folder=folder))
        context.part(0.97, 1, "Saving")
        runs.write_run(run, folder)
        # Windows cannot rename a folder while its arrays are mapped.
        del run
        if not (_put_in_place(folder, target, replaced) or is_stored(request, target)):
            beside = target.with_name(f"{target.name}_{request.id[:6]}")
            if not is_stored(request, beside):
                folder.rename(beside)
            raise InputError(
                f"Something else was saved in {target} meanwhile, so this run is in {beside}."
            )
    return runs.open_run(target)


def _put_in_place(folder: Path, target: Path, replaced: bytes) -> bool:
    """False if another command or the user has saved something there since the run began."""
    if replaced and _manifest_in(target) == replaced and not runs.foreign_files(target):
        files.remove(target)
    with suppress(OSError):
        target.rmdir()
    # Renaming onto a folder that holds anything fails, so of two commands only one succeeds.
    with suppress(OSError):
        folder.rename(target)
    return not folder.exists()


def _manifest_in(folder: Path) -> bytes:
    return path.read_bytes() if (path := folder / runs.MANIFEST).is_file() else b""


def is_stored(request: Request, folder: Path) -> bool:
    try:
        return runs.open_run(folder).id == request.id
    except StorageError:
        return False
