from playwright.sync_api import expect

from tests.workspace import toy


def test_a_job_shows_progress_survives_a_reload_and_can_be_cancelled(tab, server, tmp_path):
    jobs = server.workspace.jobs
    jobs.submit("Endless", toy.wait_for, file=tmp_path / "never")
    jobs.submit("Next in line", toy.refuse)
    tab.open("runs", dataset="sample")
    running = tab.page.locator(".job.running")
    expect(running).to_contain_text("Waiting for a file · 50%")
    expect(tab.page.locator(".job.queued")).to_contain_text("Next in line")
    tab.page.reload()
    expect(running).to_contain_text("s left")
    running.get_by_role("button", name="Cancel").click()

    # The background callback starts a new worker for the job that was waiting.
    failed = tab.page.locator(".job.failed")
    expect(failed).to_contain_text("The <b>file</b> is empty.")
    failed.get_by_role("button", name="Dismiss").click()
    expect(tab.page.locator(".job")).to_have_count(0)


def test_a_killed_job_is_reported(tab, server, tmp_path):
    server.workspace.jobs.submit("Doomed", toy.wait_for, file=tmp_path / "never")
    tab.open("runs", dataset="sample")
    expect(tab.page.locator(".job.running")).to_be_visible()
    server.workspace.jobs.all()[-1].worker.process().kill()
    failed = tab.page.locator(".job.failed")
    expect(failed).to_contain_text("stopped without a result")
    failed.get_by_role("button", name="Dismiss").click()
    expect(failed).to_have_count(0)


def test_failures_lie_apart_and_name_their_dataset(tab, server):
    jobs = [server.workspace.jobs.submit(t, toy.refuse, dataset_id="sample") for t in ("A", "B")]
    failed = tab.open("runs", dataset="sample").page.locator(".job.failed")
    expect(failed).to_contain_text(["A failed in “Sample study", "B failed in “Sample study"])
    upper, lower = (notice.bounding_box() for notice in failed.all())
    assert upper["y"] + upper["height"] <= lower["y"]
    for job in jobs:
        server.workspace.jobs.cancel(job)


def test_a_server_that_does_not_answer_is_shown_until_it_does(tab):
    tab.open("runs", dataset="sample").page.route("**/alive", lambda route: route.abort())
    expect(tab.page.locator("#stopped")).to_be_visible()
    tab.page.unroute("**/alive")
    expect(tab.page.locator("#stopped")).to_be_hidden()
    tab.problems[:] = [text for text in tab.problems if "ERR_FAILED" not in text]
