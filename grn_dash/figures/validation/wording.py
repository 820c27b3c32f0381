"""What a validation says, in the words that every page uses."""

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.core.text import counted, p_text
from grn_dash.validation.declarations import FAILED, HALVES, NOT_TESTABLE, REPLICATED, RUN
from grn_dash.validation.stored import BOTH, CLINICAL, HITS, MODEL, OTHERS, rates_of, tables_of


def verdict_words(validation: Run) -> dict[str, str]:
    """On the same patients, nothing is called replicated."""
    if validation.summary["independent"]:
        return {verdict: verdict for verdict in (REPLICATED, FAILED, NOT_TESTABLE)}
    return {REPLICATED: "holds", FAILED: "does not hold", NOT_TESTABLE: NOT_TESTABLE}


def sides(validation: Run) -> tuple[str, str]:
    """What the first and the second are called."""
    first = {HALVES: "the first half", RUN: "this run"}.get(validation.summary["way"])
    return first or "the first cohort", validation.summary["second"]


def share(count: int, total: int) -> str:
    return f"{count / total:.0%}" if total else "–"


def rate_sentence(validation: Run, table: str) -> str:
    words, (first, second) = tables_of(validation)[table], sides(validation)
    hits, others = (rates_of(validation, table).loc[name] for name in (HITS, OTHERS))
    if not hits["findings"]:
        return f"There is no {words['hit']} in {first} to test in {second}."
    if not hits["tested"]:
        return f"No {words['hit']} of {first} ({hits['findings']:,}) could be tested in {second}."
    verb = "replicated" if validation.summary["independent"] else "held"
    found = f" of {first}" * (validation.summary["way"] == HALVES)
    text = (
        f"Of {counted(hits['tested'], words['hit'])}{found} tested in {second}, "
        f"{hits['replicated']:,} ({share(hits['replicated'], hits['tested'])}) {verb}"
    )
    if others["tested"]:
        rate = share(others["replicated"], others["tested"])
        text += f"; {rate} of the other {words['noun']}s did as well"
    if untested := hits["findings"] - hits["tested"]:
        return f"{text}. Another {untested:,} could not be tested there."
    return f"{text}."


def finding_sentence(validation: Run, table: str, hit: pd.Series) -> str:
    """Of one row of `hits_for`."""
    second, words = validation.summary["second"], tables_of(validation)[table]
    if hit["replication"] == NOT_TESTABLE:
        text = f"could not be tested in {second}."
    else:
        effects = [f"{hit[f'effect_{side}']:.2f}".replace("-", "−") for side in ("second", "first")]
        test = p_text(hit["q"], "q") if hit["same_sign"] else "the opposite sign"
        text = (
            f"{verdict_words(validation)[hit['replication']]} in {second} ({effects[0]} there "
            f"against {effects[1]}; {test})."
        )
    return f"{words['hit'].capitalize()}: {text}"


def interval(row: pd.Series) -> str:
    return f"{row['c_index']:.2f} ({row['lower']:.2f}–{row['upper']:.2f})"


def model_sentence(validation: Run) -> str:
    summary, second = validation.summary, validation.summary["second"]
    is_clusters = summary["of"] == "cluster"
    if summary["way"] == RUN:
        index = "an adjusted Rand index" if is_clusters else "a Spearman correlation of risks"
        return (
            f"On {counted(summary['samples'], 'shared sample')}, this and {second} have {index} of "
            f"{summary['agreement']:.2f}, where 1 is the same and 0 is chance."
        )
    subject = "clusters" if is_clusters else "model"
    subject = f"first half's {subject}" if summary["way"] == HALVES else f"frozen {subject}"
    if "discrimination" not in validation.tables:
        tested = summary.get("logrank_p") is not None
        survival = f"log-rank {p_text(summary['logrank_p'])}" if tested else "survival not tested"
        size = counted(summary["samples"], "sample")
        return f"The {subject} placed {size} of {second} ({survival})."
    rows = validation.tables["discrimination"].set_index("predictor")
    verb = "predicted" if summary["replicated"] else "did not predict"
    alone = rows.loc[MODEL]
    text = (
        f"In {second} ({counted(int(alone['events']), 'event')}), the {subject} {verb} survival: "
        f"C-index {interval(alone)}, {p_text(alone['p'])}."
    )
    if BOTH not in rows.index:
        return text
    adds = "This added" if summary["adds_to_covariates"] else "It was not shown to add"
    return (
        f"{text} {adds} to {', '.join(summary['covariates'])} ({rows.at[CLINICAL, 'c_index']:.2f} "
        f"without it, {rows.at[BOTH, 'c_index']:.2f} with; {p_text(rows.at[BOTH, 'p'])})."
    )


def summary_sentence(validation: Run, table: str = "") -> str:
    if tables := tables_of(validation):
        return rate_sentence(validation, table or next(iter(tables)))
    return model_sentence(validation)
