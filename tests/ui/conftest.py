import time

import pytest
from playwright.sync_api import Error

from grn_dash.workspace.store import Workspace
from tests.ui.dashboard import Tab, browsing, serving


@pytest.fixture(scope="session")
def browser():
    try:
        with browsing() as launched:
            yield launched
    except Error as error:
        if "Executable doesn't exist" not in str(error):
            raise
        pytest.skip("no Chromium: install it, or run `uv run playwright install chromium`")


@pytest.fixture(scope="session")
def server(browser, tmp_path_factory):
    """One dashboard for all tests, with the sample study analysed. Leave that dataset as it is."""
    workspace = Workspace(tmp_path_factory.mktemp("workspace"))
    with serving(workspace.root) as process:
        deadline = time.monotonic() + 400
        while any(job.active for job in workspace.jobs.all()) and time.monotonic() < deadline:
            time.sleep(0.2)
        assert [(job.state, job.error) for job in workspace.jobs.all()] == [("done", "")]
        process.workspace = workspace
        yield process


@pytest.fixture
def tab(browser, server):
    opened = Tab(browser, server.address)
    yield opened
    opened.page.context.close()
    assert opened.problems == []
