"""One simulated cohort, written in many ways: each gives the clean result or a question."""

import numpy as np
import pandas as pd
import pytest

from grn_dash.core.errors import InputError
from tests.data.files import answered, said, tsv

DAYS_IN = {"days": 1, "weeks": 7, "months": 365.25 / 12, "years": 365.25}
# Names under which 1, or yes, is the event; under which it is not; and that could be either.
EVENT_NAMES = ["event", "OS", "os_status", "death", "Died", "fustat", "deceased"]
WELL_NAMES = ["Alive", "living", "Survival", "censorship", "censored", "is_alive", "CNSR"]
OPEN_NAMES = ["status", "vital_status", "Survival status", "patient_status"]
CODES = [("1", "0"), ("2", "1"), ("yes", "no"), ("TRUE", "FALSE"), ("1.0", "0.0")]
WORDS = [
    (["Dead"], ["Alive"]),
    (["DOD", "DOOC"], ["AWD", "AWOD", "NED"]),
    (["0:DECEASED"], ["1:LIVING"]),
    (["verstorben"], ["lebt"]),
    (["Dead", "expired", "DWC"], ["Alive", "in remission"]),
    (["1", "2"], ["0"]),
    (["1", "3"], ["0", "4"]),
]


def cohort(rng):
    size = int(rng.integers(30, 90))
    days = np.ceil(rng.uniform(0, rng.choice([300, 900, 2000, 6000]), size))
    table = pd.DataFrame({"os_days": days, "os_event": rng.permutation(np.arange(size) % 2.0)})
    return table.set_axis(pd.Index([f"p{n:03}" for n in range(size)], name="id"))


def pick(rng, options):
    return options[rng.integers(len(options))]


def assert_clean(study, clean, tolerance=0.0):
    table = study.parts["clinical"].table
    np.testing.assert_array_equal(table["os_event"], clean["os_event"])
    np.testing.assert_allclose(table["os_days"], clean["os_days"], atol=tolerance + 1e-9)


@pytest.mark.parametrize("seed", range(60))
def test_statuses_under_any_name_and_in_any_codes(read, seed):
    rng = np.random.default_rng(seed)
    clean, name = cohort(rng), pick(rng, EVENT_NAMES + WELL_NAMES + OPEN_NAMES)
    if seed % 2:
        events, censored = pick(rng, WORDS)
    else:
        is_inverted = name in WELL_NAMES or (name in OPEN_NAMES and rng.random() < 0.5)
        events, censored = ([code] for code in pick(rng, CODES)[:: -1 if is_inverted else 1])
    cells = [pick(rng, events if event else censored) for event in clean["os_event"]]
    truth = "/".join(",".join(set(side) & set(cells)) for side in (events, censored))
    study, _ = answered(
        read, {"event_value": truth}, clinical=clean[["os_days"]].assign(**{name: cells})
    )
    assert_clean(study, clean)


@pytest.mark.parametrize("seed", range(60))
def test_times_in_any_unit_and_with_codes_for_missing_ones(read, seed):
    rng = np.random.default_rng(seed)
    clean, unit, decimals = cohort(rng), pick(rng, list(DAYS_IN)), pick(rng, [0, 1, 2, 9])
    times = (clean["os_days"] / DAYS_IN[unit]).round(decimals)
    name = pick(rng, ["OS.time", "futime", "time", "follow_up", f"os_{unit}", f"Survival ({unit})"])
    if seed % 2:
        code = pick(rng, [c for c in (99, 888, 999, 9999, 99999, 70000) if c > times.max()])
        times.iloc[:3] = code
        clean.iloc[:3] = np.nan
    table = pd.DataFrame({name: times, "event": clean["os_event"].fillna(1)})
    study, _ = answered(read, {"time_unit": unit, "long_times": "drop"}, clinical=table)
    assert_clean(study, clean, DAYS_IN[unit] * 10.0**-decimals)


@pytest.mark.parametrize("seed", range(30))
def test_dates_are_subtracted(read, seed):
    rng = np.random.default_rng(seed)
    clean = cohort(rng)
    start = pd.Timestamp("2001-01-01") + pd.to_timedelta(rng.integers(0, 1500, len(clean)), "D")
    end = start + pd.to_timedelta(clean["os_days"].to_numpy(), "D")
    forms = [
        "%Y-%m-%d",
        "%d/%m/%Y",
        "%m/%d/%Y",
        "%d.%m.%y",
        "%d-%b-%Y",
        "%Y%m%d",
        "1899-12-30",
        "1960-01-01",
    ]
    form = pick(rng, forms)
    first = pick(rng, ["date_of_diagnosis", "Surgery date", "t0"])
    last = pick(rng, ["last_followup", "Date of last contact", "last_seen", "os_date", "os_time"])
    dates = {"born": start - pd.Timedelta(3000, "D"), first: start, last: end}
    table = clean[["os_event"]].assign(
        **{
            name: days.strftime(form) if "%" in form else (days - pd.Timestamp(form)).days
            for name, days in dates.items()
        }
    )
    truth = {"start_column": first, "date_order": "month" if form[:2] == "%m" else "day"}
    assert_clean(answered(read, truth, clinical=table)[0], clean)


@pytest.mark.parametrize("seed", range(10))
def test_visits_become_a_row_for_each_patient(read, seed):
    rng = np.random.default_rng(seed)
    clean = cohort(rng)
    earlier = clean.sample(40, replace=True, random_state=seed)
    earlier = earlier.assign(os_days=(earlier["os_days"] * rng.random(40)).astype(int))
    if seed % 2:
        earlier["os_event"] = 0
    baseline = pd.DataFrame({"arm": "a"}, clean.index)
    visits = pd.concat([baseline, earlier, clean]).sample(frac=1, random_state=seed)
    study = read(clinical=visits.rename_axis(pick(rng, ["record_id", "patient", "code"])))
    assert_clean(study, clean)
    assert set(study.parts["clinical"].table["arm"]) == {"a"}


def test_a_relapse_dates_from_the_first_visit_that_has_it(read):
    rows = ["a | 10 | 0", "a | 30 | 1", "a | 20 | 1", "b | 10 | 0", "b | 40 | 0"]
    table = read(clinical=tsv("id | rfs_days | rfs_event", *rows)).parts["clinical"].table
    assert table[["rfs_days", "rfs_event"]].to_numpy().tolist() == [[20, 1], [40, 0]]
    table = read(clinical=tsv("id | os_days | os_event", *rows, "a | 50 | 0", "c | 5 | 1"))
    assert table.parts["clinical"].table["os_days"].dropna().to_dict() == {"b": 40, "c": 5}


@pytest.mark.parametrize(
    ("header", "unit", "asked"),
    [
        ("OS.time | OS", 1, []),
        ("os_time | os_status", 30.4, []),
        ("os_months | Death (1=yes)", 30.4, []),
        ("os_time | status", 365, ["event_value", "time_unit"]),
        ("os_years | event", 1, ["time_unit"]),
    ],
)
def test_only_what_is_in_doubt_is_asked(read, header, unit, asked):
    rows = [f"p{n} | {(n + 1) * 211 / unit:.1f} | {n % 2}" for n in range(20)]
    truth = {"event_value": "1", "time_unit": "years" if unit == 365 else "days"}
    assert answered(read, truth, clinical=tsv(f"id | {header}", *rows))[1] == asked


def test_a_question_gives_the_counts_of_each_answer(read):
    table = tsv("id | os_days | Alive", "a | 5 | 1", "b | 6 | 1", "c | 7 | 0")
    with pytest.raises(InputError, match=r"0 \(1 event\), 1 \(2 events\)"):
        read(clinical=table)
    with pytest.raises(InputError, match="cannot be “3”"):
        read({"event_value": "3"}, clinical=table)


def test_a_certain_status_can_be_flipped(read):
    table = tsv(
        "id | os_days | os_event | pfs_days | pfs_event", "a | 5 | 1 | 4 | 1", "b | 6 | 0 | 6 | 0"
    )
    for key, expected in (("event_value", [0, 1]), ("pfs_event_value", [1, 0])):
        events = read({key: "0"}, clinical=table).parts["clinical"].table.loc["a"]
        assert [events["os_event"], events["pfs_event"]] == expected


def test_an_answer_that_could_be_about_either_of_two_columns_is_not_used(read):
    rows = ["a | 5 | 1 | 4 | 0", "b | 6 | 0 | 6 | 1"]
    table = tsv("id | os_days | os_event | pfs_days | pfs_censored", *rows)
    events = read({"event_value": "0"}, clinical=table).parts["clinical"].table.loc["a"]
    assert [events["os_event"], events["pfs_event"]] == [1, 1]
    with pytest.raises(InputError, match="os_event_value"):
        read({"event_value": "0"}, clinical=table.replace("os_event", "status"))


def test_a_code_among_longer_times_is_known_by_how_often_it_comes(read):
    rows = [f"p{n} | {999 if n < 5 else n * 97} | {n % 2}" for n in range(30)]
    with pytest.raises(InputError, match="5 × 999 days"):
        read(clinical=tsv("id | os_days | os_event", *rows))


def test_dates_without_a_start_are_no_times(read):
    study = read(clinical=tsv("id | last_followup | event", "a | 43412 | 1", "b | 39104 | 0"))
    assert study.parts["clinical"].endpoints == []
    assert said(study, "“last_followup” holds dates")


def test_a_date_that_does_not_exist_is_named(read):
    rows = ["a | 2010-01-01 | 2011-02-30 | 1", "b | 2010-01-01 | 2011-02-03 | 0"]
    with pytest.raises(InputError, match="Line 2, column “last_seen”: “2011-02-30”"):
        read(clinical=tsv("id | dx | last_seen | event", *rows))


@pytest.mark.parametrize("seed", range(5))
def test_labels_that_differ_in_case_are_one_group(read, seed):
    rng = np.random.default_rng(seed)
    clean = pd.Series(rng.choice(["ER positive", "Triple negative"], 40))
    styles = [str, str, str, str.lower, str.upper, lambda text: text.replace(" ", "  ")]
    table = pd.DataFrame({"er": [pick(rng, styles)(label) for label in clean]}).rename(
        "p{:02}".format
    )
    assert read(clinical=table).parts["clinical"].labels("er").tolist() == clean.tolist()


def test_genotypes_keep_their_case(read):
    table = tsv("id | snp", "a | AA", "b | Aa", "c | aa")
    assert read(clinical=table).parts["clinical"].labels("snp").nunique() == 3


def test_a_limit_among_numbers_is_named_and_the_column_stays_numeric(read):
    table = tsv("id | crp", "a | <0.3", *(f"p{n} | {n + 0.5}" for n in range(15)))
    study = read(clinical=table)
    assert study.parts["clinical"].table["crp"].sum() == 112.5
    assert said(study, "“crp” is “<0.3”")
    limited = read({"non_numbers": "limit"}, clinical=table).parts["clinical"].table
    assert limited.loc["a", "crp"] == 0.3
