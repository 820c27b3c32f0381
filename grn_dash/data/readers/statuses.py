"""Whether a patient's status is an event or a censoring."""

import re

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.data.readers.cells import is_missing, is_number, slug
from grn_dash.data.reading import Reading

CENSOR_WORDS = {"censored", "censor", "censoring", "cens", "cnsr"}
# A key to the codes, as in "Status (0=alive, 1=dead)".
LEGEND = re.compile(r"[(\[][^()]*[=:][^()]*[)\]]")
_ANSWERS = ("yes", "no", "true", "false", "y", "n")
_EVENT = re.compile(
    r"1(\.0*)?(:.*)?|dead.*|deceased.*|died.*|death|event|yes|y|true|t|dod|doc"
    r"|recur(?!.*free).*|relapsed?|progress(ed|ion)"
)
_NO_EVENT = re.compile(
    r"0(\.0*)?(:.*)?|alive.*|living.*|censor(ed)?|no|n|false|f|lost.*|ned|awd"
    r"|(disease|progression|recurrence|relapse|event)[-_ ]?free"
    r"|not?[-_ ](event|recur|relapse|progress).*"
)
_OTHER_CAUSE = re.compile(r"doc|(dead|died|deceased).*(other|unrelated|without|tumou?r free).*")
_WITH_DISEASE = re.compile(r"awd|(alive|living) with (disease|tumou?r|recurrence)")


def is_status(cell: str) -> bool:
    lower = cell.lower().replace(",", ".")
    return bool(_EVENT.fullmatch(lower) or _NO_EVENT.fullmatch(lower) or lower in ("2", "2.0"))


def read_events(cells: pd.Series, endpoint: str, reading: Reading) -> pd.Series | None:
    """1, 0 or NaN; None if the user wants the column ignored."""
    name = str(cells.name)
    plain = cells.str.lower().str.replace(r"[.,]0*$", "", regex=True)
    values = sorted(value for value in plain.unique() if not is_missing(value))
    is_coded = all(is_number(value) or value in _ANSWERS for value in values)
    is_censoring = bool(CENSOR_WORDS & set(slug(name).split("_")))
    if is_coded and (is_censoring or "2" in values or LEGEND.search(name)):
        counts = ", ".join(f"{(plain == value).sum():,} × {value}" for value in values)
        doubt = (
            f"Which value of the column “{name}” means that the event, such as death, "
            f"happened? It has {counts}."
        )
        value = reading.choose("event_value", [*values, "ignore"], _stated(name, values), doubt)
        if value == "ignore":
            return None
        reading.note(f"In “{name}”, {value} is an event.")
        return (plain == value).astype(float).where(plain.isin(values))
    meaning = {v: _meaning(v, endpoint) for v in values if is_status(v) and v != "2"}
    if values and not meaning:
        raise InputError(f"The column “{name}” has no statuses such as 0, 1, alive or dead.")
    unknown = [value for value in values if value not in meaning]
    escaped = name.replace("{", "(").replace("}", ")")
    reading.count(unknown, "value", f"Took {{}} of “{escaped}” as unknown")
    return plain.map(meaning).astype(float)


def _stated(name: str, values: list[str]) -> str | None:
    """The one code that the column's own legend calls an event."""
    is_censoring = CENSOR_WORDS & set(slug(LEGEND.sub("", name)).split("_"))
    pairs = re.findall(r"(\w+) ?[=:] ?(\w+)", name.lower())
    words = {code: word for pair in pairs for code, word in (pair, pair[::-1]) if code in values}
    if is_censoring:
        words = {code: word for code, word in words.items() if word not in _ANSWERS}
    events = [code for code, word in words.items() if _EVENT.fullmatch(word)]
    return events[0] if len(events) == 1 and len(values) <= 2 else None


def _meaning(value: str, endpoint: str) -> float:
    if endpoint == "dss" and _OTHER_CAUSE.fullmatch(value):
        return 0.0
    if endpoint not in ("os", "dss") and _WITH_DISEASE.fullmatch(value):
        return 1.0
    return float(bool(_EVENT.fullmatch(value)))
