"""The second cohort's names for the first one's clinical columns and groups."""

import re
from collections.abc import Iterable, Sequence

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples, sorted_levels
from grn_dash.data.model import Clinical

_FEWEST_LETTERS = 3
_REST_OF_A_WORD = re.compile(r"(?![iv]+[abc]?$|positive|negative)[a-z]{3,}")
_USUAL = ("age(?!_?group)", "stage", "grade")
_STAGE = re.compile(r"^(?:stage)?[\s_]*(IV|III|II|I)[ABC]?\d?$", re.I)
_SIGNS = {"+": "positive", "-": "negative"}


def same_column(name: str, clinical: Clinical | None) -> str | None:
    """The one column with this name, whatever its case and punctuation."""
    columns = list(clinical.table) if clinical else []
    found = [name] if name in columns else [c for c in columns if _key(c) == _key(name)]
    return found[0] if len(found) == 1 else None


def same_levels(names: Sequence[str], levels: Sequence[str]) -> dict[str, str]:
    """Each name's level: as written, or the only one that respells or abbreviates it."""
    matches = {name: name for name in names if name in levels}
    free = [level for level in levels if level not in matches]
    alike = {
        name: [x for x in free if _are_alike(name, x)] for name in names if name not in matches
    }
    claimed = [level for found in alike.values() for level in found]
    sure = {n: x[0] for n, x in alike.items() if len(x) == 1 and claimed.count(x[0]) == 1}
    return {name: (matches | sure)[name] for name in names if name in matches or name in sure}


def matched_levels(
    names: Sequence[str], levels: Iterable[str], given: Sequence[str], where: str, fewest: int
) -> dict[str, str]:
    """The second cohort's level for each of the run's groups.

    `given` are the user's names for them, in order. At least `fewest` must be found.
    """
    levels = sorted_levels(levels)
    if unknown := [level for level in given if level and level not in levels]:
        raise InputError(f"{where} has no group {unknown[0]!r}. It has {examples(levels, 12)}.")
    if given and len(given) != len(names):
        raise InputError(
            f"Name {counted(len(names), 'group')}, for {examples(names, 40)} in that order."
        )
    named = {name: level for name, level in zip(names, given, strict=False) if level}
    if len(set(named.values())) < len(named):
        raise InputError("Each of the run's groups needs a group of its own in the second cohort.")
    matches = named if given else same_levels(names, levels)
    if len(matches) < min(fewest, len(names)):
        raise InputError(
            f"{where} has the groups {examples(levels, 12) or 'none'}. Say with --groups which of "
            f"them stand for {examples(names, 40)}, in that order."
        )
    return matches


def matched_column(name: str, clinical: Clinical | None, given: str | None) -> str:
    """The second cohort's column for `name`: the one `given`, or else its namesake."""
    if clinical is None:
        raise InputError(f"The run used {name!r}, so the second cohort needs a clinical table.")
    if column := same_column(given or name, clinical):
        return column
    raise InputError(
        f"The second cohort has no column {given or name!r}. Say with --column which stands for "
        f"{name!r}: {examples([c for c in clinical.table if c != 'patient'], 12)}."
    )


def likely_column(name: str, groups: Sequence[str], clinical: Clinical) -> str | None:
    """A guess for a form to show: the same name, or the column with most of these groups."""
    found = {
        column: len(same_levels(groups, sorted_levels(clinical.labels(column).dropna())))
        for column in clinical.groupings
    }
    related = sorted(found, key=lambda c: (-found[c], _key(c)[:2] != _key(name)[:2]))
    return same_column(name, clinical) or next(filter(found.get, related), None)


def usual_covariates(clinical: Clinical) -> list[str]:
    """The first column each of age, stage and grade that most patients have."""
    table = with_numbered_stages(clinical).table
    usable = [c for c in table if table[c].nunique() > 1 and table[c].notna().mean() >= 0.5]
    numbers = [
        c for c in usable if pd.api.types.is_numeric_dtype(table[c]) or table[c].nunique() < 6
    ]
    found = [
        [c for c in numbers if re.search(f"(?<![a-z]){word}(?![a-z])", c, re.I)] for word in _USUAL
    ]
    return list(dict.fromkeys(min(columns, key=len) for columns in found if columns))


def with_numbered_stages(clinical: Clinical) -> Clinical:
    """Stage IIB as 2: a term for each substage would fit noise. Stage X is unknown."""
    stages = {}
    for column, values in clinical.table.select_dtypes(object).items():
        roman = values.astype(str).str.extract(_STAGE)[0].str.upper()
        if "stage" in column.lower() and roman.count() > values.count() / 2:
            stages[column] = roman.map({"I": 1.0, "II": 2.0, "III": 3.0, "IV": 4.0})
    return Clinical(clinical.table.assign(**stages))


def _key(name: str) -> str:
    """A last + or − is kept as a word, since it alone tells ER+ from ER−."""
    name = re.sub(r"[+-]$", lambda sign: _SIGNS[sign[0]], name.strip().replace("−", "-"))
    return re.sub(r"[\W_]", "", name).casefold()


def _are_alike(one: str, other: str) -> bool:
    """As are "pos" and "Positive", but never stages I and II, or G1 and G10."""
    short, long = sorted((_key(one), _key(other)), key=len)
    is_abbreviation = len(short) >= _FEWEST_LETTERS and long.startswith(short)
    return short == long or (
        is_abbreviation and bool(_REST_OF_A_WORD.fullmatch(long[len(short) :]))
    )
