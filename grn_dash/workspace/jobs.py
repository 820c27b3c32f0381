"""The job queue. It lives in diskcache, so the server, its worker and every tab share it."""

import pickle
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, Self

import diskcache
import psutil

JOBS_KEPT = 30
CRASHED = (
    "The job stopped without a result: the dashboard was closed, or the system ended the job, "
    "as it does when memory runs out. Nothing that was saved is lost."
)

State = Literal["queued", "running", "done", "failed", "cancelled"]


@dataclass(frozen=True)
class Worker:
    """A process, told from a later one with the same number by its start time."""

    pid: int
    started: float

    @classmethod
    def current(cls) -> Self:
        process = psutil.Process()
        return cls(process.pid, process.create_time())

    def process(self) -> psutil.Process | None:
        with suppress(psutil.Error):
            process = psutil.Process(self.pid)
            same = abs(process.create_time() - self.started) < 1
            if same and process.status() != psutil.STATUS_ZOMBIE:
                return process
        return None


@dataclass
class Job:
    """`outcome` is what the job's function returned: the view that shows its result.

    `dataset_id` and `paths` are its arguments of those names: what it works on, and what it reads.
    """

    id: str
    title: str
    call: bytes
    dataset_id: str | None = None
    paths: Sequence[Path] = ()
    state: State = "queued"
    stage: str = "Waiting"
    fraction: float = 0.0
    started: float = 0.0
    worker: Worker | None = None
    error: str = ""
    outcome: dict[str, str | None] = field(default_factory=dict)

    def function_and_arguments(self) -> tuple[Callable[..., Any], dict[str, Any]]:
        return pickle.loads(self.call)

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")

    @property
    def seconds_left(self) -> float | None:
        """Unknown until enough is done to extrapolate."""
        elapsed = time.time() - self.started
        if self.state != "running" or self.fraction < 0.05 or elapsed < 2:
            return None
        return elapsed * (1 - self.fraction) / self.fraction


class JobQueue:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._opened: tuple[int, diskcache.Cache] | None = None

    @property
    def cache(self) -> diskcache.Cache:
        """The cache, opened anew if somebody has deleted it."""
        database = self._folder / diskcache.core.DBNAME
        if not (self._opened and database.exists() and database.stat().st_ino == self._opened[0]):
            # diskcache unpickles what it finds, so nobody else may write here.
            self._folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._folder.chmod(0o700)
            cache = diskcache.Cache(self._folder, eviction_policy="none")
            self._opened = (database.stat().st_ino, cache)
        return self._opened[1]

    def submit(self, title: str, function: Callable[..., Any], /, **arguments: Any) -> str:
        """Queue `function(workspace, context, **arguments)`, unless that call was just queued.

        It takes the place of any failed job of the same title and dataset.
        """
        call = pickle.dumps((function, arguments))
        subject = arguments.get("dataset_id"), arguments.get("paths", ())
        with self._editing() as jobs:
            # A repeat of an earlier call than the last may be meant to undo those between.
            last = [job for job in jobs.values() if job.active][-1:]
            is_repeat = last and last[0].call == call
            job = last[0] if is_repeat else Job(secrets.token_hex(4), title, call, *subject)
            jobs[job.id] = job
            _dismiss_failures_like(job, jobs)
            for old in [job for job in jobs.values() if not job.active][:-JOBS_KEPT]:
                del jobs[old.id]
        return job.id

    def all(self) -> list[Job]:
        """Every job, oldest first. One whose process has died is marked as failed."""
        jobs = list(self.cache.get("jobs", {}).values())
        if not any(map(_has_crashed, jobs)):
            return jobs
        with self._editing() as current:
            for job in filter(_has_crashed, current.values()):
                job.state, job.error = "failed", CRASHED
            return list(current.values())

    def cancel(self, job_id: str) -> None:
        """Stop a job, or dismiss its failure."""
        # The worker cannot move on to another job while this transaction is open.
        with self._editing() as jobs:
            job = jobs.get(job_id)
            if job and job.state != "done":
                if job.state == "running" and job.worker and (process := job.worker.process()):
                    process.kill()
                    psutil.wait_procs([process], timeout=2)
                job.state, job.call = "cancelled", b""

    def update(self, job_id: str, **changes: Any) -> None:
        with self._editing() as jobs:
            if job_id in jobs:
                vars(jobs[job_id]).update(changes)

    def finish(self, job_id: str, **changes: Any) -> None:
        """Record the end of a job, and forget its arguments, which may name patients."""
        with self._editing() as jobs:
            if job := jobs.get(job_id):
                _dismiss_failures_like(job, jobs)
                vars(job).update(changes, call=b"")

    def paused(self) -> AbstractContextManager[None]:
        """For as long as the block lasts, no other process queues, begins or ends a job."""
        return self.cache.transact()

    def has_worker(self) -> bool:
        worker = self.cache.get("worker")
        return bool(worker and worker.process())

    def take(self, *, or_retire: bool) -> Job | None:
        """Begin the oldest queued job in this process; with none queued, optionally step down."""
        if not (or_retire or any(job.state == "queued" for job in self.all())):
            return None
        with self._editing() as jobs:
            job = next((job for job in jobs.values() if job.state == "queued"), None)
            if job:
                job.state, job.stage = "running", "Starting"
                job.started, job.worker = time.time(), Worker.current()
            elif or_retire:
                self.cache.delete("worker")
        return job

    def enlist(self) -> bool:
        """Make this process the one worker, unless another is."""
        with self.cache.transact():
            if self.has_worker():
                return False
            self.cache.set("worker", Worker.current())
        return True

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Job]]:
        cache = self.cache
        with cache.transact():
            jobs = cache.get("jobs", {})
            yield jobs
            cache.set("jobs", jobs)


def _dismiss_failures_like(job: Job, jobs: dict[str, Job]) -> None:
    for other in jobs.values():
        if (other.state, other.title, other.dataset_id) == ("failed", job.title, job.dataset_id):
            other.state = "cancelled"


def _has_crashed(job: Job) -> bool:
    return job.state == "running" and not (job.worker and job.worker.process())
