"""The catalogue of public data. Nothing is fetched until a button is pressed."""

from dash import html

from grn_dash.api.public_data import add_public_data, is_downloaded, refresh_public_data
from grn_dash.api.sample import SAMPLE_ID
from grn_dash.core.errors import InputError
from grn_dash.data.public.catalogue import (
    FIXED,
    TCGA_COHORTS,
    Entry,
    cbioportal,
    find_entry,
    tcga,
    tcga_platforms,
)
from grn_dash.ui.components.controls import Select, Text
from grn_dash.ui.components.layout import badge, button, note, toolbar
from grn_dash.ui.pages.data.current import open_dataset
from grn_dash.ui.panels import Content, Reply, action, panel
from grn_dash.ui.view import View

_SHELVES = {
    "cohorts": ("Cohorts", {"series"}),
    "pathways": ("Pathways and networks", {"pathway", "gold"}),
    "sets": ("Gene sets", {"gene_sets"}),
    "names": ("Names and positions", {"aliases", "gene_coordinates", "probe_map"}),
}


@panel("data-catalogue")
def catalogue(view: View) -> Content:
    view.watch("datasets")
    shelf = Select(view, "data.shelf", "Kind", {key: name for key, (name, _) in _SHELVES.items()})
    entries = [entry for entry in FIXED if entry.gives in _SHELVES[shelf.value][1]]
    rows = [_row(view, entry, toolbar(*offers(entry))) for entry in entries]
    if shelf.value == "cohorts":
        rows = [_tcga_row(view), _cbioportal_row(view), *rows]
    about = (
        "A download joins the open dataset, but a second cohort starts a new one. Each is kept, "
        "so it is fetched only once."
    )
    return html.Div([shelf.buttons(), html.Div(rows), note(about)], className="stack")


def offers(entry: Entry) -> list[Content]:
    """The buttons that download an entry. Regulons are the known network, or a pathway."""
    if entry.gives == "gold":
        return [
            button("Use as regulons", fetch, keys=[entry.key]),
            button("Use as pathway", fetch, keys=[entry.key], role="pathway"),
        ]
    return [button("Download", fetch, keys=[entry.key])]


def _row(view: View, entry: Entry, controls: Content, title: str = "") -> Content:
    again = button("Fetch again", fetch_again, style="link", key=entry.key)
    kept = (
        [badge("Downloaded"), " ", again] if is_downloaded(entry, view.workspace.downloads) else []
    )
    text = [
        html.H3([title or entry.title, " ", *kept]),
        html.P(entry.about),
        note(f"Size: {entry.size}. Terms: {entry.terms} Cite: {entry.citation}"),
    ]
    return html.Div([html.Div(text), controls], className="offer", **{"data-entry": entry.key})


def _tcga_row(view: View) -> Content:
    cohorts = {code: f"{name} ({code})" for code, name in TCGA_COHORTS.items()}
    cohort = Select(view, "data.tcga", "Cohort", cohorts, "BRCA")
    code = cohort.value
    # RNA-seq has no ending, and an empty value would mean the default.
    arrays = {f"tcga{e}": text for e, text in tcga_platforms(code, "expression").items()}
    expression = Select(view, "data.platform", "Expression", arrays)
    about = "The 450k array is up to about 700 MB. Numbers of samples include normal tissue."
    probes = {"none": "None"} | tcga_platforms(code, "methylation")
    methylation = Select(view, "data.probes", "Methylation", probes, help=about)
    entry = tcga(code, expression.value.removeprefix("tcga"))
    keys = [entry.key] + (
        [] if methylation.value == "none" else [tcga(code, methylation.value).key]
    )
    fields = cohort.field(), expression.buttons(), methylation.buttons()
    return _row(view, entry, toolbar(*fields, button("Download", fetch, keys=keys)), "TCGA")


def _cbioportal_row(view: View) -> Content:
    controls = toolbar(_study(view).field(), button("Download", fetch_study))
    return _row(view, cbioportal("study"), controls, "cBioPortal")


def _study(view: View) -> Text:
    return Text(view, "data.study", "Study id", placeholder="brca_metabric")


def _queue(view: View, keys: list[str], role: str | None) -> Reply:
    entry, dataset = find_entry(keys[0]), open_dataset(view)
    is_study = entry.gives in ("expression", "series")
    joins = dataset and dataset.id != SAMPLE_ID and not (is_study and entry.gives in dataset.hashes)
    job = view.workspace.jobs.submit(
        entry.title,
        add_public_data,
        keys=keys,
        dataset_id=dataset.id if dataset and joins else None,
        role=role,
    )
    return Reply(job=job)


@action("fetch-public")
def fetch(view: View, keys: list[str], role: str | None = None) -> Reply:
    return _queue(view, keys, role)


@action("fetch-again")
def fetch_again(view: View, key: str) -> Reply:
    return Reply(
        job=view.workspace.jobs.submit(find_entry(key).title, refresh_public_data, key=key)
    )


@action("fetch-study")
def fetch_study(view: View) -> Reply:
    # The address of the study's page may be pasted whole.
    study = _study(view).value.strip().rpartition("id=")[2]
    if not study:
        raise InputError("Type the study's id, such as brca_metabric.")
    return _queue(view, [cbioportal(study).key], None)
