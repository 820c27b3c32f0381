"""What a variant does to its protein, in the words of MAFs, the Sequence Ontology and ANNOVAR."""

import functools
import re

from grn_dash.data.mutations import IN_FRAME, MISSENSE, TRUNCATING

HARMLESS = "harmless"
# Matched against a word in lower case, without punctuation. The first that fits decides.
_EFFECTS = {
    IN_FRAME: r".*(?<!start)inframe.*|nonframeshift.*|proteinaltering.*",
    TRUNCATING: r"nonsense.*|frameshift.*|stop(gain|los[st]).*|startlos[st]|nonstop.*|truncating.*"
    r"|splic(e|ing)(site.*|(acceptor|donor)(variant)?)?|translationstartsite|transcriptablation"
    r"|(start|stop)codon(del|ins|snp)",
    MISSENSE: r"missense.*|nonsynonymous.*",
    HARMLESS: r"silent|synonymous.*|(stop|start)retained.*|intron.*|.*utr.*|[35]flank|igr|nmd.*"
    r"|intergenic.*|(linc|nc|maturemi)?rna.*|noncoding.*|(up|down)stream.*|regulatory.*"
    r"|splice(region|donorregion|donor5thbase|polypyrimidine).*|tfbinding.*|denovostart.*"
    r"|targetedregion|codingsequence.*|incompleteterminal.*|fusion|exon(variant)?",
}


@functools.lru_cache(maxsize=1024)
def effect_of(cell: str) -> str | None:
    """The gravest of a cell's effects; None if it is unknown whether the protein changes."""
    found = {_effect(re.sub(r"[\W_]", "", word.lower())) for word in re.split(r"[,;&|]", cell)}
    return next(kind for kind in (TRUNCATING, IN_FRAME, MISSENSE, None, HARMLESS) if kind in found)


def _effect(word: str) -> str | None:
    return next((kind for kind, words in _EFFECTS.items() if re.fullmatch(words, word)), None)
