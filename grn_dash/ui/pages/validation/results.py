"""What a validation found."""

from collections.abc import Callable

from grn_dash.core.result import Run
from grn_dash.core.text import p_text
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.validation import models
from grn_dash.figures.validation.findings import effect_scatter, rate_bars, selection
from grn_dash.figures.validation.overview import MODEL_FIGURES
from grn_dash.figures.validation.wording import (
    interval,
    share,
    sides,
    summary_sentence,
    verdict_words,
)
from grn_dash.ui.components.controls import Select
from grn_dash.ui.components.figure import figure_panel
from grn_dash.ui.components.layout import card, columns, facts, note, stack, toolbar
from grn_dash.ui.components.link_lists import LINK_ENDS
from grn_dash.ui.components.replication import verdict_badge
from grn_dash.ui.components.table import Column, Table, table_panel
from grn_dash.ui.pages.validation.state import shown_validation, validated_run
from grn_dash.ui.panels import Content, Panel, panel
from grn_dash.ui.view import Missing, View
from grn_dash.validation.declarations import REPLICATED, RUN
from grn_dash.validation.methods_text import matching_text
from grn_dash.validation.stored import HITS, OTHERS, rates_of, tables_of

_HELPS = {
    "Others": "How many of the findings that were no hits reach the same p, with the same sign.",
    "Not testable": "The second dataset does not measure them. They are not counted as failures.",
    "In both": "Samples of patients who are in both cohorts, by name or by their expression.",
    "Model measured": "How much of the model the second cohort's genes measure.",
    "C-index": "How often the patient with the higher risk has the earlier event. Chance is 0.5.",
}


@panel("validation-results")
def results(view: View) -> Content:
    if (validation := view.run("validate", validated_run(view))) is None:
        return None
    shared = [_shared(view)] if len(validation.tables.get("shared", ())) else []
    if tables_of(validation):
        return stack(_headline(view), columns(_effects(view), _rates(view)), _hits(view), *shared)
    if validation.summary["way"] == RUN:
        return stack(_headline(view), columns(_agreement(view), _samples(view)))
    drawn = {table: show(view) for table, show in _FIGURES.items() if table in validation.tables}
    tests = [drawn.pop(table) for table in ("discrimination", "hazard_ratios") if table in drawn]
    survival = [drawn.pop("curves")] if "curves" in drawn else []
    survival += [stack(*tests)] if tests else []
    top = [columns(*survival)] if survival else []
    rest = [*drawn.values(), _samples(view)]
    rows = [columns(*rest[start : start + 2]) for start in range(0, len(rest), 2)]
    return stack(_headline(view), *top, *rows, *shared)


def _table(view: View) -> Select:
    tables = tables_of(shown_validation(view, "rates"))
    options = {name: f"{words['hit'].capitalize()}s" for name, words in tables.items()}
    return Select(view, "validation.table", "Findings", options)


@panel("validation-headline")
def _headline(view: View) -> Content:
    validation = shown_validation(view)
    summary, tabs, table = validation.summary, None, ""
    values = {f"{summary['unit'].capitalize()}s there": f"{summary['samples']:,}"}
    values["In both"] = f"{summary['shared']:,}"
    if tables_of(validation):
        table = _table(view).value
        tabs = _table(view).buttons("tabs") if len(_table(view).options) > 1 else None
        hits, others = (rates_of(validation, table).loc[name] for name in (HITS, OTHERS))
        held = verdict_words(validation)[REPLICATED].capitalize()
        values = {
            held: f"{hits['replicated']:,} of {hits['tested']:,}",
            "Others": share(others["replicated"], others["tested"]),
            "Same sign": share(hits["same_sign"], hits["tested"]),
            "Not testable": f"{hits['findings'] - hits['tested']:,}",
            **values,
        }
    elif "discrimination" in validation.tables:
        alone = validation.tables["discrimination"].iloc[0]
        values = {"C-index": interval(alone), "Against chance": p_text(alone["p"]), **values}
    if "measured" in summary:
        values["Model measured"] = f"{summary['measured']:.0%}"
    said = f"{summary_sentence(validation, table)} {matching_text(validation)}"
    return stack(tabs, card(f"In {summary['second']}", facts(values, _HELPS), note(said)))


@figure_panel("validation-effects")
def _effects(view: View) -> Drawing:
    return effect_scatter(shown_validation(view), _table(view).value)


@figure_panel("validation-rates")
def _rates(view: View) -> Drawing:
    return rate_bars(shown_validation(view), _table(view).value)


@table_panel("validation-hits")
def _hits(view: View) -> Table:
    validation, table = shown_validation(view), _table(view).value
    words, labels = tables_of(validation)[table], verdict_words(validation)
    rows = validation.tables[table]
    rows = rows[rows["hit"] & rows["counted"]]
    counts = rows["replication"].value_counts()
    options = {key: f"{text.capitalize()} {counts.get(key, 0):,}" for key, text in labels.items()}
    verdict = Select(view, "validation.verdict", "Verdict", {"": "All", **options})
    rows = rows[rows["replication"] == verdict.value] if verdict.value else rows
    key, values = selection(words, rows)
    rows = rows.assign(replication=rows["replication"].map(labels), **{key: values})
    effects = [
        Column(f"effect_{side}", f"In {name}", words["effect"], "+.2f")
        for side, name in zip(("first", "second"), sides(validation), strict=True)
    ]
    shown = [
        *(LINK_ENDS if words["noun"] == "link" else map(Column, words["keys"])),
        Column("replication", "Verdict", format=verdict_badge(validation)),
        *effects,
        Column("p", "p", "There, and 1 with the opposite sign."),
        Column("q", "q", "Corrected over these hits alone."),
    ]
    caption = "Twins are counted once. " * (words["noun"] == "link")
    caption += f"The run's table on the Runs page has the other {words['noun']}s too."
    title, controls = f"{words['hit'].capitalize()}s", toolbar(verdict.buttons())
    return Table(title, rows, shown, {key: key}, caption, controls=controls)


@table_panel("validation-samples")
def _samples(view: View) -> Table:
    return Table("Samples", shown_validation(view, "samples").tables["samples"], rows=10)


@table_panel("validation-shared")
def _shared(view: View) -> Table:
    rows = shown_validation(view, "shared").tables["shared"]
    shown = [Column("sample"), Column("match", "In the first cohort"), Column("found_by")]
    return Table("Patients in both cohorts", rows, shown, caption="They enter no test.", rows=6)


@figure_panel("validation-agreement")
def _agreement(view: View) -> Drawing:
    if "agreement" not in (validation := shown_validation(view)).summary:
        raise Missing("This validation has no other run.")
    return models.agreement_plot(validation)


def _declared(table: str, draw: Callable[[Run], Drawing]) -> Panel:
    return figure_panel(f"validation-{table}")(lambda view: draw(shown_validation(view, table)))


_FIGURES = {table: _declared(table, draw) for table, draw in MODEL_FIGURES.items()}
