"""Choosing the gene or link whose activity divides the patients. It is the inspector's, too."""

import functools

import pandas as pd

from grn_dash.core.result import Run
from grn_dash.data.gene_names import search_pattern
from grn_dash.figures.link_names import search_words
from grn_dash.figures.outcomes.wording import short_name
from grn_dash.outcomes import parent
from grn_dash.ui.components.controls import Text
from grn_dash.ui.components.layout import link, note, toolbar
from grn_dash.ui.pages.patients.shared import require_activity_run
from grn_dash.ui.panels import Content, panel
from grn_dash.ui.view import View

MATCHES_OF_EACH = 4


def search(view: View) -> Text:
    help = "A gene or complex is judged by its activity, and a link by its per-sample score."
    return Text(view, "survival.find", "Find", placeholder="FOXM1 CENPA", help=help)


def chosen(view: View) -> dict[str, tuple[str]]:
    """The `entity` or the `link` option; the most specific link until something is chosen."""
    entities, links = _names(require_activity_run(view))
    if (gene := view.get("gene")) in entities.index:
        return {"entity": (gene,)}
    if (wanted := view.get("link")) in links.index:
        return {"link": (links[wanted],)}
    return {"link": (links.iat[0],)} if len(links) else {"entity": (entities.iat[0],)}


@panel("survival-matches")
def matches(view: View) -> Content:
    words = search_words(search(view).value)
    entities, links = _names(require_activity_run(view))
    offered = {"gene": entities if words or links.empty else entities[:0], "link": links}
    buttons = [
        link(short_name(name, 44), {key: value}, "")
        for key, names in offered.items()
        for value, name in _matching(names, words).items()
    ]
    return toolbar(*buttons) if buttons else note("No gene, complex or link has those words.")


def _matching(names: pd.Series, words: list[str]) -> pd.Series:
    for word in words:
        names = names[names.str.contains(search_pattern(word))]
    return names[:MATCHES_OF_EACH]


@functools.lru_cache(maxsize=4)
def _names(run: Run) -> tuple[pd.Series, pd.Series]:
    """Names by key: entities shortest first, so that a gene precedes its complexes, and links."""
    entities, links = sorted(parent.activities(run).index, key=len), parent.links(run)
    named = parent.link_names(links).set_axis(links["link"])
    return pd.Series(entities, entities, "string[pyarrow]"), named.astype("string[pyarrow]")
