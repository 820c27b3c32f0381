"""A box that suggests names as one types. The names stay on the server."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import flask
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from dash import html

from grn_dash.core.text import counted, shortened
from grn_dash.data.gene_names import search_pattern, synonyms
from grn_dash.figures.diagrams.boxes import shape_of
from grn_dash.figures.link_names import entity_name, link_names, search_words
from grn_dash.ui.components.transfer import routes
from grn_dash.ui.panels import Content
from grn_dash.ui.view import Changes, View

MOST_ENTITIES, MOST_SETS = 8, 4


class Match(NamedTuple):
    label: str
    kind: str
    changes: Changes


Find = Callable[[View, str], list[Match]]

_FINDERS: dict[str, Find] = {}


def finder(name: str) -> Callable[[Find], Find]:
    """Declare what answers the `search_box` of this name."""
    return lambda find: _FINDERS.setdefault(name, find)


def search_box(name: str, prompt: str) -> Content:
    """`assets/11-search.js` puts the field in it."""
    return html.Div(className="search", key=name, **{"data-search": name, "data-prompt": prompt})


def entity_matches(types: pd.Series, text: str, choose: Callable[[str], Changes]) -> list[Match]:
    """`types` has the type of each entity, by its name."""
    found = types.iloc[best_matches(types.index, text)[:MOST_ENTITIES]]
    return [
        Match(shortened(entity_name(name), 90), shape_of(kind), choose(name))
        for name, kind in found.items()
    ]


def link_matches(links: pd.DataFrame, text: str) -> list[Match]:
    """Two words are taken for a link's parent and its child."""
    if len(words := search_words(text)) != 2:
        return []
    for end, word in zip(("parent", "child"), words, strict=True):
        links = links.iloc[best_matches(pd.Index(links[end]), word)]
    found = links[:MOST_SETS]
    return [
        Match(name, f"Link, {row.verdict}", {"link": row.link})
        for name, row in zip(link_names(found, 90), found.itertuples(), strict=True)
    ]


def set_matches(
    sets: Mapping[str, Sequence[str]], text: str, choose: Callable[[str], Changes]
) -> list[Match]:
    names = pd.Index(list(sets), dtype=object)
    return [
        Match(shortened(name, 90), f"Pathway, {counted(len(sets[name]), 'node')}", choose(name))
        for name in names[best_matches(names, text)[:MOST_SETS]]
    ]


def best_matches(names: pd.Index, text: str) -> np.ndarray:
    """The places of the names that hold every word: those that start with it, shortest first.

    A gene is found by its other symbols too.
    """
    words = text.lower().split()
    lowered = pc.utf8_lower(pa.array(names, pa.string()))
    rows = np.arange(len(names) if words else 0)
    for word in words:
        rows = rows[np.asarray(pc.match_substring_regex(lowered.take(rows), search_pattern(word)))]
    found = lowered.take(rows)
    starts = np.asarray(pc.starts_with(found, " ".join(words)))
    others = pa.array([name.lower() for name in synonyms(text.strip())], pa.string())
    starts = starts | np.asarray(pc.is_in(found, others))
    return rows[np.lexsort([np.asarray(pc.utf8_length(found)), ~starts])]


@routes.post("/search/<name>")
def _search(name: str) -> flask.Response:
    request = flask.request.get_json()
    matches = _FINDERS[name](View(request["query"]), request["text"][:300])
    return flask.jsonify([match._asdict() for match in matches])
