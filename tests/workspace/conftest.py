import multiprocess
import pytest

from grn_dash.workspace.store import Workspace


@pytest.fixture
def workspace(tmp_path):
    yield Workspace(tmp_path / "workspace")
    for worker in multiprocess.active_children():
        worker.kill()
