"""Finding survival endpoints among a clinical table's columns, however they are spelled."""

from collections import defaultdict
from dataclasses import dataclass, field

import pandas as pd

from grn_dash.core.text import counted
from grn_dash.data.file_record import Reading
from grn_dash.data.readers.cells import find_column, is_missing, mostly_numbers, number, slug
from grn_dash.data.readers.dates import are_dates
from grn_dash.data.readers.endpoint_names import (
    DAYS_IN,
    DEATH_ENDPOINTS,
    DEATH_WORDS,
    ENDPOINTS,
    FOLLOW_UP_WORDS,
    STATUS_WORDS,
    TIME_WORDS,
    is_censoring,
    name_words,
    subject_of,
)
from grn_dash.data.readers.follow_up import NONE, follow_up_days
from grn_dash.data.readers.statuses import MOST_STATUSES, is_status, read_events, status_of
from grn_dash.data.readers.table import Table

_DEATH_TIME = ("(demographic)?daystodeath.*|deathdaysto", "(time|weeks|months|years)todeath.*")
_FOLLOW_UP_DAYS = "(diagnoses)?days(to)?last(followup|contact|knownalive).*|lastcontactdaysto"


@dataclass
class Candidates:
    """The columns that could hold an endpoint, most explicit first.

    `unfamiliar` columns are named as statuses, but most of their values are not known as such.
    """

    times: list[str] = field(default_factory=list)
    dates: list[str] = field(default_factory=list)
    events: list[str] = field(default_factory=list)
    unfamiliar: list[str] = field(default_factory=list)


def find_endpoints(table: pd.DataFrame) -> dict[str, Candidates]:
    """`table` holds text, and may be only the first rows."""
    found: dict[str, Candidates] = defaultdict(Candidates)
    for column in sorted(table, key=_most_explicit_first):
        words, name = set(name_words(column)), subject_of(column)
        is_of_status = bool(words & STATUS_WORDS) or any(map(is_censoring, words))
        is_bare = not words & TIME_WORDS and not is_of_status
        is_endpoint = name in ENDPOINTS or (words and words <= {"survival", "surv"})
        if is_bare and not is_endpoint and not words & {"date", *FOLLOW_UP_WORDS}:
            continue
        cells = [cell for cell in table[column].unique() if not is_missing(cell)]
        is_few = 0 < len(cells) <= MOST_STATUSES
        is_flag = is_few and 2 * sum(map(is_status, cells)) >= len(cells)
        candidates = found[ENDPOINTS.get(name, name.replace(" ", "_") or "os")]
        if are_dates(cells):
            if not words & DEATH_WORDS:
                of = ENDPOINTS.get(name.replace("date", "").strip())
                if of or words & FOLLOW_UP_WORDS:
                    found[of or "os"].dates.append(column)
        elif is_bare and not is_endpoint:
            continue
        elif (words & TIME_WORDS and not (is_of_status and is_flag)) or (is_bare and not is_flag):
            # Days to death are only half of a survival time.
            is_partial = words & DEATH_WORDS or find_column([column], _FOLLOW_UP_DAYS)
            if not mostly_numbers(cells):
                candidates.unfamiliar += [column] * (is_few and (is_bare or is_of_status))
            elif not is_partial and not _are_calendar_years(cells):
                candidates.times.append(column)
        elif is_few and (name in ENDPOINTS or not name or name_words(column)[1:] == ["event"]):
            (candidates.events if is_flag else candidates.unfamiliar).append(column)
    return found


def has_survival(table: pd.DataFrame) -> bool:
    found = find_endpoints(table)
    return any(
        columns.events or (name in ENDPOINTS and columns.unfamiliar and columns.times)
        for name, columns in found.items()
    ) or bool(_death_column(table))


def read_survival(
    records: pd.DataFrame, samples: pd.Series, table: Table, reading: Reading
) -> tuple[pd.DataFrame, list[str]]:
    """`<name>_days` and `<name>_event` of each endpoint by sample, and the columns that they use.

    `samples` names the sample of each row, and may repeat.
    """
    found = find_endpoints(records)
    times = {name: (c.times or c.dates)[:1] for name, c in found.items()}
    events = {name: (c.events or c.unfamiliar)[:1] for name, c in found.items()}
    death = _death_column(records)
    last_seen = [column for column in records if find_column([column], _FOLLOW_UP_DAYS)]
    if death and last_seen and not found["os"].times:
        times["os"] = []
    for key, listed in (("time_column", times), ("event_column", events)):
        chosen = reading.choose(key, [NONE, *records.columns], (listed.get("os") or [NONE])[0])
        listed["os"] = [] if chosen == NONE else [chosen]
    # A last follow-up may lie well before a death whose time has a column of its own.
    if times["os"] and FOLLOW_UP_WORDS.isdisjoint(name_words(times["os"][0])):
        death = None
    elif death and not times["os"]:
        times["os"] = last_seen
    deaths = {"os": [death] if death else []}
    if bool(times["os"]) != bool(events["os"] or death):
        lone = (times["os"] or events["os"] or deaths["os"])[0]
        lacking = "status" if times["os"] else "time of last follow-up" if death else "time"
        reading.note(f"Survival was not read: no {lacking} goes with “{lone}”.")

    names = [name for name in times if times[name] and (events[name] or deaths.get(name))]
    names.sort(key=lambda name: (name != "os", name))
    has_died = ~records[death].map(is_missing) if death else None
    statuses = [
        status_of(records[column], name, has_died if name == "os" else None)
        for name in names
        for column in events[name]
    ]
    flags = read_events(statuses, samples, reading)
    endpoints, used = [pd.DataFrame(index=samples.unique())], []
    for name in names:
        event, own_death = flags.get(name), deaths.get(name, [])
        if event is None and not own_death:
            continue
        origin = [*times[name], *own_death]
        columns = follow_up_days(records, origin, name, samples, table, reading)
        if columns is None:
            continue
        days = columns[times[name]].max(axis=1)
        if own_death:
            died = columns[death]
            event = died.notna().astype(float) if event is None else event
            # The GDC's days to last follow-up say nothing of when a patient died.
            is_dated = died.notna() | (times[name] == last_seen)
            days = died.where((event == 1) & is_dated, days)
        origin += events[name]
        used += origin
        endpoints.append(_endpoint(name, _one_each(days, event, samples, name), origin, reading))
    return pd.concat(endpoints, axis=1), used


def _most_explicit_first(column: str) -> tuple[bool, bool, str]:
    """A lone "year" is more often part of a date, and the codes of "alive" need a question."""
    is_last_resort = f"{slug(column)}s" in DAYS_IN or "alive" in name_words(column)
    return subject_of(column) not in ENDPOINTS, is_last_resort, column


def _are_calendar_years(cells: list[str]) -> bool:
    return len(cells) > 2 and all(1950 <= (number(cell) or 0) <= 2100 for cell in cells)


def _death_column(records: pd.DataFrame) -> str | None:
    dated = (c for c in records if DEATH_WORDS & set(name_words(c)) and are_dates(records[c]))
    return find_column(records, *_DEATH_TIME) or next(dated, None)


def _one_each(days: pd.Series, event: pd.Series, samples: pd.Series, name: str) -> pd.DataFrame:
    """Of a patient's visits: the first with a relapse or the like, and otherwise the last."""
    rows = pd.DataFrame({"days": days, "event": event}).set_axis(samples)
    if samples.is_unique:
        return rows
    # A time and its status may stand on different rows.
    merged = rows.groupby(level=0).max()
    visits = rows.dropna().sort_values(["days", "event"])
    last = visits.groupby(level=0).last()
    first_event = visits[visits["event"] == 1].groupby(level=0).first()
    if name not in DEATH_ENDPOINTS:
        return first_event.combine_first(last).combine_first(merged)
    # Somebody seen alive after their death has no status.
    is_known = (last["event"] == merged["event"][last.index]).reindex(merged.index, fill_value=True)
    return last.combine_first(merged).where(is_known, axis=0)


def _endpoint(name: str, rows: pd.DataFrame, origin: list[str], reading: Reading) -> pd.DataFrame:
    days, event = rows["days"], rows["event"]
    usable = (days >= 0) & event.notna()
    missing, negative = int((days.isna() | event.isna()).sum()), int((days < 0).sum())
    left_out = [
        f"{count:,} with {why}"
        for count, why in ((missing, "no time or status"), (negative, "a negative time"))
        if count
    ]
    reading.note(
        f"{name.upper()} was read from {', '.join(origin)}: "
        f"{counted(int(event[usable].sum()), 'event')} in {counted(int(usable.sum()), 'row')}"
        + (f"; left out {' and '.join(left_out)}." if left_out else ".")
    )
    # Times known only for those with an event would make everybody seem to have had one.
    for status, whose in ((0, "censored sample"), (1, "sample with an event")):
        if not usable.any() or ((event == status).any() and not (event[usable] == status).any()):
            reading.note(f"{name.upper()} is not used, because no {whose} has a time.")
            return rows[[]]
    return rows[["days", "event"]].where(usable, axis=0).add_prefix(f"{name}_")
