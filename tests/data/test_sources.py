"""Folders, archives, limits and inspection."""

import gzip
import io
import json
import shutil
import tarfile
import zipfile

import pytest
from pandas.testing import assert_frame_equal

from grn_dash.core.context import Context
from grn_dash.core.errors import InputError
from grn_dash.data.files import unpack
from grn_dash.data.inspection import inspect, review
from grn_dash.data.study import Source
from tests.data.files import load, matrix, said, tsv, write
from tests.real_data import SAMPLE_DATA

CENSORED = tsv("sample | days | censored", "s1 | 500 | 1", "s2 | 600 | 0")


@pytest.fixture
def folder(tmp_path):
    write(tmp_path / "study/expression.tsv", matrix())
    write(tmp_path / "study/expression_zscores.tsv", matrix() - 7)
    write(tmp_path / "study/groups.csv", "sample,group\ns1,a\ns2,b\n")
    write(tmp_path / "study/README.md", "# About")
    write(tmp_path / "study/picture.png", bytes(range(256)))
    return tmp_path / "study"


def test_the_sample_study_needs_no_help():
    study = load(SAMPLE_DATA)
    assert set(study.parts) == {
        *("expression", "copy_number", "methylation", "clinical"),
        *("series", "pathway", "gold", "gene_sets", "mutations"),
    }
    assert study.simulated


@pytest.mark.parametrize("packing", [None, "zip", "gztar"])
def test_a_folder_and_its_archives_are_read_alike(folder, tmp_path, packing):
    path = shutil.make_archive(tmp_path / "a", packing, tmp_path, "study") if packing else folder
    study = load(path)
    assert_frame_equal(study.parts["expression"], matrix())
    assert study.sources == {"expression": ["expression.tsv"], "clinical": ["groups.csv"]}
    assert said(study, "README.md: Skipped") and said(study, "expression_zscores.tsv: Skipped")
    assert not study.simulated


def test_one_file_of_a_folder_can_be_corrected(folder):
    study = load(folder, **{"expression_zscores.tsv:role": "protein", "groups.csv:role": "skip"})
    assert list(study.parts) == ["expression", "protein"]
    chosen = load(folder, **{"expression.file": "expression_zscores.tsv"})
    assert_frame_equal(chosen.parts["expression"], matrix() - 7)


def test_a_mistyped_choice_is_refused(folder):
    with pytest.raises(InputError, match=r"no choice “expression\.unit”"):
        load(folder, **{"expression.unit": "log"})
    with pytest.raises(InputError, match="choose from log, linear, counts"):
        load(folder, **{"expression.units": "tpm"})


def test_cbioportals_meta_files_give_the_roles(folder):
    write(
        folder / "meta_a.txt",
        "genetic_alteration_type: PROTEIN_LEVEL\ndata_filename: expression.tsv",
    )
    write(
        folder / "meta_b.txt", "genetic_alteration_type: GENESET_SCORE\ndata_filename: groups.csv"
    )
    assert load(folder).sources == {
        "expression": ["expression_zscores.tsv"],
        "protein": ["expression.tsv"],
    }


def test_a_review_reads_what_it_can_and_keeps_each_question(folder):
    write(folder / "groups.csv", CENSORED)
    write(folder / "copy_number.tsv", matrix(samples=["x", "y"]))
    study, reports = review([Source(folder), Source(folder / "gone.tsv")], Context())
    assert list(study.parts) == ["expression"]
    problems = {report.name: report for report in reports if report.problem}
    assert set(problems) == {"copy_number.tsv", "groups.csv", "gone.tsv"}
    (question,) = [choice for choice in problems["groups.csv"].choices if choice.value is None]
    assert (question.key, question.options) == ("event_value", ("0", "1", "ignore"))


def test_inspect_describes_files_and_folders(folder, tmp_path):
    found = json.loads(json.dumps(inspect(folder / "expression.tsv")))
    assert (found["kind"], found["n_features"], found["n_samples"]) == ("matrix", 6, 4)
    assert inspect(str(folder))["parts"]["clinical"] == {"n_samples": 2, "n_events": 0}
    with pytest.raises(InputError, match="event_value"):
        inspect(write(tmp_path / "c.tsv", CENSORED))
    assert inspect(tmp_path / "c.tsv", {"clinical.event_value": "0"})["n_events"] == 1


@pytest.mark.parametrize("name", ["../out.tsv", "in/../../out.tsv", "..\\out.tsv", "ABSOLUTE"])
def test_an_archive_cannot_write_outside_its_folder(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name.replace("ABSOLUTE", str(tmp_path / "out.tsv")), "text")
    (tmp_path / "inner").mkdir()
    with pytest.raises(InputError, match="outside its folder"):
        unpack(tmp_path / "a.zip", tmp_path / "inner")
    assert not (tmp_path / "out.tsv").exists()


def test_links_in_an_archive_are_not_made(tmp_path):
    link, file = tarfile.TarInfo("link"), tarfile.TarInfo("link/out.tsv")
    link.type, link.linkname = tarfile.SYMTYPE, str(tmp_path)
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.addfile(link)
        archive.addfile(file, io.BytesIO())
    (tmp_path / "inner").mkdir()
    unpack(tmp_path / "a.tar", tmp_path / "inner")
    assert (tmp_path / "inner/link/out.tsv").exists() and not (tmp_path / "out.tsv").exists()


def test_a_tar_that_ends_in_a_zip_is_read_whole(folder, tmp_path):
    with zipfile.ZipFile(tmp_path / "inner.zip", "w") as inner:
        inner.write(folder / "expression.tsv", "expression.tsv")
    with tarfile.open(tmp_path / "a.tar", "w") as archive:
        archive.add(folder / "groups.csv", "groups.csv")
        archive.add(tmp_path / "inner.zip", "inner.zip")
    assert list(load(tmp_path / "a.tar").parts) == ["expression", "clinical"]


@pytest.mark.parametrize("word", ["limit", "damaged"])
def test_a_side_file_is_skipped_whatever_its_words(folder, word):
    write(folder / "notes.txt", tsv(f"{word} of the assay | who", "see the book | the lab"))
    assert said(load(folder), "notes.txt: Skipped")


def test_a_damaged_file_in_a_folder_is_not_passed_over(folder):
    write(folder / "protein.tsv.gz", gzip.compress(matrix().to_csv().encode())[:-20])
    with pytest.raises(InputError, match="damaged"):
        load(folder)
