import shlex
import shutil
import ssl
import subprocess
import sys

import pytest
import requests

from grn_dash.api.public_data import add_public_data, download, refresh_public_data
from grn_dash.cli import main
from grn_dash.core.context import Context
from grn_dash.core.errors import GrnDashError, InputError
from grn_dash.data.inspection import inspect
from grn_dash.data.public.catalogue import FIXED, find_entry
from grn_dash.data.public.download import MIRROR_VARIABLE
from grn_dash.workspace.store import Workspace
from tests.data.stand_in import path_of, standing_in
from tests.test_docs import examples


@pytest.fixture(autouse=True)
def host(monkeypatch):
    with standing_in() as server:
        monkeypatch.setenv(MIRROR_VARIABLE, server.address)
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server


def test_every_entry_is_read_in_its_role(tmp_path):
    workspace = Workspace(tmp_path)
    for entry in [*FIXED, find_entry("cbioportal-demo")]:
        made = add_public_data(workspace, Context(), keys=[entry.key], dataset_id=None)
        dataset = workspace.dataset(made["dataset"])
        assert not any(report.problem for report in dataset.reports), entry.key
        assert entry.gives in dataset.study.sources, entry.key
        folder = workspace.downloads / entry.key
        assert entry.gives in {
            file["role"] for file in inspect(folder).get("files", [inspect(folder)])
        }


def test_a_cohort_comes_with_its_layers_and_survival(tmp_path):
    workspace, keys = Workspace(tmp_path), ["tcga-brca", "tcga-brca-methylation"]
    made = add_public_data(workspace, Context(), keys=keys, dataset_id=None)
    parts = workspace.dataset(made["dataset"]).study.parts
    assert list(parts) == ["expression", "copy_number", "methylation", "clinical"]
    assert parts["clinical"].endpoints == ["os"]
    assert parts["clinical"].labels("PAM50Call_RNAseq").notna().sum() == 60


def test_a_download_reports_progress_and_is_fetched_once(tmp_path, host):
    fractions = []
    download("tcga-brca", tmp_path, Context(lambda _, fraction: fractions.append(fraction)))
    download("TCGA-BRCA", tmp_path, Context())
    assert len(host.requests) == 4
    assert fractions == sorted(fractions) and fractions[-1] == 1


def test_the_documented_commands_run_as_written(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for line in examples("public-data.md", "sh").splitlines():
        assert main(shlex.split(line, comments=True)[1:]) == 0
    assert inspect("public/superpathway")["kind"] == "pathway"


def test_xenas_second_address_is_tried(tmp_path, host):
    host.files[path_of("genes-hg19", alternative=2)] = host.files.pop(path_of("genes-hg19"))
    assert inspect(download("genes-hg19", tmp_path, Context()))["kind"] == "gene_coordinates"


def cut_short_without_a_length(request):
    request.send_response(200)
    request.end_headers()
    request.wfile.write(b"sample\tOS\tOS.time\nTCGA-ZZ-0001-01\t1\t12")


@pytest.mark.parametrize("key", [entry.key for entry in FIXED])
def test_an_error_text_is_kept_as_no_kind_of_file(tmp_path, host, key):
    for position in range(len(find_entry(key).files[0].urls)):
        host.files[path_of(key, 0, position)] = b"Error: too many requests, try again later\n"
    with pytest.raises(GrnDashError, match="Nothing was kept"):
        download(key, tmp_path, Context())


def test_a_download_is_fetched_again_on_request_and_kept_if_that_fails(tmp_path, host):
    workspace, path = Workspace(tmp_path), path_of("hallmark")
    made = add_public_data(workspace, Context(), keys=["hallmark"], dataset_id=None)["dataset"]
    host.files[path] += b"NEW\tset\tTP53\tMDM2\n"
    refresh_public_data(workspace, Context(), key="hallmark")
    assert "NEW" in workspace.dataset(made).study.parts["gene_sets"].members["gene_set"].array
    host.files[path] = b"Gone\n"
    with pytest.raises(GrnDashError):
        refresh_public_data(workspace, Context(), key="hallmark")
    assert "NEW" in next(workspace.downloads.glob("hallmark/*")).read_text()


def test_silent_hosts_share_one_allowance_of_time(tmp_path, host, monkeypatch):
    waits = []

    def silence(*_, timeout, **__):
        waits.append(max(timeout))
        raise requests.Timeout

    monkeypatch.setattr(requests.Session, "get", silence)
    with pytest.raises(GrnDashError, match="does not answer"):
        download("genes-hg19", tmp_path, Context())
    assert len(waits) > 1 and sum(waits) < 30


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (None, "no such file"),
        (lambda request: request.send_error(503), "busy"),
        (lambda request: request.send(b"sample\tOS\n", 5000), "broke off"),
        (b"<!DOCTYPE html><title>Sign in</title>", "web page"),
        (b"\x1f\x8b\x08\x00", "cut short"),
        (b"Service temporarily unavailable, please try again later.\n", "not the data"),
        (b'{"error": "quota exceeded", "code": 429}', "not the data"),
        (b"<?xml version='1.0'?><Error><Code>AccessDenied</Code></Error>", "not the data"),
        (cut_short_without_a_length, "broke off"),
    ],
)
def test_a_failed_download_leaves_nothing_and_says_what_to_do(tmp_path, host, answer, reason):
    host.files[path_of("tcga-brca", 2)] = answer
    with pytest.raises(GrnDashError, match=f"survival.tsv was not.*{reason}.*in a browser"):
        download("tcga-brca", tmp_path, Context())
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(
    "key", ["tcga-nothing", "tcga-brca-array", "cbioportal-../x", "cbioportal-", "other"]
)
def test_an_unknown_name_is_refused_before_any_request(tmp_path, host, key):
    with pytest.raises(InputError):
        download(key, tmp_path, Context())
    assert host.requests == []


def test_the_arrays_of_the_ovarian_cohort_are_offered_with_their_samples(tmp_path, host):
    assert (
        "tcga-ov-methylation27 has more: 27k array, 616" in find_entry("tcga-ov-methylation").about
    )
    keys = ["tcga-ov-array", "tcga-ov-methylation27"]
    for key, like in zip(keys, ["tcga-brca", "tcga-brca-methylation"], strict=True):
        for index in range(len(find_entry(key).files)):
            host.files[path_of(key, index)] = host.files[path_of(like, index)]
    workspace = Workspace(tmp_path)
    made = add_public_data(workspace, Context(), keys=keys, dataset_id=None)
    assert len(workspace.dataset(made["dataset"]).study.parts) == 4
    assert "/tcga.xenahubs.net/download/TCGA.OV.sampleMap/HT_HG-U133A.gz" in host.requests


@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("openssl"),
    reason="Needs openssl, and a trust store that SSL_CERT_FILE can name.",
)
def test_a_certificate_is_judged_by_the_systems_trust_store(tmp_path, monkeypatch):
    certificate, key = tmp_path / "certificate.pem", tmp_path / "key.pem"
    command = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=test"
    command += " -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*command.split(), "-keyout", key, "-out", certificate], check=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)
    with standing_in(tls) as server:
        monkeypatch.setenv(MIRROR_VARIABLE, server.address)
        with pytest.raises(GrnDashError, match="does not trust its certificate"):
            download("hallmark", tmp_path, Context())
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
        assert inspect(download("hallmark", tmp_path, Context()))["kind"] == "gene_sets"
