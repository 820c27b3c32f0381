import errno
import json
import multiprocessing
import socket
from dataclasses import replace

import numpy as np
import pandas as pd
import psutil
import pytest

from grn_dash.core.analysis import Input
from grn_dash.core.context import Context
from grn_dash.core.errors import InputError, StorageError, explain
from grn_dash.workspace.files import FORMAT_VERSION, staged
from grn_dash.workspace.runs import open_run, write_run
from tests.workspace import toy


def edit_manifest(folder, **changes):
    path = folder / "run.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def test_a_stored_run_holds_what_was_computed_and_nothing_else(tmp_path):
    run = toy.store(tmp_path / "run")
    assert list(run.tables["genes"]["gene"]) == ["NA", "=A1"]
    np.testing.assert_array_equal(run.arrays["scaled"], toy.EXPRESSION * 2)
    np.testing.assert_array_equal(run.arrays["turned"], toy.EXPRESSION.T * 2)
    assert run.summary == {"genes": 2, "missing": None}
    names = {path.name for path in tmp_path.rglob("*")}
    assert names == {"run", "run.json", "genes.parquet", "scaled.npy", "turned.npy"}


def test_an_identical_request_is_not_computed_again(tmp_path):
    first, stages = toy.store(tmp_path / "run"), []
    assert toy.store(tmp_path / "run", progress=lambda *report: stages.append(report)) == first
    assert stages == []


def test_a_runs_identity_follows_its_parameters_values_and_labels():
    changed = [toy.EXPRESSION + 1, toy.EXPRESSION.rename(columns={"b": "B"}), toy.EXPRESSION.copy()]
    ids = [toy.request().id, toy.request(3).id, *(toy.request(2, m).id for m in changed)]
    assert len(set(ids)) == 4 and ids[0] == ids[-1]


def test_another_run_is_replaced_only_on_request_and_other_files_never(tmp_path):
    toy.store(tmp_path / "run")
    with pytest.raises(InputError, match="holds another run"):
        toy.store(tmp_path / "run", 3)
    assert toy.store(tmp_path / "run", 3, overwrite=True).parameters["factor"] == 3
    (tmp_path / "run" / "thesis.txt").write_text("mine")
    for folder in (tmp_path, tmp_path / "run"):
        with pytest.raises(InputError, match="Choose a new or empty folder"):
            toy.store(folder, 4, overwrite=True)
    assert (tmp_path / "run" / "thesis.txt").read_text() == "mine"


@pytest.mark.parametrize("stage", ["Multiplying", "Saving"])
def test_a_killed_job_leaves_the_earlier_run_and_the_next_clears_up(tmp_path, stage):
    earlier = toy.store(tmp_path / "run")
    process = multiprocessing.get_context("spawn").Process(
        target=toy.store_and_die, args=(tmp_path / "run", stage)
    )
    process.start()
    process.join()
    assert process.exitcode != 0 and len(list(tmp_path.iterdir())) == 2
    assert open_run(tmp_path / "run") == earlier
    toy.store(tmp_path / "next")
    assert {path.name for path in tmp_path.iterdir()} == {"run", "next"}


def test_a_full_disk_is_named_and_loses_nothing(tmp_path, monkeypatch):
    def full(*arguments, **options):
        raise OSError(errno.ENOSPC, "No space left on device")

    earlier = toy.store(tmp_path / "run")
    monkeypatch.setattr(pd.DataFrame, "to_parquet", full)
    with pytest.raises(OSError) as caught:
        toy.store(tmp_path / "run", 3, overwrite=True)
    assert explain(caught.value).startswith("The disk is full.")
    assert open_run(tmp_path / "run") == earlier and len(list(tmp_path.iterdir())) == 1


@pytest.mark.parametrize("name", ["run.json", "genes.parquet", "scaled.npy"])
def test_a_truncated_file_is_named_and_the_run_can_be_made_again(tmp_path, name):
    toy.store(tmp_path / "run")
    file = tmp_path / "run" / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(StorageError, match=name):
        open_run(tmp_path / "run")
    assert len(toy.store(tmp_path / "run", overwrite=True).tables["genes"]) == 2


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    toy.store(tmp_path / "run")
    edit_manifest(tmp_path / "run", format_version=FORMAT_VERSION + 1)
    with pytest.raises(StorageError, match="newer release"):
        open_run(tmp_path / "run")


def test_someone_elses_run_is_never_unpickled_and_names_no_outside_file(tmp_path):
    toy.store(folder := tmp_path / "run")
    np.save(folder / "objects.npy", np.array([{}], dtype=object))
    edit_manifest(folder, files={"objects.npy": (folder / "objects.npy").stat().st_size})
    with pytest.raises(StorageError, match="cannot be read"):
        open_run(folder).arrays["objects"]
    edit_manifest(folder, files={"../outside.npy": 1})
    with pytest.raises(StorageError, match="not the name"):
        open_run(folder)


@pytest.mark.parametrize("name", ["expression.parquet", "mine.npy"])
def test_overwriting_spares_the_users_files_of_a_runs_own_formats(tmp_path, name):
    toy.store(tmp_path)
    (tmp_path / name).write_text("mine")
    with pytest.raises(InputError, match="Choose a new or empty folder"):
        toy.store(tmp_path, 3, overwrite=True)


def test_another_programs_run_json_is_not_overwritten(tmp_path):
    (tmp_path / "run.json").write_text('{"epochs": 3}')
    with pytest.raises(InputError, match="Choose a new or empty folder"):
        toy.store(tmp_path, overwrite=True)


def test_a_file_saved_into_the_folder_during_the_run_survives(tmp_path):
    toy.store(folder := tmp_path / "run")
    with pytest.raises(InputError, match=r"saved in .* meanwhile"):
        toy.store(folder, 3, lambda *_: (folder / "links.tsv").touch(), overwrite=True)
    assert (folder / "links.tsv").exists()


@pytest.mark.parametrize("overwrite", [False, True])
def test_of_two_commands_with_one_folder_the_later_says_so_and_both_runs_are_kept(
    tmp_path, overwrite
):
    rival = lambda stage, _: stage == "Saving" and toy.store(tmp_path / "run", 5)  # noqa: E731
    with pytest.raises(InputError, match="so this run is in"):
        toy.store(tmp_path / "run", 3, rival, overwrite)
    assert [open_run(f).parameters["factor"] for f in sorted(tmp_path.iterdir())] == [5, 3]


def test_a_run_that_was_replaced_gives_nothing_of_its_successor(tmp_path):
    old = toy.store(tmp_path / "run")
    toy.store(tmp_path / "run", 3, overwrite=True)
    with pytest.raises(StorageError, match="has been replaced"):
        old.arrays["scaled"]


def test_a_large_array_has_its_room_on_disk_before_it_is_filled(tmp_path):
    """A sparse map that meets a full disk ends the process with a bus error."""
    array = Context(folder=tmp_path).array("joints", (2**10, 2**10), np.float32)
    assert (tmp_path / "joints.npy").stat().st_blocks * 512 >= array.nbytes


def test_identity_follows_the_algorithms_version():
    later = replace(toy.request(), analysis=replace(toy.TOY, version=2))
    assert later.id != toy.request().id == "8a695480e086b599"


def test_another_computers_unfinished_run_on_a_shared_disk_is_left_alone(tmp_path, monkeypatch):
    with staged(tmp_path / "theirs") as folder:
        folder.mkdir()
        monkeypatch.setattr(socket, "gethostname", lambda: "another node")
        monkeypatch.setattr(psutil, "pid_exists", lambda _: False)
        toy.store(tmp_path / "ours")
        assert folder.exists()


def test_a_second_run_for_an_input_of_one_is_not_dropped_in_silence(tmp_path):
    analysis = replace(toy.TOY, inputs=(Input("clusters", "", runs=("toy",)),))
    earlier = {"clusters": [toy.store(tmp_path)] * 2}
    with pytest.raises(InputError, match="takes one --clusters, not 2"):
        replace(toy.request(), analysis=analysis, earlier=earlier)


def stored_with(folder, **parts):
    run = replace(toy.store(folder / "toy"), **parts)
    (folder / "run").mkdir()
    write_run(run, folder / "run")
    return open_run(folder / "run")


@pytest.mark.parametrize(
    ("shape", "dtype"), [((700, 90), "f4"), ((3, 500, 70), "i1"), ((20_001,), "f8"), ((0, 4), "f4")]
)
def test_a_compressed_array_comes_back_exactly_whole_or_by_row(tmp_path, shape, dtype):
    array = np.random.default_rng(0).choice([-1, 0, 1.1], shape).astype(dtype, order="F")
    array[1::5] = 3 if dtype == "i1" else np.nan
    run = stored_with(tmp_path, arrays={"small": array, "plain": array}, compressed=["small"])
    np.testing.assert_array_equal(run.arrays["small"], array, strict=True)
    for row in [*range(0, len(array), 91), *range(len(array))[-1:]]:
        for name in ("small", "plain"):
            np.testing.assert_array_equal(run.row(name, row), array[row])
    assert (run.folder / "small.arrow").stat().st_size < 1_000 + array.nbytes / 2


def test_a_damaged_compressed_array_is_named(tmp_path):
    file = stored_with(tmp_path, arrays={"a": np.ones(9)}, compressed=["a"]).folder / "a.arrow"
    file.write_bytes(bytes(file.stat().st_size))
    with pytest.raises(StorageError, match=r"a\.arrow is damaged"):
        open_run(file.parent).row("a", 0)


def test_a_table_that_labels_an_array_is_stored_once(tmp_path):
    values = np.random.default_rng(0).random((4, 3), np.float32)
    table = pd.DataFrame(values, columns=["s1", "s2", "s3"])
    table.insert(0, "entity", ["A", "B", "C", "NA"])
    tables, arrays = {"same": table, "other": table}, {"same": values, "other": values + 1}
    run = stored_with(tmp_path, tables=tables, arrays=arrays)
    assert list(run.tables) == ["same", "other"]
    for name in tables:
        pd.testing.assert_frame_equal(run.tables[name], table)
    assert list(pd.read_parquet(run.folder / "same.labels.parquet")) == ["entity"]
