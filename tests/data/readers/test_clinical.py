# ruff: noqa: E501  (each file of the tables stays on one line)
import numpy as np
import pytest

from grn_dash.core.errors import InputError
from tests.data.files import load, matrix, said, tsv, write

MONTH = 365.25 / 12


@pytest.mark.parametrize(
    ("rows", "days"),
    [
        (["id | OS_MONTHS | OS_STATUS", "a | 10 | 1:DECEASED", "b | 20 | 0:LIVING"], MONTH),
        (["id | Overall Survival (Months) | Overall Survival Status", "a | 10 | DECEASED", "b | 20 | LIVING"], MONTH),
        (["id | OS | OS.time", "a | 1 | 1000", "b | 0 | 2000"], 100),
        (["id | _OS | _OS_IND", "a | 1000 | 1", "b | 2000 | 0"], 100),
        (["id | futime | fustat", "a | 1000 | 1", "b | 2000 | 0"], 100),
        (["id | time | status", "a | 30.5 | Dead", "b | 61 | alive"], 3.05 * MONTH),
        (["id | os_days | os_status", "a | 10 | 0:DECEASED", "b | 20 | 1:LIVING"], 1),
        (["id | dx | last_seen | date_of_death", "a | 2020-01-01 | 2020-01-05 | 2020-01-11", "b | 1 Mar 2021 | 21 Mar 2021 | "], 1),
        (["id | OS (months) | Status (1=alive, 2=dead)", "a | 10 | 2", "b | 20 | 1"], MONTH),
        (["id | OS (months) | Status (1=alive, 0=dead)", "a | 10 | 0", "b | 20 | 1"], MONTH),
        (["id | OS | Censor (alive=0; dead=1)", "a | 1000 | 1", "b | 2000 | 0"], 100),
        (["id | follow_up_months | Death (1=yes)", "a | 10 | 1", "b | 20 | 0"], MONTH),
        (["id | t.os | e.os", "a | 1000 | 1", "b | 2000 | 0"], 100),
        (["id | survival (m) | status", "a | 10 | DOD", "b | 20 | AWD"], MONTH),
        (["id | vital_status | days_to_death | follow_up_days", "a | Dead | 10 | 3", "b | Alive |  | 20"], 1),
        (["id | vital_status | months_to_death | months_to_last_followup", "a | Dead | 10 | ", "b | Alive |  | 20"], MONTH),
        (["id | survival_years | died", "a | 10 | yes", "b | 20 | no"], 365.25),
        (["id | days_to_death | days_to_last_follow_up", "a | 10 | 5", "b | '-- | 20"], 1),
        (["id | year_of_death | vital_status | days_to_death | days_to_last_followup", "a | 2004 | Dead | 10 | NA", "b | NA | Alive | NA | 20"], 1),
    ],
)  # fmt: skip
def test_survival_is_recognised_however_it_is_spelled(tmp_path, rows, days):
    clinical = load(write(tmp_path / "table.tsv", tsv(*rows))).parts["clinical"]
    assert clinical.endpoints == ["os"]
    assert clinical.table["os_event"].tolist() == [1, 0]
    np.testing.assert_allclose(clinical.table["os_days"], [10 * days, 20 * days])


def test_a_death_of_other_causes_is_censored_in_disease_specific_survival(read):
    rows = ["a | 10 | Died of Disease", "b | 20 | Died of Other Causes"]
    clinical = read(clinical=tsv("id | DSS_months | DSS_status", *rows)).parts["clinical"]
    assert clinical.table["dss_event"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("content", "column"),
    [
        ('"","response"\n"s1","1"\n"s2","0"\n"s3","0"\n', "response"),
        ("id,responder,purity\ns1,1,0.5\ns2,0,0.7\ns3,0,0.2\n", "responder"),
        ("s1,A\ns2,B\ns3,B\ns4,A\n", "group"),
        ("sample,timepoint\ns1,pre\ns2,post\ns3,post\n", "timepoint"),
    ],
)
def test_any_table_of_the_matrixs_samples_is_clinical(tmp_path, content, column):
    write(tmp_path / "values.tsv", matrix())
    write(tmp_path / "a.csv", content)
    labels = load(tmp_path).parts["clinical"].labels(column)
    assert labels["s1"] != labels["s2"] == labels["s3"]


def test_a_receptor_status_or_a_habit_is_no_endpoint(read):
    table = tsv(
        "id | er_status | smoking_years | smoking_status", "a | 1 | 9 | yes", "b | 0 | 0 | no"
    )
    assert read(clinical=table).parts["clinical"].endpoints == []


def test_rs_row_numbers_are_no_survival_time(read):
    table = '"","id","status"\n"1","a",1\n"2","b",0\n"3","c",1\n"4","d",1\n"5","e",0\n'
    assert read(clinical=table).parts["clinical"].endpoints == []


def test_an_endpoint_with_times_only_for_events_is_not_used(read):
    study = read(clinical=tsv("id | relapse_days | relapse_event", "a | 90 | 1", "b | NA | 0"))
    assert study.parts["clinical"].endpoints == []
    assert said(study, "no censored sample has a time")


def test_columns_and_their_unit_can_be_named(read):
    choices = {"time_column": "wait", "event_column": "outcome", "time_unit": "weeks"}
    choices["event_value"] = "1"
    study = read(choices, clinical=tsv("id | wait | outcome", "a | 2 | 1", "b | 3 | 0"))
    assert study.parts["clinical"].table["os_days"].tolist() == [14, 21]


def test_statuses_of_one_and_two_are_asked_about(read):
    with pytest.raises(InputError, match="event_value"):
        read(clinical=tsv("id | time | status", "a | 500 | 1", "b | 1600 | 2"))


def test_patient_and_sample_tables_are_joined(tmp_path):
    comments = "#Patient\tOther\tMore\n" * 4
    patients = tsv(
        "PATIENT_ID | OS_MONTHS | OS_STATUS", "P1 | 12 | 1:DECEASED", "P2 | 6 | 0:LIVING"
    )
    samples = tsv("PATIENT_ID | SAMPLE_ID | SUBTYPE", "P2 | s1 | x", "P1 | s2 | y", "P1 | s3 | x")
    write(tmp_path / "data_clinical_patient.txt", comments + patients)
    write(tmp_path / "data_clinical_sample.txt", comments + samples)
    table = load(tmp_path).parts["clinical"].table
    assert table[["patient", "SUBTYPE", "os_event"]].T.to_dict("list") == {
        "s1": ["P2", "x", 0],
        "s2": ["P1", "y", 1],
        "s3": ["P1", "x", 1],
    }


def test_the_sample_column_is_the_one_that_matches_the_matrix(read):
    study = read(
        expression=matrix(), clinical=tsv("id | library | group", "1 | s2 | x", "2 | s1 | y")
    )
    assert study.parts["clinical"].labels("group").to_dict() == {"s1": "y", "s2": "x"}


def test_names_that_r_respelled_are_matched(read):
    study = read(expression=matrix(samples=["X1.a", "X2.b"]), clinical=tsv("id | group", "1-a | x"))
    assert study.parts["clinical"].labels("group").to_dict() == {"X1.a": "x"}


def test_repeated_rows_are_merged_where_they_agree(read):
    study = read(clinical=tsv("id | sex | drug", "a | F | x", "a | F | y", "b | M | x"))
    assert study.parts["clinical"].table.fillna("?")[["sex", "drug"]].loc["a"].tolist() == [
        "F",
        "?",
    ]


def test_firehose_has_patients_in_columns(tmp_path):
    table = tsv(
        "Hybridization REF | tcga-aa-0001 | tcga-aa-0002",
        "vital_status | 1 | 0",
        "days_to_death | 10 | NA",
        "days_to_last_followup | NA | 20",
    )
    clinical = load(write(tmp_path / "picked.txt", table)).parts["clinical"]
    assert clinical.for_samples(["TCGA-AA-0002-01A"])["os_days"].tolist() == [20]


def test_geo_describes_its_own_samples(tmp_path):
    preamble = tsv(
        '!Sample_geo_accession | "s1" | "s2" | "s3" | "s4"',
        '!Sample_characteristics_ch1 | "er: pos" | "er: neg" | "age: 50" | "er: pos"',
    )
    clinical = load(write(tmp_path / "geo.txt", preamble + matrix().to_csv(sep="\t"))).parts[
        "clinical"
    ]
    assert clinical.labels("er").dropna().to_dict() == {"s1": "pos", "s2": "neg", "s4": "pos"}


def test_a_table_loaded_alone_still_finds_a_runs_samples(read):
    clinical = read(clinical=tsv("sample | patient | grade", "a-T | a | 2", "b-T | b | 3")).parts[
        "clinical"
    ]
    assert clinical.labels("grade", ["b", "a.T", "c"]).fillna("?").tolist() == ["3", "2", "?"]
    with pytest.raises(InputError, match=r"no column “stage”.*grade"):
        clinical.labels("stage")


@pytest.mark.parametrize(
    ("name", "event", "censored"),
    [
        ("censored", "0", "1"),
        ("censored", "F", "T"),
        ("status", "2", "1"),
        ("survival", "no", "yes"),
    ],
)
@pytest.mark.parametrize("stray", ["NA", "n.a.", "pending"])
def test_doubtful_codes_are_asked_about_even_beside_a_stray_word(
    read, name, event, censored, stray
):
    table = tsv(
        f"id | days | {name}", f"a | 5 | {event}", f"b | 6 | {censored}", f"c | 7 | {stray}"
    )
    with pytest.raises(InputError, match="event_value"):
        read(clinical=table)
    answer = event.lower()
    if stray == "pending":
        with pytest.raises(InputError, match="1 × pending"):
            read({"event_value": answer}, clinical=table)
        answer += f"/{censored}"
    clinical = read({"event_value": answer}, clinical=table).parts["clinical"]
    np.testing.assert_array_equal(clinical.table["os_event"], [1, 0, np.nan])


def test_a_legend_is_followed_beside_a_stray_word(read):
    table = tsv("id | days | Status (1=alive, 0=dead)", "a | 5 | 0", "b | 6 | 1", "c | 7 | lost")
    assert read(clinical=table).parts["clinical"].table["os_event"].tolist() == [1, 0, 0]


@pytest.mark.parametrize(
    ("names", "rows", "choices"),
    [
        ("os_censored | pfs_censored", ["0 | 0", "1 | 1"], {"event_value": "0"}),
        ("os_censored | pfs_status (1=event)", ["0 | 1", "1 | 0"], {"event_value": "0"}),
        ("os_status (0=dead) | pfs_censored", ["0 | 1", "1 | 0"], {"pfs_event_value": "1"}),
        ("os_censored | pfs_status", ["1 | 2", "0 | 1"], {"event_value": "1", "pfs_event_value": "2"}),
    ],
)  # fmt: skip
def test_an_answer_about_one_endpoint_does_not_invert_another(read, names, rows, choices):
    table = tsv(f"id | os_days | pfs_days | {names}", f"a | 5 | 4 | {rows[0]}", f"b | 6 | 6 | {rows[1]}")  # fmt: skip
    events = read(choices, clinical=table).parts["clinical"].table[["os_event", "pfs_event"]]
    assert events.to_numpy().tolist() == [[1, 1], [0, 0]]


@pytest.mark.parametrize("date", ["Year", "month", "day"])
def test_a_part_of_a_date_does_not_displace_the_survival_time(read, date):
    table = tsv(f"id | {date} | time | event", "a | 11 | 500 | 1", "b | 12 | 1600 | 0")
    assert read(clinical=table).parts["clinical"].table["os_days"].tolist() == [500, 1600]
