import pytest

from grn_dash.api import tasks
from grn_dash.api.catalogue import ANALYSES
from grn_dash.api.importing import import_run
from grn_dash.api.inputs import request_for
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError, StorageError
from grn_dash.workspace.edits import Add, Remove
from grn_dash.workspace.originals import File
from grn_dash.workspace.parts import part_hash
from grn_dash.workspace.store import Workspace
from tests.data.files import matrix, write
from tests.real_data import SAMPLE_DATA
from tests.workspace import toy
from tests.workspace.studies import load


def test_every_part_comes_back_unchanged_after_a_restart(workspace):
    stored = load(workspace, SAMPLE_DATA)
    reopened = Workspace(workspace.root).datasets()[0]
    assert len(stored.hashes) == 9 and reopened.study.simulated
    assert {role: part_hash(part) for role, part in reopened.study.parts.items()} == stored.hashes


def test_a_file_that_cannot_be_read_leaves_the_dataset_as_it_was(workspace, tmp_path):
    dataset = load(workspace, SAMPLE_DATA / "expression.tsv")
    (tmp_path / "empty.tsv").touch()
    dataset.edit(Add([File(str(tmp_path / "empty.tsv"), "protein")]), Context())
    after = workspace.dataset(dataset.id)
    assert after.hashes == dataset.hashes
    assert [report.name for report in after.reports if report.problem] == ["empty.tsv"]


def test_a_run_goes_with_the_last_dataset_that_has_it(workspace):
    run = toy.store(workspace.run_folder(toy.request().id))
    first, second = workspace.create_dataset("a"), workspace.create_dataset("b")
    first.attach(run.id)
    second.attach(run.id)
    workspace.delete_dataset(first.id)
    assert workspace.runs(second) == [run]
    workspace.delete_dataset(second.id)
    with pytest.raises(StorageError, match="no longer"):
        workspace.run(run.id)


def test_a_dataset_deleted_while_in_use_does_not_come_back(workspace):
    dataset = workspace.create_dataset("Study")
    files = [File(str(SAMPLE_DATA / "expression.tsv"))]
    delete = lambda stage, _: stage == "Saving" and workspace.delete_dataset(dataset.id)  # noqa: E731
    with pytest.raises(StorageError, match="may have been deleted"):
        dataset.edit(Add(files), Context(delete))
    with pytest.raises(StorageError, match="may have been deleted"):
        dataset.attach("0123")
    assert list((workspace.root / "datasets").iterdir()) == []


def test_a_damaged_dataset_is_reported_and_hides_no_other(workspace):
    damaged, whole = workspace.create_dataset("a"), workspace.create_dataset("b")
    (damaged.folder / "dataset.json").write_text('{"format')
    assert [dataset.id for dataset in workspace.datasets()] == [whole.id]
    assert "is damaged" in workspace.problems()[0]


def test_a_run_made_elsewhere_gets_a_dataset_of_its_own_once(workspace, tmp_path):
    run = toy.store(tmp_path / "from the server")
    dataset = import_run(workspace, run)
    assert (dataset.name, workspace.runs(dataset)) == ("from the server", [run])
    assert import_run(workspace, run).id == dataset.id


@pytest.mark.parametrize("name", ["..", "../cache", "a/b", ""])
def test_a_name_from_a_url_cannot_leave_its_folder(workspace, name):
    with pytest.raises(StorageError):
        workspace.delete_dataset(name)


def test_moving_an_original_file_does_not_cost_the_stored_copy(workspace, tmp_path):
    originals = [write(tmp_path / f"{role}.tsv", matrix()) for role in ("expression", "protein")]
    dataset = load(workspace, *originals)
    for original in originals:
        original.unlink()
    with pytest.raises(InputError, match=r"expression\.tsv"):
        dataset.edit(Add([File(str(SAMPLE_DATA / "gene_sets.gmt"))]), Context())
    assert workspace.dataset(dataset.id).hashes == dataset.hashes
    dataset.edit(Remove(str(originals[0])), Context())
    assert len(workspace.dataset(dataset.id).origin.files) == 1


def test_the_command_of_a_dashboards_run_finds_a_known_network_used_as_prior(workspace):
    dataset = load(workspace, SAMPLE_DATA)
    dbn = ANALYSES["dbn"]
    made = tasks.dataset_request(workspace, dataset.id, "dbn", dbn.options(), {"prior": ["gold"]})
    given = {name: made.command[made.command.index(f"--{name}") + 1] for name in ("prior", "study")}
    assert request_for(dbn, dbn.options(), given, Context(), choices={}, without=()).id == made.id
