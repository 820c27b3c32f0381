import multiprocess

from grn_dash.workspace import files
from grn_dash.workspace.jobs import CRASHED
from grn_dash.workspace.worker import drain, perform
from tests.workspace import toy
from tests.workspace.toy import until


def start_worker(workspace):
    worker = multiprocess.get_context("spawn").Process(target=drain, args=(workspace.root, 0))
    worker.start()
    return worker


def states(workspace):
    return [job.state for job in workspace.jobs.all()]


def test_jobs_run_one_at_a_time_in_order_and_a_failure_stops_no_other(workspace, tmp_path):
    first = workspace.jobs.submit("First", toy.wait_for, file=tmp_path / "go")
    assert workspace.jobs.submit("Clicked twice", toy.wait_for, file=tmp_path / "go") == first
    workspace.jobs.submit("Second", toy.refuse)
    workspace.jobs.submit("Third", toy.wait_for, file=tmp_path)
    workers = [start_worker(workspace), start_worker(workspace)]
    until(
        lambda: workspace.jobs.all()[0].fraction == 0.5 and not all(w.is_alive() for w in workers)
    )
    assert states(workspace) == ["running", "queued", "queued"]
    (tmp_path / "go").touch()
    until(lambda: not any(worker.is_alive() for worker in workers))
    done, failed, _ = workspace.jobs.all()
    assert states(workspace) == ["done", "failed", "done"]
    assert (done.outcome, failed.error) == ({"finished": "go"}, "The <b>file</b> is empty.")


def test_a_killed_job_reports_its_crash(workspace, tmp_path):
    workspace.jobs.submit("Doomed", toy.wait_for, file=tmp_path / "never")
    worker = start_worker(workspace)
    until(lambda: states(workspace) == ["running"])
    worker.kill()
    assert until(lambda: workspace.jobs.all()[0].error) == CRASHED
    assert not workspace.jobs.has_worker()


def test_a_cancelled_job_leaves_no_process(workspace, tmp_path):
    running = workspace.jobs.submit("Running", toy.wait_for, file=tmp_path / "never")
    queued = workspace.jobs.submit("Queued", toy.refuse)
    start_worker(workspace)
    until(lambda: states(workspace) == ["running", "queued"])
    workspace.jobs.cancel(queued)
    assert workspace.jobs.has_worker()
    workspace.jobs.cancel(running)
    assert states(workspace) == ["cancelled", "cancelled"] and not workspace.jobs.has_worker()


def test_the_cache_may_be_deleted_at_any_time(workspace, tmp_path):
    dataset = workspace.create_dataset("Kept")
    workspace.jobs.submit("Forgotten", toy.refuse)
    files.remove(workspace.root / "cache")
    workspace.jobs.submit("After", toy.wait_for, file=tmp_path)
    start_worker(workspace).join()
    assert states(workspace) == ["done"] and workspace.dataset(dataset.id).name == "Kept"


def test_a_failure_gives_way_to_its_retry_but_not_to_another_datasets(workspace):
    for dataset_id in ("a", "b"):
        workspace.jobs.submit("Links", toy.refuse, dataset_id=dataset_id)
        perform(workspace, workspace.jobs.take(or_retire=False))
    workspace.jobs.submit("Links", toy.refuse, dataset_id="a")
    assert states(workspace) == ["cancelled", "failed", "queued"]
