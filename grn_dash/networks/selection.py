"""Which genes an analysis looks at."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import pandas as pd

from grn_dash.core.errors import InputError
from grn_dash.core.text import counted, examples
from grn_dash.data.model import GeneList, Network, Pathway
from grn_dash.networks.curated import known_edges, transcription_edges
from grn_dash.networks.declarations import GeneOptions

# Table 1 of Baur and Bozdag, J Comput Biol 22:289 (2015), whose "CDK2NA" is CDKN2A.
TABLE_1 = {
    "GATA3": "GATA3 ESR1 ETS1 FOXA1 FOXP3 MYC SP1 STAT1 TFAP2A CDKN2A TMEM2 PRDM4 MID2 TEK RBMS1 "
    "SERPINF1 EDN1 ATP2B1 PPARG VGLL4 APP ATOX1 BTG2 STAT4 STX3",
    "BRCA": "CHEK2 MAP3K3 NEK2 BARD1 BRCA1 BRCA2 FHIT ESR1 ELK4 BCL2 STAT3 PCNA POU4F2 TP53 ELK1 "
    "ERG DDB2 GADD45A IGF1R TAF10 JAK1 JAK2",
    "FOXA1": "FOXA1 BCL2 BCL6 CDKN2A FOXA3 STAT1 STAT4 TRIM25 IRF1 GATA3 TP73 PRDM14 STAT6 PCNA "
    "CDKN1A FASN PTGS2 CCL17 FCGRT ICAM1",
}
MOST_PAIRS = 25_000_000
# A preference is followed only if it leaves at least this many genes.
FEWEST_PREFERRED = 10
SMALL_PANEL = 200


@dataclass(frozen=True)
class Sources:
    """The inputs that genes can be taken from."""

    genes: GeneList | None = None
    gold: Network | None = None
    pathway: Pathway | None = None


@dataclass(frozen=True)
class Choice:
    """Sorted names, which the data may still lack. `reason` completes "The genes are …".

    `is_listed` if a list put the regulators forward, and not their variance alone.
    """

    regulators: list[str]
    targets: list[str]
    reason: str
    warnings: list[str]
    is_listed: bool = False

    @property
    def genes(self) -> list[str]:
        return sorted({*self.regulators, *self.targets})


def choose_genes(
    options: GeneOptions,
    variance: pd.Series,
    sources: Sources,
    *,
    limit: int,
    preferences: Mapping[str, Collection[str]],
    target_limit: int = 0,
    factors: Collection[str] = (),
) -> Choice:
    """Pick among the measured genes, which index `variance`.

    Where the user names none and more than `limit` are measured, each of `preferences`, keyed by
    words such as "in the time series", narrows them in turn; then the most variable are kept.
    Regulators are then picked likewise among `factors`. Up to `limit` regulators from a list may
    have `target_limit` targets.
    """
    named, described = _named(options, sources, variance.index)
    is_automatic = not named and options.gene_choice == "automatic"
    preferences = preferences if is_automatic else {}
    most = options.most_genes or len(named) or limit
    regulators, source = _matched(options.regulators, variance.index), "the named regulators"
    if is_automatic and factors and not regulators:
        regulators, source = _narrowed(
            factors, "the transcription factors", most, variance, preferences
        )
    if regulators and not (named or options.most_genes):
        most = max(limit, target_limit * limit // max(len(regulators), limit))
    pool, reason = _narrowed(named or variance.index, described, most, variance, preferences)
    if regulators:
        reason = f"{source} and, as targets, {'the named ones' if options.targets else reason}"
    elif options.targets:
        reason = f"the named targets and, as regulators, {reason}"
    warnings = []
    if is_automatic and len(pool) < len(variance) and not (regulators and options.targets):
        warnings.append(
            f"Of {counted(len(variance), 'gene')}, {len({*pool, *regulators}):,} were analysed: "
            f"{reason}. Name the genes, or raise Most genes, to analyse others."
        )
    is_listed = bool(regulators or named)
    regulators, targets = regulators or pool, _matched(options.targets, variance.index) or pool
    if len(regulators) * len(targets) > MOST_PAIRS:
        raise InputError(
            f"{len(regulators):,} regulators × {len(targets):,} targets is more than the limit of "
            f"{MOST_PAIRS:,} pairs. Name fewer genes, or only the regulators that matter."
        )
    return Choice(regulators, targets, reason, warnings, is_listed)


def transcription_factors(sources: Sources, measured: pd.Index) -> list[str]:
    """The measured regulators of the known network, or else of the pathway's transcription links.

    A short list for a small panel is the answer to a benchmark, and so is not used.
    """
    lists = [sources.gold.edges] if sources.gold else []
    lists += [transcription_edges(sources.pathway)] if sources.pathway else []
    for edges in lists:
        listed = set(edges["regulator"])
        found = sorted(listed.intersection(measured))
        if len(found) >= FEWEST_PREFERRED and max(len(listed), len(measured)) > SMALL_PANEL:
            return found
    return []


def lacking(wanted: Iterable[str], present: Collection[str], what: str) -> list[str]:
    """A warning that names the wanted genes that are not present, if there are any."""
    absent = [gene for gene in wanted if gene not in present]
    if not absent:
        return []
    return [f"{what} for {counted(len(absent), 'gene')}: {examples(absent, 30)}."]


def _narrowed(
    genes: Iterable[str],
    reason: str,
    most: int,
    variance: pd.Series,
    preferences: Mapping[str, Collection[str]],
) -> tuple[list[str], str]:
    pool = set(genes)
    followed: list[str] = []
    for words, preferred in preferences.items():
        narrowed = pool.intersection(preferred)
        if len(pool) > most and FEWEST_PREFERRED <= len(narrowed) < len(pool):
            pool, followed = narrowed, [*followed, words]
    reason += f" ({', '.join(followed)})" * bool(followed)
    if len(pool) <= most:
        return sorted(pool), reason
    ranked = variance.reindex(sorted(pool)).sort_values(ascending=False, kind="stable")
    return sorted(ranked.index[:most]), f"the {most:,} most variable of {reason}"


def _named(options: GeneOptions, sources: Sources, measured: pd.Index) -> tuple[list[str], str]:
    lists: dict[str, Sequence[str]] = {}
    if options.gene_names:
        lists["the named genes"] = options.gene_names
    if options.gene_choice in TABLE_1:
        lists[f"the {options.gene_choice} network of Baur and Bozdag"] = [
            TABLE_1[options.gene_choice]
        ]
    if options.gene_choice == "pathway":
        lists["the pathway's genes"] = _pathway_genes(sources.pathway, measured)
    if options.around:
        centres = _matched(options.around, measured)
        lists[f"the neighbours of {examples(centres)}"] = _neighbourhood(centres, sources)
    if not lists and sources.genes is not None and options.gene_choice == "automatic":
        lists["those of the gene list"] = list(sources.genes.genes["gene"])
    named = _matched([name for names in lists.values() for name in names], measured)
    if lists and measured.intersection(named).empty:
        raise InputError(
            f"None of the chosen genes ({examples(named)}) is in the data, whose genes are "
            f"{examples(measured)}."
        )
    return named, " and ".join(lists) or "those measured"


def _matched(names: Iterable[str], measured: pd.Index) -> list[str]:
    """Pasted text as the data spells it, whatever its separators and letter case."""
    spelling = {gene.upper(): gene for gene in measured} | {gene: gene for gene in measured}
    words = {
        word
        for name in names
        for word in ([name] if name in spelling else re.findall(r"[^,;\s]+", name))
    }
    return sorted({spelling.get(word) or spelling.get(word.upper(), word) for word in words})


def _pathway_genes(pathway: Pathway | None, measured: pd.Index) -> list[str]:
    if pathway is None:
        raise InputError("Genes cannot be taken from a pathway, as none was given.")
    genes = pathway.entities.query("type == 'protein'")["name"]
    return list(measured.intersection(genes)) or list(genes)


def _neighbourhood(centres: list[str], sources: Sources) -> list[str]:
    edges = [known_edges(sources.gold)] if sources.gold else []
    edges += [transcription_edges(sources.pathway)] if sources.pathway else []
    if not edges:
        raise InputError("A neighbourhood needs a known network or a pathway; neither was given.")
    pairs = pd.concat(edges)[["regulator", "target"]]
    touching = pairs[pairs.isin(centres).any(axis=1)]
    if touching.empty:
        raise InputError(f"No known edge touches {examples(centres)}.")
    return [*centres, *touching["regulator"], *touching["target"]]
