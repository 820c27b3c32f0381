import socket
import subprocess
import sys
import urllib.request

import psutil
import pytest

from grn_dash.api.catalogue import ANALYSES
from grn_dash.cli import main
from grn_dash.ui.application import build_app
from grn_dash.workspace.jobs import CRASHED
from grn_dash.workspace.store import Workspace
from tests.ui.dashboard import serving
from tests.workspace import toy
from tests.workspace.toy import until


@pytest.fixture
def workspace(tmp_path):
    workspace = Workspace(tmp_path / "workspace")
    workspace.save_document("settings", "sample", {"analysed": True})
    return workspace


@pytest.fixture
def client(workspace):
    return build_app(workspace).server.test_client()


def has_ended(process):
    return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE


@pytest.mark.parametrize("end", ["terminate", "kill"])
def test_no_process_outlives_the_server_and_the_job_says_what_happened(workspace, tmp_path, end):
    workspace.jobs.submit("Endless", toy.wait_for, file=tmp_path / "never")
    with serving(workspace.root) as server:
        until(lambda: workspace.jobs.all()[0].state == "running")
        children = psutil.Process(server.pid).children(recursive=True)
        getattr(server, end)()
        until(lambda: all(map(has_ended, children)), 10)
    assert children and workspace.jobs.all()[0].error == CRASHED


def test_two_servers_share_a_workspace_and_listen_only_on_loopback(workspace):
    with serving(workspace.root) as first, serving(workspace.root) as second:
        for server in (first, second):
            assert urllib.request.urlopen(f"{server.address}/_dash-layout").status == 200
            connections = psutil.Process(server.pid).net_connections()
            assert {c.laddr.ip for c in connections} == {"127.0.0.1"}


def test_a_taken_port_is_named(workspace, capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["--port", str(port), "--workspace", str(workspace.root)]) == 1
    assert f"Port {port} is taken" in capsys.readouterr().err


def test_another_host_name_is_refused(client):
    assert client.get("/_dash-layout").status_code == 200
    assert client.get("/_dash-layout", headers={"Host": "rebound.example"}).status_code == 400


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9999"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"},
    ],
)
def test_another_origin_can_neither_upload_nor_read(client, workspace, headers):
    assert client.put("/upload/batch?name=a.tsv", data=b"x", headers=headers).status_code == 403
    assert client.get("/_dash-layout", headers=headers).status_code == 403
    assert not workspace.uploads.exists()


def test_an_upload_keeps_its_name_and_stays_in_its_folder(client, workspace):
    assert client.put("/upload/batch?name=study/a b.tsv", data=b"x").status_code == 204
    for name in ("../a.tsv", "/a.tsv", "..\\a.tsv", "study/../../a.tsv", ""):
        assert (
            client.put("/upload/batch", query_string={"name": name}, data=b"x").status_code == 400
        )
    (found,) = workspace.root.rglob("*.tsv")
    assert found.full_match(workspace.uploads / ".*.partial/batch/study/a b.tsv")


def test_beyond_loopback_a_token_is_needed_and_paths_are_not_read(workspace):
    client = build_app(workspace, token="secret").server.test_client()
    assert client.get("/_dash-layout").status_code == 403
    assert client.get("/?token=wrong").status_code == 403
    assert client.get("/?token=secret", follow_redirects=True).status_code == 200
    request = {
        "name": "import-run",
        "payload": {},
        "query": f"run.path={workspace.root}",
        "asked": "",
    }
    answer = client.post(
        "/_dash-update-component",
        json={
            "output": "reply.data",
            "outputs": {"id": "reply", "property": "data"},
            "inputs": [{"id": "action", "property": "data", "value": request}],
            "changedPropIds": ["action.data"],
        },
    )
    assert "Loading by path is off" in answer.json["response"]["reply"]["data"]["error"]


def test_pages_and_methods_paragraphs_need_none_of_the_libraries_that_are_slow_to_import():
    modules = [analysis.methods.partition(":")[0] for analysis in ANALYSES.values()]
    script = f"import sys, grn_dash.ui.application, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"scipy.stats", "scipy.sparse", "numba", "sklearn", "networkx"}.isdisjoint(loaded)
