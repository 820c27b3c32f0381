import time

import pytest
from playwright.sync_api import Error

from grn_dash.workspace.store import Workspace
from tests.conftest import NO_BROWSER
from tests.ui.dashboard import Tab, browsing, serving


@pytest.fixture(scope="session")
def browser():
    try:
        with browsing() as launched:
            yield launched
    except Error as error:
        if "Executable doesn't exist" not in str(error):
            raise
        pytest.skip(NO_BROWSER)


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """One dashboard for all tests, with the sample study analysed."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    with serving(workspace.root) as process:
        deadline = time.monotonic() + 400
        while any(job.active for job in workspace.jobs.all()) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert [(job.state, job.error) for job in workspace.jobs.all()] == [("done", "")]
        process.workspace = workspace
        yield process


@pytest.fixture(scope="session")
def reused_tab(browser):
    """A new tab would take twice as long to load the dashboard."""
    return Tab(browser, "")


@pytest.fixture
def tab(reused_tab, server):
    """The runs that a test makes are deleted after it, so that no other test opens on them."""
    before = [(dataset, set(dataset.run_ids())) for dataset in server.workspace.datasets()]
    reused_tab.address, reused_tab.problems = server.address, []
    yield reused_tab
    problems = list(reused_tab.problems)
    reused_tab.reset()
    for dataset, kept in before:
        for run_id in set(dataset.run_ids()) - kept:
            server.workspace.delete_run(dataset, run_id)
        (dataset.folder / "tested.json").unlink(missing_ok=True)
    assert problems == []
