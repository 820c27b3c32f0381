"""What a run says of its origin: its commands, label, caveats and dataset."""

import shutil
from dataclasses import replace

import pytest

import grn_dash
from grn_dash.api import tasks
from grn_dash.api.importing import import_run
from grn_dash.api.provenance import run_labels, staleness
from grn_dash.api.record import Record
from grn_dash.api.report import report_html
from grn_dash.api.script import checked
from grn_dash.cli import main
from grn_dash.core.context import Context
from grn_dash.workspace.edits import Accept, ReadAgain
from grn_dash.workspace.store import Workspace
from tests.data.files import matrix, write
from tests.small_study import GENES, analyse, write_study
from tests.workspace.studies import edited, load, offered, remade, script_of


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    (tmp_path / "empty").mkdir()
    monkeypatch.chdir(tmp_path / "empty")
    return Workspace(tmp_path / "workspace")


@pytest.fixture
def study(tmp_path):
    return write_study(tmp_path / "study")


@pytest.fixture
def dataset(workspace, study):
    return load(workspace, study)


def cca(workspace, dataset, **settings):
    return analyse(workspace, dataset.id, "cca", gene_names=GENES[:5], **settings)


def dbn(workspace, dataset, *priors):
    return analyse(workspace, dataset.id, "dbn", {"prior": priors}, gene_names=GENES[:5])


def without_last_sample(source, target):
    lines = source.read_text().splitlines()
    target.write_text("\n".join([lines[0], *(line.rpartition("\t")[0] for line in lines[1:])]))
    return target


def test_two_runs_of_one_analysis_are_remade_side_by_side_outside_the_workspace(workspace, dataset):
    priors = [cca(workspace, dataset, without=[layer]) for layer in ("methylation", "copy_number")]
    run = dbn(workspace, dataset, *(prior.id for prior in priors))
    script = script_of(workspace, dataset, run)
    assert str(workspace.root) not in script and remade(script) == run
    assert set(run.input_runs) == {prior.id for prior in priors}


def test_a_command_outlives_a_change_to_the_dataset_or_says_what_is_gone(
    workspace, dataset, study, capsys
):
    run = cca(workspace, dataset)
    written = script_of(workspace, dataset, run)
    without_last_sample(study / "expression.tsv", study / "expression.tsv")
    dataset = edited(workspace, dataset, ReadAgain())
    assert main(run.command[1:]) == 1 and "expression" in capsys.readouterr().err
    script = script_of(workspace, dataset, run)
    assert script != written and remade(script) == run

    workspace.delete_run(dataset, run.id)
    assert main(script.split()[1:]) == 1
    assert "That version of the expression is gone" in capsys.readouterr().err
    shutil.rmtree(study)
    assert f"# This input is gone: '{study}'" in checked([written])


def test_an_outdated_run_is_run_again_with_those_behind_it(workspace, dataset, study, tmp_path):
    prior = cca(workspace, dataset)
    run = dbn(workspace, dataset, prior.id, "gold")
    fewer = without_last_sample(study / "expression.tsv", tmp_path / "expression.tsv")
    dataset = load(workspace, fewer, into=dataset)
    dataset = edited(workspace, dataset, Accept(offered(dataset), is_replacement=True))
    assert "expression has changed" in staleness(run, dataset)[0]
    assert "From an earlier version of the data" in Record([run], dataset).caveats

    shown = tasks.run_again(workspace, Context(), dataset_id=dataset.id, run_id=run.id)
    new, new_prior = workspace.run(shown["dbn"]), workspace.run(shown["cca"])
    assert staleness(new, dataset) == [] and new.inputs["prior"][0] == new_prior.id != prior.id
    labels = run_labels(workspace.runs(dataset), dataset)
    assert "Data version 1" in labels[run.id] and "Data version 2" in labels[new.id]
    assert remade(script_of(workspace, dataset, new)) == new


def test_a_circular_accuracy_says_so_wherever_it_goes(workspace, dataset):
    run = dbn(workspace, dataset, "gold")
    record = Record([run], dataset)
    assert record.caveats == ["Circular: the prior holds the known edges"]
    assert any("proves nothing" in warning for warning in record.warnings)
    assert report_html(run).count(b"<b>Circular") == report_html(run).count(b"<figcaption>") > 0


def test_runs_are_labelled_by_what_differs_or_by_the_users_name(workspace, dataset):
    priors = [cca(workspace, dataset, without=[layer]) for layer in ("methylation", "copy_number")]
    runs = [dbn(workspace, dataset, prior) for prior in ("gold", *(run.id for run in priors))]
    dataset.name_run(priors[1].id, "Methylation only")
    labels = run_labels(workspace.runs(dataset), dataset)
    wanted = ["prior: known network", "expression + copy number)", "prior: Methylation only"]
    assert [text in labels[run.id] for text, run in zip(wanted, runs, strict=True)] == [True] * 3
    assert labels[priors[1].id] == "Methylation only"


def test_an_applied_model_is_labelled_as_what_was_applied(workspace, dataset):
    learned = analyse(workspace, dataset.id, "paradigm", rounds=1)
    run = analyse(workspace, dataset.id, "paradigm", {"learned": [learned.id]}, model="codependent")
    assert run.parameters["model"] == "independent"
    assert "codependent" not in run_labels([run], dataset)[run.id]


def test_deleting_a_run_deletes_all_that_took_it_as_an_input(workspace, dataset):
    prior = cca(workspace, dataset)
    dbn(workspace, dataset, prior.id)
    kept = dbn(workspace, dataset)
    workspace.delete_run(dataset, prior.id)
    assert workspace.runs(dataset) == [kept]
    assert [folder.name for folder in workspace.root.glob("runs/*")] == [kept.id]


def test_a_run_of_the_command_opens_in_the_dataset_of_its_files(workspace, study):
    files = {role: study / f"{role}.tsv" for role in ("expression", "methylation")}
    first, second = (grn_dash.run_cca(**files, gene_names=GENES[:n], out=f"r{n}") for n in (4, 5))
    alone = Workspace(workspace.root.with_name("other"))
    assert import_run(alone, first).id == import_run(alone, second).id

    dataset = load(workspace, study)
    assert import_run(workspace, first).id == dataset.id and staleness(first, dataset) == []


def test_a_run_finds_its_dataset_although_a_pathway_there_has_renamed_genes(workspace, tmp_path):
    expression = write(tmp_path / "values.tsv", matrix(["CDK1", *GENES], [*"abcdefghijkl"]))
    pathway = write(tmp_path / "links.tab", "protein\tCDC2\nprotein\tFOXM1\nFOXM1\tCDC2\t-t>\n")
    run, dataset = (
        grn_dash.run_quality(expression=expression, out="run"),
        load(workspace, expression, pathway),
    )
    assert run.inputs["expression"] != [dataset.hashes["expression"]]
    assert import_run(workspace, run).id == dataset.id


def test_a_validation_is_labelled_by_its_second_dataset(workspace, dataset, study, tmp_path):
    second = load(workspace, without_last_sample(study / "expression.tsv", tmp_path / "Oslo.tsv"))
    made = replace(
        cca(workspace, dataset), inputs={"run": ["0"], "expression": [second.hashes["expression"]]}
    )
    assert run_labels([made], dataset)[made.id].startswith("In Oslo")
