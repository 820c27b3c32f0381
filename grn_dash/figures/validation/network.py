"""A network whose edges show how they fared in a validation."""

import functools
from dataclasses import replace

from grn_dash.core.result import Run
from grn_dash.figures.diagrams.diagram import Diagram, Stroke
from grn_dash.figures.validation.wording import rate_sentence, verdict_words
from grn_dash.validation.declarations import FAILED, NOT_TESTABLE, REPLICATED
from grn_dash.validation.stored import hits_for

# Pale enough to recede, and unlike the greys of links without evidence.
_PALE = 0.55


@functools.lru_cache(maxsize=8)
def with_replication(diagram: Diagram, validation: Run, table: str) -> Diagram:
    """Hits that replicated keep their look. Those that failed are dotted, and the untested pale."""
    edges, words = diagram.edges, verdict_words(validation)
    verdicts = hits_for(validation, table, edges.assign(regulator=edges["source"]))["replication"]
    text, kinds = ", " + verdicts.map(words).astype(object), diagram.of_edges("kind", "")
    strokes: dict[str, Stroke] = {}
    for kind, stroke in diagram.strokes.items():
        looks = {
            REPLICATED: stroke,
            FAILED: Stroke(stroke.colour, "dotted"),
            NOT_TESTABLE: Stroke(_paler(stroke.colour), stroke.line),
        }
        strokes |= {f"{kind}, {words[verdict]}": look for verdict, look in looks.items()}
        strokes[kind] = stroke
    there = (text + f" in {validation.summary['second']}").fillna("")
    marked = edges.assign(
        replication=verdicts,
        kind=kinds + text.fillna(""),
        hover=(diagram.of_edges("hover", "") + there).str.removeprefix(", "),
    )
    caption = f"{diagram.caption} {rate_sentence(validation, table)}"
    return replace(diagram, edges=marked, strokes=strokes, caption=caption)


def _paler(colour: str) -> str:
    return "#" + bytes(round(c + _PALE * (255 - c)) for c in bytes.fromhex(colour[1:])).hex()
