"""The flag on an inferred activity that runs against the entity's own mRNA or its targets."""

import functools
from collections.abc import Iterable, Mapping

import pandas as pd

from grn_dash.core.result import Result
from grn_dash.core.text import examples

MARK = "†"
OWN_MRNA, TARGETS = "its own mRNA", "its targets’ signed score"


@functools.lru_cache(maxsize=8)
def doubts_of(run: Result) -> dict[str, str]:
    """Each flagged entity of a run, with what its activity disagrees with."""
    if "activity_checks" not in run.tables:
        return {}
    checks = run.tables["activity_checks"].set_index("entity")["disagrees_with"]
    return checks[checks != ""].to_dict()


def checks_of(run: Result) -> dict[str, pd.DataFrame]:
    """The flags of a run, as the table by which a later run hands them on."""
    if "activity_checks" not in run.tables:
        return {}
    return {"activity_checks": run.tables["activity_checks"].query("disagrees_with != ''")}


def with_doubts(table: pd.DataFrame, column: str, doubts: Mapping[str, str]) -> pd.DataFrame:
    """For a download: a last column, `doubtful_against`, if any entity in `column` is flagged."""
    against = table[column].map(doubts)
    return table.assign(doubtful_against=against) if against.notna().any() else table


def marked(label: str, entity: str, doubts: Mapping[str, str]) -> str:
    return f"{label}{MARK}" if entity in doubts else label


def activity_name(label: str, entity: str, doubts: Mapping[str, str]) -> str:
    """For a title or an axis, where a mark would go unexplained."""
    return f"{label} {'doubtful ' * (entity in doubts)}activity"


def doubt_sentence(entities: Iterable[str], doubts: Mapping[str, str]) -> str:
    """For the end of a caption, with its leading space; empty if none of them is flagged."""
    flagged = [
        f"{name} (against {doubts[name]})" for name in dict.fromkeys(entities) if name in doubts
    ]
    if not flagged:
        return ""
    return f" {MARK} Doubtful activity, running against the data: {examples(flagged, 6)}."
