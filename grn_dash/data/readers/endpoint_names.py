"""What the name of a clinical column says about survival."""

import re

from grn_dash.data.readers.cells import slug

ENDPOINTS = {
    "os": "os", "overall": "os", "dss": "dss", "disease specific": "dss", "dfs": "dfs",
    "disease free": "dfs", "dfi": "dfi", "pfs": "pfs", "progression free": "pfs", "pfi": "pfi",
    "rfs": "rfs", "relapse free": "rfs", "recurrence free": "rfs", "dmfs": "dmfs", "efs": "efs",
    "progress free": "pfs",
}  # fmt: skip
DEATH_ENDPOINTS = ("os", "dss")
DAYS_IN = {"days": 1.0, "weeks": 7.0, "months": 365.25 / 12, "years": 365.25}
UNITS = {"d": "days", "mo": "months", "mos": "months", "yr": "years", "yrs": "years"} | {
    word: unit for unit in DAYS_IN for word in (unit, unit[:-1])
}
FOLLOW_UP_WORDS = {"followup", "follow", "fu", "contact", "seen", "visit"}
TIME_WORDS = {"time", "futime", "duration", "followup", "follow", *UNITS}
DEATH_WORDS = {"death", "dead", "died", "deceased"}
STATUS_WORDS = {"event", "status", "ind", "vital", "fustat", "alive", "living", *DEATH_WORDS}
_FILLERS = {"survival", "surv", "to", "in", "up", "last", "is", "of", "fu", "patient"}
# A key to the codes, as in "Status (0=alive, 1=dead)".
_LEGEND = re.compile(r"[(\[][^()]*[=:][^()]*[)\]]|\w+ ?=.*")


def name_words(column: str) -> list[str]:
    """The GDC appends or prepends the table that a column came from; GEO appends a channel."""
    name = re.sub(r"\b(diagnoses|demographic|ch1)\b", "", _LEGEND.sub("", column))
    name = re.sub(r"\(m\)", " months", name)
    # Many GEO series write t.dmfs and e.dmfs for time and event.
    name = re.sub(r"^t\.(?=[a-z]+s$)", "time_", re.sub(r"^e\.(?=[a-z]+s$)", "event_", name))
    name = re.sub(r"(?i)^(os|dss|dfs|pfs|rfs|surv)(?=time|status|event|months|days)", r"\1_", name)
    return [word for word in slug(name).split("_") if word]


def is_censoring(word: str) -> bool:
    return word in ("cens", "cnsr") or word.startswith("censor")


def subject_of(column: str) -> str:
    """What is left of a name without the words for times and statuses: "os" for OS_MONTHS."""
    general = TIME_WORDS | STATUS_WORDS | _FILLERS
    return " ".join(w for w in name_words(column) if w not in general and not is_censoring(w))
