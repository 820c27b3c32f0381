"""A validation's verdicts, wherever the findings of the run that it tested are shown."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd
from dash import html

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.diagram import Diagram
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.validation.extend import candidates_of, evidence_sentence
from grn_dash.figures.validation.network import with_replication
from grn_dash.figures.validation.wording import finding_sentence, summary_sentence, verdict_words
from grn_dash.ui.components.layout import badge, link
from grn_dash.ui.components.table import Column, Table
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Changes, View
from grn_dash.validation.declarations import REPLICATED
from grn_dash.validation.stored import hits_for, tables_of


def validation_of(view: View, run: Run, table: str = "") -> Run | None:
    """The one on display on the Validation page, or else the latest."""
    found = view.run("validate", run)
    return found if found and (not table or table in tables_of(found)) else None


def to_validation(run: Run) -> Changes:
    return {"page": "validation", "validation.of": run.analysis, run.analysis: run.id}


def validation_link(run: Run) -> Content:
    return link("Does it replicate?", to_validation(run))


def verdict_badge(validation: Run) -> Callable[[str], Content]:
    good = verdict_words(validation)[REPLICATED]
    return lambda words: badge(words, "holds" if words == good else "") if words else ""


def replicated_table(view: View, run: Run, name: str, table: Table, after: int) -> Table:
    """With the verdicts as a further column, placed after so many others."""
    if not (validation := validation_of(view, run, name)):
        return table
    hits = hits_for(validation, name, table.frame)
    frame = table.frame.assign(
        replication=hits["replication"].map(verdict_words(validation)).astype(object).fillna(""),
        replication_q=hits["q"],
    )
    help = (
        f"Only {tables_of(validation)[name]['hit']}s were tested in {validation.summary['second']}."
    )
    column = Column("replication", "Validation", help, verdict_badge(validation))
    columns = [*table.columns[:after], column, *table.columns[after:]]
    return captioned(view, run, replace(table, frame=frame, columns=columns), name)


def replicated_network(view: View, run: Run, name: str, diagram: Diagram) -> Diagram:
    validation = validation_of(view, run, name)
    return with_replication(diagram, validation, name) if validation else diagram


def captioned[Shown: (Drawing, Table)](
    view: View, run: Run, shown: Shown, name: str = "", **keys: str
) -> Shown:
    """With the validation's rate in its caption, or the verdict on the finding with these keys."""
    if not (validation := validation_of(view, run, name)):
        return shown
    said: list[str] = (
        _verdicts(validation, name, keys) if keys else [summary_sentence(validation, name)]
    )
    return replace(shown, caption=" ".join([shown.caption, *said]).strip())


def verdict_lines(view: View, run: Run | None, **keys: str) -> list[Content]:
    """For the inspector: what each table of the run's validation says of this finding."""
    if not (run and (validation := validation_of(view, run))):
        return []
    said = [text for name in tables_of(validation) for text in _verdicts(validation, name, keys)]
    more = link("Validation", to_validation(run))
    return [html.P([" ".join(said), " ", more], className="finding")] if said else []


def _verdicts(validation: Run, name: str, keys: dict[str, str]) -> list[str]:
    if not set(tables_of(validation)[name]["keys"]) <= set(keys):
        return []
    hit = hits_for(validation, name, pd.DataFrame([keys])).iloc[0]
    return [] if pd.isna(hit["replication"]) else [finding_sentence(validation, name, hit)]


def candidate_lines(view: View, column: str, key: str) -> list[Content]:
    """For the inspector: how this `edge` or `link` fared as a candidate for the pathway."""
    if (run := view.run("extend")) is None:
        return []
    rows = candidates_of(run)[candidates_of(run)[column] == key]
    return [html.P(evidence_sentence(run, row), className="finding") for _, row in rows.iterrows()]
