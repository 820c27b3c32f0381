"""Whether a patient's status is an event or a censoring.

A word speaks for itself. A code, such as 1 or yes, is accepted only if the column's name, its
legend or the times of death fix its meaning. Everything else is asked.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.file_record import CENSORED, EVENT, IGNORE, UNKNOWN, Choice, Question, Reading
from grn_dash.data.readers.cells import is_missing
from grn_dash.data.readers.endpoint_names import (
    DEATH_ENDPOINTS,
    ENDPOINTS,
    is_censoring,
    name_words,
)

MOST_STATUSES = 12
_YES, _NO = ("yes", "true", "y", "t"), ("no", "false", "n", "f")
_CODES = ("0", "1", "2", *_YES, *_NO)
_DEAD, _ALIVE = r"(dead|deceased|died|death)\b", r"(alive|living)\b"
_RELAPSE = "(recur|relapse|progress)"
_WELL = r"\b(without|no|free|ned)\b"
# What a word means for overall survival, for disease-specific survival and for any other
# endpoint. The first pattern that fits decides, and None is asked.
_WORDS = {
    rf"doo?c|{_DEAD}.*(other|unrelated|{_WELL}).*": (EVENT, CENSORED, EVENT),
    rf"dod|event|{_DEAD}.*": (EVENT, EVENT, EVENT),
    r"alive or dead tumou?r free": (None, CENSORED, None),
    rf"ned|awod|censor(ed)?|lost.*|{_ALIVE}(.*{_WELL}.*)?": (CENSORED, CENSORED, CENSORED),
    rf"(disease|event|{_RELAPSE}\w*)[-_ ]?free|not?[-_ ](event|{_RELAPSE}).*": (CENSORED,) * 3,
    rf"awd|{_ALIVE} with (disease|tumou?r|{_RELAPSE}\w*)": (CENSORED, CENSORED, EVENT),
    rf"{_ALIVE}.*": (CENSORED, CENSORED, None),
    rf"{_RELAPSE}(?!.*{_WELL}).*": (None, None, EVENT),
}
_EVENT_NAMES = {"event", "dead", "death", "died", "deceased"}
_EVENT_NAMES |= {"relapse", "recurrence", "progression"}
_NEGATIONS = {"no", "not", "non", "without", "alive", "living"}
_LEGEND_ENTRY = re.compile(r"(\w+) ?[=:] ?(.+?)(?=[,;/ ]+\w+ ?[=:]|[)\]]|$)")


@dataclass(frozen=True, eq=False)
class Status:
    """A column of statuses. `meanings` has the values that are certain."""

    endpoint: str
    name: str
    values: pd.Series
    meanings: Mapping[str, str]

    @property
    def is_certain(self) -> bool:
        return self.values.isin(list(self.meanings)).all()

    @property
    def own_key(self) -> str:
        return f"{self.endpoint}_event_value"

    @property
    def form(self) -> tuple[list[str], set[str]]:
        """The same for os_censored and pfs_censored, if they have the same values."""
        return [word for word in name_words(self.name) if word not in ENDPOINTS], set(self.values)


def is_status(cell: str) -> bool:
    value = _plain(cell)
    return value in _CODES or any(_word_meaning(value, name) for name in ("os", "dss", "pfs"))


def status_of(cells: pd.Series, endpoint: str, has_died: pd.Series | None = None) -> Status:
    """`has_died` marks the rows that have a time of death."""
    name = str(cells.name)
    plain = {cell: _plain(cell) for cell in cells.unique() if not is_missing(cell)}
    values = cells[cells.isin(list(plain))].map(plain)
    distinct = set(plain.values())
    if len(distinct) > MOST_STATUSES:
        raise InputError(
            f"The column “{name}” has too many values to be a status: {examples(sorted(distinct))}."
        )
    words = {value: meaning for value in distinct if (meaning := _word_meaning(value, endpoint))}
    codes = distinct - words.keys()
    if "=" in name or _legend(name, codes):
        known = {
            code: _word_meaning(word, endpoint) or _code_meanings(name, {word}).get(word)
            for code, word in _legend(name, codes).items()
        }
        fixed = {code: meaning for code, meaning in known.items() if meaning}
    else:
        fixed = _code_meanings(name, codes)
        if not fixed and has_died is not None:
            of_dead = set(values[has_died[values.index]])
            fixed = dict.fromkeys(of_dead & codes, EVENT) if len(of_dead) == 1 else {}
    # Of two codes, one is the opposite of the other.
    if len(pair := codes & set(_CODES)) == 2 and len(fixed) == 1 and fixed.keys() < pair:
        fixed = dict.fromkeys(pair, CENSORED if EVENT in fixed.values() else EVENT) | fixed
    return Status(endpoint, name, values, words | fixed)


def read_events(
    statuses: Sequence[Status], samples: pd.Series, reading: Reading
) -> dict[str, pd.Series]:
    """1, 0 or NaN for each row, by endpoint, without the columns that the user wants ignored.

    The bare key `event_value` is about the first status in doubt, and serves others of its form.
    While one of another form is open too, each goes by its endpoint's key, so that an answer
    meant for one cannot invert the other.
    """
    doubtful = [s for s in statuses if not s.is_certain or _legend(s.name, set(s.values))]
    subjects = doubtful or list(statuses[:1])
    is_clear = all(
        s.form == subjects[0].form or s.is_certain or _own_answer(s, reading) for s in subjects
    )
    events = {}
    for status in statuses:
        key, answer = status.own_key, _own_answer(status, reading)
        if answer is None and is_clear and status is subjects[0]:
            key, answer = "event_value", reading.answer("event_value")
        elif answer is None and is_clear and not status.is_certain:
            answer = reading.answer("event_value")
        if (meanings := _settled(status, key, answer, samples, reading)) is not None:
            numbers = status.values.map(meanings).map({EVENT: 1.0, CENSORED: 0.0})
            events[status.endpoint] = numbers.astype(float).reindex(samples.index)
    return events


def _own_answer(status: Status, reading: Reading) -> str | None:
    is_users_own = status.endpoint not in ENDPOINTS and not status.is_certain
    shared = reading.answer("other_event_value") if is_users_own else None
    return reading.answer(status.own_key) or shared


def _settled(
    status: Status, key: str, answer: str | None, samples: pd.Series, reading: Reading
) -> Mapping[str, str] | None:
    """The meaning of every value, or a question. The choice is recorded even if it is certain."""
    counts = samples.groupby(status.values).nunique()
    values = list(counts.index)
    # One click settles two opposite values; more are sorted one by one.
    is_pair = len(values) == 2 and (
        set(values) <= set(_CODES) or len(set(status.meanings.values())) == 2
    )
    outcomes = {value: counted(n, "event" if is_pair else "row") for value, n in counts.items()}
    choice = reading.choices[key] = Choice(
        key, None, (*values, IGNORE), outcomes, None if is_pair else status.meanings, status.name
    )
    if answer == IGNORE:
        reading.choices[key] = replace(choice, value=IGNORE)
        reading.note(f"“{status.name}” is not used as a status, as chosen.")
        return None
    meanings = status.meanings if answer is None else _answered(status, key, answer, is_pair)
    choice = reading.choices[key] = replace(choice, meanings=None if is_pair else meanings)
    if unsettled := [value for value in values if value not in meanings]:
        listed = ", ".join(f"{counts[value]:,} × {value}" for value in unsettled)
        doubt = (
            f"Which value of the column “{status.name}” means that the event, such as death, "
            f"happened? It has {listed}."
            if is_pair
            else f"The column “{status.name}” has {listed}. Which of these mean that the event, "
            "such as death, happened, and which that the patient was censored?"
        )
        raise Question(doubt, reading.role or "ROLE", choice)
    events, censored, unknown = (
        [value for value in values if meanings[value] == meaning]
        for meaning in (EVENT, CENSORED, UNKNOWN)
    )
    value = ",".join(events) + ("" if is_pair else f"/{','.join(censored)}")
    reading.choices[key] = replace(choice, value=value)
    reading.note(
        f"In “{status.name}”, an event is {' or '.join(events) or 'not recorded'}"
        + (f"; {' or '.join(unknown)} is unknown." if unknown else ".")
    )
    return meanings


def _answered(status: Status, key: str, answer: str, is_pair: bool) -> dict[str, str]:
    """From "1,2" or "dod,doc/awd". Without a list of the censored, an unknown word stays open."""
    values = set(status.values)
    before, slash, after = answer.partition("/")
    events, censored = ({_plain(v) for v in part.split(",") if v} for part in (before, after))
    if not (events | censored) <= values or events & censored or not events | censored:
        raise InputError(
            f"{key} cannot be “{answer}”; choose from {examples([*sorted(values), IGNORE], 13)}."
        )
    if slash:
        rest = dict.fromkeys(values, UNKNOWN)
    elif is_pair or not events <= set(_CODES):
        rest = dict.fromkeys(values & {*_CODES, *status.meanings}, CENSORED)
    else:
        # An answer about codes leaves the words beside them as they are.
        rest = {**status.meanings, **dict.fromkeys(values & set(_CODES), CENSORED)}
    return rest | dict.fromkeys(censored, CENSORED) | dict.fromkeys(events, EVENT)


def _plain(cell: str) -> str:
    """In lower case, and without the marks that separate the values of an answer."""
    value = re.sub(r"(?<=\d)[.,]0*$", "", cell.lower())
    value = {"1:yes": "1", "0:no": "0"}.get(value, value)
    return " ".join(re.sub("[,/]", " ", value).split())


def _word_meaning(value: str, endpoint: str) -> str | None:
    """A word outranks a digit beside it, as in 1:LIVING."""
    word = re.sub(r"^\d\W+|\W+\d\)?$", "", value)
    position = DEATH_ENDPOINTS.index(endpoint) if endpoint in DEATH_ENDPOINTS else 2
    return next((m[position] for pattern, m in _WORDS.items() if re.fullmatch(pattern, word)), None)


def _legend(name: str, codes: set[str]) -> dict[str, str]:
    """The word for each code in a name such as "Status (0=alive, 1=dead)"."""
    pairs = _LEGEND_ENTRY.findall(name.lower())
    return {code: word for pair in pairs for code, word in (pair, pair[::-1]) if code in codes}


def _code_meanings(name: str, codes: set[str]) -> dict[str, str]:
    """1 is the event under the event's name, and under OS, PFS_STATUS or fustat by convention."""
    words = [w for w in name_words(name) if w not in ("status", "ind", "indicator", "flag")]
    if "2" in codes or any(word in _NEGATIONS or is_censoring(word) for word in words):
        return {}
    rest = [word for word in words if word not in {*ENDPOINTS.values(), "fustat"}]
    fixed = {"1": EVENT, "0": CENSORED}
    if rest and rest[-1] in _EVENT_NAMES:
        fixed |= dict.fromkeys(_YES, EVENT) | dict.fromkeys(_NO, CENSORED)
    elif rest or not words:
        return {}
    return {code: fixed[code] for code in codes & fixed.keys()}
