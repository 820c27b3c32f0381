"""Corrected files, and edits that wait their turn."""

import numpy as np
import pytest

from grn_dash.api.loading import load_files, start_anew
from grn_dash.api.tasks import edit_dataset
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.ui.application import build_app
from grn_dash.ui.shell import current_page
from grn_dash.workspace.edits import Accept, Correct, Decline, Remove
from grn_dash.workspace.worker import perform
from tests.data.files import matrix, tsv, write
from tests.real_data import SAMPLE_DATA
from tests.workspace.studies import edited, load, offered

OLD_CLINICAL = tsv("sample | arm | age", "s1 | a | 50", "s2 | a | 60", "s3 | b | 70", "s4 | b | 80")
NEW_CLINICAL = tsv("sample | arm | grade", "s1 | b | G1", "s2 |  | G2", "s3 | b | G1")


def drain(workspace):
    while job := workspace.jobs.take(or_retire=False):
        perform(workspace, job)
    assert [job.error for job in workspace.jobs.all() if job.error] == []


@pytest.fixture
def corrected(workspace, tmp_path):
    """A dataset that has been offered a second expression.tsv, with one value changed."""
    values = matrix()
    dataset = load(workspace, write(tmp_path / "old/expression.tsv", values))
    values.loc["ESR1", "s2"] = 9.99
    path = write(tmp_path / "new/expression.tsv", values)
    return load(workspace, path, into=dataset, automatic=True)


def test_a_corrected_matrix_waits_for_a_choice_then_replaces_and_says_what_changed(
    workspace, corrected
):
    assert len(workspace.datasets()) == 1 and len(corrected.versions) == 1
    after = edited(workspace, corrected, Accept(offered(corrected), is_replacement=True))
    assert after.study.parts["expression"].loc["ESR1", "s2"] == pytest.approx(9.99)
    assert after.versions[-1].changes[1:] == ["Expression: 1 value changed, in s2."]
    assert (len(after.origin.files), offered(after)) == (1, [])


def test_a_rival_of_the_same_name_can_be_added_and_then_chosen(workspace, corrected):
    after = edited(workspace, corrected, Accept(offered(corrected), is_replacement=False))
    assert after.versions[-1].changes[1:] == ["The data did not change."]
    path = after.origin.files[0].path
    after = edited(
        workspace, after, Correct(path, ["expression.tsv"], "file", "expression.tsv (2)")
    )
    assert after.study.parts["expression"].loc["ESR1", "s2"] == pytest.approx(9.99)


def test_an_offer_can_be_discarded_or_start_a_dataset(workspace, corrected):
    new = start_anew(workspace, Context(), dataset_id=corrected.id, offered=offered(corrected))
    assert workspace.dataset(new["dataset"]).hashes != corrected.hashes
    after = edited(workspace, corrected, Decline(offered(corrected)))
    assert (offered(after), after.hashes, len(after.versions)) == ([], corrected.hashes, 1)


def test_a_file_inside_a_folder_is_replaced_and_its_neighbours_stay(workspace, tmp_path):
    write(tmp_path / "study/expression.tsv", matrix())
    write(tmp_path / "study/clinical.tsv", OLD_CLINICAL)
    dataset = load(workspace, tmp_path / "study")
    dataset = load(workspace, write(tmp_path / "clinical.tsv", NEW_CLINICAL), into=dataset)
    parts = edited(workspace, dataset, Accept(offered(dataset), True)).study.parts
    assert list(parts) == ["expression", "clinical"] and "age" not in parts["clinical"].table


def test_an_added_clinical_table_wins_even_with_a_blank(workspace, tmp_path):
    dataset = load(workspace, write(tmp_path / "old/clinical.tsv", OLD_CLINICAL))
    dataset = load(workspace, write(tmp_path / "clinical.tsv", NEW_CLINICAL), into=dataset)
    table = (
        edited(workspace, dataset, Accept(offered(dataset), False)).study.parts["clinical"].table
    )
    assert table["arm"].fillna("").tolist() == ["b", "", "b", "b"]
    np.testing.assert_array_equal(table["age"], [50, 60, 70, 80])


def test_a_file_is_known_by_its_content_wherever_it_lies(workspace, tmp_path):
    dataset = load(workspace, first := write(tmp_path / "expression.tsv", matrix()))
    again = load(workspace, copy := write(tmp_path / "moved/copy.tsv", matrix()), into=dataset)
    assert ([file.path for file in again.origin.files], offered(again)) == ([str(first)], [])
    first.unlink()
    moved = load(workspace, copy, into=dataset)
    assert [file.path for file in moved.origin.files] == [str(copy)]
    assert moved.hashes == dataset.hashes


def test_expression_of_other_samples_is_another_study(workspace, tmp_path):
    dataset = load(workspace, write(tmp_path / "a/expression.tsv", matrix()))
    other = write(tmp_path / "b/expression.tsv", matrix(samples=["t1", "t2", "t3"]))
    assert load(workspace, other, into=dataset, automatic=True).id != dataset.id


def test_edits_that_wait_in_the_queue_all_take_effect(workspace, tmp_path):
    names = ["expression.tsv", "protein.tsv", "copy.tsv"]
    paths = [write(tmp_path / name, matrix(seed=seed)) for seed, name in enumerate(names)]
    dataset, submit = load(workspace, *paths), workspace.jobs.submit
    adding = {"paths": [SAMPLE_DATA / "pathway.tab"], "only_if_they_fit": True}
    submit("Add", load_files, dataset_id=dataset.id, **adding)
    # The last edit repeats the first, and must not be taken for a double click.
    for name, role in [(1, "skip"), (1, "protein"), (1, "skip")]:
        edit = Correct(str(paths[name]), [names[name]], "role", role)
        submit("Edit", edit_dataset, dataset_id=dataset.id, edit=edit)
    submit("Edit", edit_dataset, dataset_id=dataset.id, edit=Remove(str(paths[2])))
    drain(workspace)
    after = workspace.dataset(dataset.id)
    assert list(after.hashes) == ["expression", "pathway"] and len(after.origin.files) == 3
    with pytest.raises(InputError, match="meanwhile been taken out"):
        edited(workspace, dataset, Remove(str(paths[2])))


def test_files_dropped_before_the_first_is_read_join_one_dataset(workspace, tmp_path):
    paths = [
        write(tmp_path / "expression.tsv", matrix()),
        write(tmp_path / "key.tsv", OLD_CLINICAL),
    ]
    jobs = []
    for path in [SAMPLE_DATA / "pathway.tab", *paths]:
        call = {"paths": [path], "dataset_id": None, "only_if_they_fit": True, "after": jobs[:]}
        jobs.append(workspace.jobs.submit("Reading", load_files, **call))
    drain(workspace)
    assert [(d.name, len(d.hashes)) for d in workspace.datasets()] == [("expression", 3)]


def test_a_typed_name_stays(workspace, tmp_path):
    dataset = load(workspace, SAMPLE_DATA / "pathway.tab")
    dataset.rename("Mine")
    assert load(workspace, write(tmp_path / "values.tsv", matrix()), into=dataset).name == "Mine"


def test_no_dataset_appears_before_its_first_read_is_whole(workspace, tmp_path):
    seen, paths = [], [write(tmp_path / "values.tsv", matrix())]
    context = Context(lambda *_: seen.extend(workspace.datasets()))
    load_files(workspace, context, paths=paths, dataset_id=None, only_if_they_fit=True)
    assert seen == [] and len(workspace.datasets()) == 1


def test_the_details_of_two_files_of_one_name_are_drawn(workspace, corrected):
    dataset = edited(workspace, corrected, Accept(offered(corrected), is_replacement=False))
    with build_app(workspace).server.test_request_context():
        page = str(current_page.render(f"page=data&dataset={dataset.id}"))
        key = page.partition('{"data.file": "')[2][:8]
        details = str(current_page.render(f"page=data&dataset={dataset.id}&data.file={key}"))
    assert "expression.tsv (2)" in details and "problem fault" not in details
