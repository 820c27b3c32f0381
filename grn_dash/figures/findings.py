"""What a run found, as a biologist would say it: a sentence, its grounds and one picture."""

from collections.abc import Callable
from typing import NamedTuple

from grn_dash.core.result import Run
from grn_dash.core.statistics import SIGNIFICANCE
from grn_dash.core.text import counted, in_prose, p_text
from grn_dash.core.verdicts import SPECIFIC
from grn_dash.figures.compare.common import group_name
from grn_dash.figures.compare.slopes import MOVERS, slope_chart
from grn_dash.figures.diagrams.pathway import ranked_links
from grn_dash.figures.diagrams.vector import network_drawing
from grn_dash.figures.drawing import Drawing
from grn_dash.figures.link_names import link_names
from grn_dash.figures.networks import network as inferred
from grn_dash.figures.outcomes.curves import kaplan_meier
from grn_dash.figures.outcomes.heat_map import activity_heat_map
from grn_dash.figures.paradigm.maps import wall
from grn_dash.figures.quality.points import components_plot
from grn_dash.figures.regulators.ranking import ranking_plot
from grn_dash.figures.regulators.wording import adjustment, group_names, set_name, telling_column
from grn_dash.paradigm.compare.filters import filter_links, top_movers
from grn_dash.paradigm.methods_text import adjustment_text
from grn_dash.paradigm.stored import CELL_MIXTURE
from grn_dash.quality.stored import usual_trait
from grn_dash.regulators.comparison import GROUPS, SCORES, SIGNATURE, TIME, TRAIT
from grn_dash.regulators.stored import REGULATORS, kinds_of, members_of, ranking
from grn_dash.regulators.testing import STANDS_OUT

_NAMED = 3
_MAPS = 8


class Finding(NamedTuple):
    """`grounds` are sentences on how far the headline can be trusted."""

    headline: str
    grounds: list[str]
    drawing: Drawing


def finding_of(run: Run) -> Finding | None:
    """None for a run that asked no question."""
    return _FINDINGS[run.analysis](run)


def _quality(run: Run) -> Finding:
    texts = list(run.tables["findings"]["text"])
    found = f"{counted(len(texts), 'thing')} to look at first" if texts else "nothing amiss"
    headline = f"The quality check found {found}."
    return Finding(headline, texts[:_NAMED], components_plot(run, usual_trait(run)))


def _setting(run: Run) -> str:
    summary = run.summary
    if summary["question"] == GROUPS:
        by = f" by {column}" if (column := telling_column(run)) else ""
        groups = "In {} against {}".format(*group_names(run)) + by
        return ", ".join(filter(None, [groups, adjustment(run)]))
    if summary["question"] == TRAIT:
        return f"With higher {summary['column']}"
    return "Over time" if summary["question"] == TIME else f"In {summary['contrasts'][0]}"


def _regulators(run: Run) -> Finding | None:
    summary = run.summary
    if summary["question"] == SCORES or not kinds_of(run):
        return None
    kind = kinds_of(run)[0]
    table = ranking(run, kind)
    found = table[table["verdict"] == STANDS_OUT]
    effects = found["specificity_z" if summary["question"] == SIGNATURE else "effect"]
    names = found.index if kind is REGULATORS else found.index.map(set_name)
    leading = {"more": names[effects > 0][:_NAMED], "less": names[effects < 0][:_NAMED]}
    changes = [
        f"{in_prose(list(own))} {'is' if len(own) == 1 else 'are'} {how} active"
        for how, own in leading.items()
        if len(own)
    ]
    headline = f"{_setting(run)}, {'; '.join(changes) or f'no {kind.noun} stands out'}."
    grounds = [
        f"{len(found):,} of {counted(len(table), kind.noun)} stand out from random sets of genes, "
        "at q < 0.05."
    ]
    if "genes_differ" in summary:
        grounds.append(f"{summary['genes_differ']:,} of {summary['genes']:,} genes differ.")
    for name in found.index[: 2 * _NAMED]:
        main = members_of(run, kind, name, found.at[name, "contrast"]).iloc[0]
        if main["share"] > 0.5:
            grounds.append(f"Of the genes of {name}, {main['gene']} carries over half the signal.")
    grounds.append(f"{kind.noun.capitalize()}s that share {kind.size} are hard to tell apart.")
    return Finding(headline, grounds, ranking_plot(run, kind))


def _paradigm(run: Run) -> Finding:
    summary, links = run.summary, ranked_links(run).query("twin_of == ''")
    found = links[links["verdict"] == SPECIFIC]
    headline = "No curated link stands out from random genes in this cohort."
    if len(found):
        first = in_prose(link_names(found.drop_duplicates("parent")[:_NAMED], 48))
        headline = (
            f"This cohort singles out {counted(len(found), 'curated link')}, such as {first}."
        )
    grounds = [
        f"Of {summary['testable']:,} testable links, these have ends that move together more than "
        f"random genes do, at q < 0.05, {adjustment_text(run)}."
    ]
    if mixture := summary["verdicts"].get(CELL_MIXTURE):
        grounds.append(f"Cell mixture explained away {counted(mixture, 'other link')}.")
    grounds.append("A link is an association, and no proof of regulation.")
    return Finding(headline, grounds, wall(run, links[:_MAPS], "top", _MAPS))


def _compare(run: Run) -> Finding:
    summary, tested = run.summary, filter_links(run, "rewiring")
    rewired = tested[tested["rewiring_q"] < SIGNIFICANCE]
    between = f"between the groups by {summary['source']}"
    grounds = [
        f"{summary['testable_differ_in_usage']:,} links differ in rank, but a change in the "
        "regulator's level is enough for that."
    ]
    if rewired.empty:
        outcome = "shown to be rewired" if summary["tested_for_rewiring"] else "tested for rewiring"
        headline = f"No link was {outcome} {between}."
        used = filter_links(run, "usage", "testable" if summary["testable_links"] else "all")
        return Finding(headline, grounds, slope_chart(run, top_movers(used, "usage", MOVERS)))
    name, group = link_names(rewired[:1], 48)[0], rewired["coupled_most_in"].iat[0]
    headline = (
        f"Rewiring {between} shows in {counted(summary['rewired'], 'link')}. The clearest is "
        f"{name}, which is tightest in {group_name(run, group)}."
    )
    test = (
        f"Of {summary['tested_for_rewiring']:,} links tested, these have ends that move together "
        "more tightly in one group, at q < 0.05. Ends that vary more in a group can also do that."
    )
    drawing = slope_chart(run, top_movers(rewired, "rewiring", MOVERS), "rewiring")
    return Finding(headline, [test, *grounds], drawing)


def _cluster(run: Run) -> Finding:
    summary, p = run.summary, run.summary["logrank_p"]
    divided = f"The {summary['samples']:,} samples were divided into {summary['clusters']} clusters"
    grounds = [f"Their stability under resampling is {summary['stability']:.2f}; 1 is perfect."]
    if p is None:
        return Finding(f"{divided}.", grounds, activity_heat_map(run))
    verb = "differs" if p < SIGNIFICANCE else "was not shown to differ"
    outcome = f"whose {summary['endpoint_title'].lower()} {verb} (log-rank {p_text(p)})"
    grounds.append("Survival played no part in forming them. The test adjusts for nothing.")
    return Finding(f"{divided}, {outcome}.", grounds, kaplan_meier(run))


def _network(run: Run) -> Finding:
    threshold = inferred.DEFAULT_THRESHOLDS[run.analysis]
    source = "The cohort" if run.analysis == "cca" else "The time series"
    rows = inferred.passing(run, threshold)
    headline = f"{source} supports no edge well enough to report."
    if len(rows):
        first = in_prose(list(inferred.edge_ids(run.tables["edges"].iloc[rows[:_NAMED]])))
        headline = f"{source} suggests {counted(len(rows), 'edge')}, led by {first}."
    grounds = [inferred.passing_text(run, threshold)]
    grounds += [inferred.support_text(run)] if run.analysis == "dbn" else []
    grounds.append("An inferred edge is a lead for an experiment, and no proof of regulation.")
    diagram = inferred.inferred_diagram(run, threshold, inferred.FEWEST_EDGES)
    return Finding(headline, grounds, network_drawing(diagram))


_FINDINGS: dict[str, Callable[[Run], Finding | None]] = {
    "quality": _quality,
    "regulators": _regulators,
    "paradigm": _paradigm,
    "compare": _compare,
    "cluster": _cluster,
    "cca": _network,
    "dbn": _network,
}
