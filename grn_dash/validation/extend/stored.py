"""The extended pathway of a finished run, to use or to save."""

from grn_dash.core.errors import InputError
from grn_dash.core.result import Run
from grn_dash.data.model import Pathway


def extended_pathway(run: Run) -> Pathway:
    """An extend run's pathway, with the new links."""
    if run.analysis != "extend":
        raise InputError(f"This needs an extend run, but run {run.id} is a {run.analysis} run.")
    return Pathway(run.tables["entities"], run.tables["edges"], run.tables["members"])


def pathway_text(run: Run) -> str:
    """An extend run's pathway with its new links, in PARADIGM's format."""
    pathway = extended_pathway(run)
    tables = pathway.entities[["type", "name"]], pathway.edges[["parent", "child", "interaction"]]
    mark = "# Its new links come from simulated data.\n" * run.simulated
    return mark + "".join("\t".join(row) + "\n" for table in tables for row in table.to_numpy())
