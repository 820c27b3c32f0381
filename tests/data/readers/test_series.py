import pytest

from grn_dash.core.errors import InputError
from tests.data.files import load, matrix, said, tsv, write

EXPECTED = {("1", 0): 1, ("1", 0.5): 2, ("1", 4): 3, ("2", 0): 4, ("2", 0.5): 5}
POINTS = [("1", "0", 1), ("1", "0.5", 2), ("1", "4", 3), ("2", "0", 4), ("2", "0.5", 5)]


def rows(header, form, points=POINTS):
    return tsv(header, *(form.format(s=s, t=t, v=v, w=9 - v) for s, t, v in points))


def tp53(study):
    return study.parts["series"].values["TP53"].to_dict()


@pytest.mark.parametrize(
    "content",
    [
        rows("series | time | TP53 | MYC", "{s} | {t} | {v} | {w}", POINTS[::-1]),
        rows("MYC | TP53 | Time (h) | replicate", "{w} | {v} | {t} | {s}.0"),
        rows("Time | TP53 | MYC", "{t} | {v} | {w}"),
        rows("gene | replicate | time | value", "TP53 | {s} | {t} | {v}"),
        rows("rep | time | TP53 | MYC", "{s} | {t}h | {v} | {w}").replace("0.5h", "30 min"),
    ],
)
def test_every_form_is_recognised_and_gives_the_same_series(tmp_path, content):
    assert tp53(load(write(tmp_path / "table.tsv", content))) == EXPECTED


def test_times_are_read_from_the_samples_names(read):
    study = read(
        series=tsv("gene | 0h_1 | 30min_1 | 4h_1 | 0h_2 | 30min_2", "TP53 | 1 | 2 | 3 | 4 | 5")
    )
    assert tp53(study) == EXPECTED


@pytest.mark.parametrize(
    ("names", "times"),
    [
        (["t00_a", "t05_a", "t1_a", "t5_a_imputed"], [0, 0.5, 1, 5]),
        (["t00", "t05", "t10", "t15"], [0, 5, 10, 15]),
    ],
)
def test_a_leading_zero_is_a_decimal_only_where_it_cannot_be_padding(read, names, times):
    values = read(series=matrix(samples=names))
    assert list(values.parts["series"].values.index.get_level_values("time")) == times


def test_a_matrix_with_a_sample_sheet_is_both_expression_and_series(tmp_path):
    write(tmp_path / "mrna.tsv", tsv("gene | e | d | c | b | a", "TP53 | 5 | 4 | 3 | 2 | 1"))
    sheet = (f"{name} | {s} | {t}" for name, (s, t, _) in zip("abcde", POINTS, strict=True))
    write(tmp_path / "design.tsv", tsv("sample | cellLine | time", *sheet))
    study = load(tmp_path)
    assert tp53(study) == EXPECTED
    assert study.parts["expression"].shape == (1, 5)


def test_geo_titles_give_times_and_a_shared_control_starts_each_series(read):
    titles = ["control"] + [f"{ligand} 1nM {t}min" for ligand in ("EGF", "HRG") for t in (5, 10)]
    content = tsv(
        " | ".join(["!Sample_title", *titles]),
        "!Sample_geo_accession | GSM1 | GSM2 | GSM3 | GSM4 | GSM5",
        "ID_REF | GSM1 | GSM2 | GSM3 | GSM4 | GSM5",
        "TP53 | 1 | 2 | 3 | 4 | 5",
    )
    values = read(series=content).parts["series"].values["TP53"]
    assert values["EGF_1nM"].to_dict() == {0: 1, 5: 2, 10: 3}
    assert values["HRG_1nM"].to_dict() == {0: 1, 5: 4, 10: 5}


def test_files_of_replicates_stay_separate_series(tmp_path):
    for seed in (1, 2):
        write(tmp_path / f"rep{seed}.tsv", matrix(samples=["0h", "1h", "2h"], seed=seed))
    assert load(tmp_path).parts["series"].values.groupby(level="series").size().tolist() == [3, 3]


def test_repeats_of_one_point_are_averaged(read):
    study = read(series=tsv("series | time | TP53", "a | 0 | 1", "a | 0 | 3", "a | 1 | 7"))
    assert tp53(study) == {("a", 0): 2, ("a", 1): 7}
    assert said(study, "Averaged 1 sample")


def test_tumours_named_t1_t2_t3_are_no_time_series(tmp_path):
    assert list(load(write(tmp_path / "x.tsv", matrix(samples=["T1", "T2", "T3"]))).parts) == [
        "expression"
    ]


def test_a_matrix_without_times_is_refused(read):
    with pytest.raises(InputError, match="sample sheet"):
        read(series=matrix())
